import './answers.css'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { variantsOf } from '../../../experiments/versions'
import type { Filter } from '../../../experiments/workbench/answers'
import { Button } from '../../base/controls/button'
import { CaseActions } from '../cases/case-actions'
import { CaseCell } from '../cases/case-cell'
import { useWantedRow } from '../cases/case-focus'
import { type Editing, useIsReadOnly } from '../use-experiment'
import { AnswerCell } from './answer-cell'
import { ColumnHeader } from './column-header'
import { usePlace } from './place'
import { useRows } from './use-rows'

const CASE_WIDTH = 170
const ANSWER_WIDTH = 200

function showAll(): void {
  usePlace.setState({ filter: 'all' })
}

/** A row for each case and a column for each variant. Only the rows in view are drawn. */
export function AnswersGrid(editing: Editing): ReactNode {
  const { experiment } = editing
  const cases = typeof experiment.cases === 'string' ? 1 : Math.max(1, experiment.cases.length)
  const isReadOnly = useIsReadOnly()

  const scroller = useRef<HTMLDivElement>(null)
  const filter = usePlace((place) => place.filter)
  const [focused, setFocused] = useState<{ row: number; filter: Filter }>()
  const kept = useWantedRow() ?? (focused?.filter === filter ? focused.row : undefined)
  const { answers, inView, count, height, measure } = useRows(scroller, cases, kept)
  const names = [...variantsOf(experiment).map(({ name }) => name), ...(answers?.ablations ?? [])]

  useShowsNewCases(cases)

  const columns = `minmax(${CASE_WIDTH}px, 3fr) repeat(${names.length}, minmax(${ANSWER_WIDTH}px, 5fr))`

  return (
    <div ref={scroller} className="scroller answers">
      <table
        aria-label="Answers"
        aria-rowcount={count + 1}
        style={{ minWidth: CASE_WIDTH + names.length * ANSWER_WIDTH }}
      >
        <thead>
          <tr aria-rowindex={1} style={{ gridTemplateColumns: columns }}>
            <th scope="col">Case</th>
            {names.map((name, place) => (
              <ColumnHeader key={name} editing={editing} name={name} place={place} />
            ))}
          </tr>
        </thead>
        <tbody style={{ height }}>
          {inView.map(({ row, index, start, size }) => (
            <tr
              key={row}
              ref={measure}
              data-index={index}
              aria-rowindex={index + 2}
              onFocus={() => setFocused({ row, filter })}
              style={{
                gridTemplateColumns: columns,
                top: start,
                minHeight: answers?.rows.has(row) ? undefined : size,
              }}
            >
              <th scope="row">
                <CaseCell editing={editing} row={row} />
              </th>
              {names.map((name) => (
                <AnswerCell
                  key={name}
                  column={name}
                  row={row}
                  answer={answers?.rows.get(row)?.get(name)}
                  isWhole={cases === 1}
                  isReadOnly={isReadOnly}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="under-answers">
        {count < cases && (
          <p className="row muted">
            {count} of {cases} cases
            <Button look="quiet" onClick={showAll}>
              Show all
            </Button>
          </p>
        )}
        <CaseActions editing={editing} shown={count < cases ? answers?.matching : undefined} />
      </div>
    </div>
  )
}

/** A case that was just added has no answers, so a filter would hide it. */
function useShowsNewCases(cases: number): void {
  const known = useRef(cases)

  useEffect(() => {
    if (cases > known.current) showAll()
    known.current = cases
  }, [cases])
}
