import './scores.css'
import type { ReactNode } from 'react'
import { CHANGE_SIGNS, type ScoreTable } from '../../../experiments/results/scores'
import { usePlace } from '../answers/place'
import { useShownTabs } from '../shown-tabs'
import { useAsked } from '../use-asked'
import { ColumnTable } from './column-table'
import { FigureTable } from './figure-table'

/** How each column did as a whole, for each assertion and for each tag. */
export function ScoresTab(): ReactNode {
  const scores = useAsked((shown, id) => shown.scores(id))
  if (!scores) return null

  const { hasRuns, columns, notes, tables } = scores
  if (!hasRuns) return <p className="padded muted">Scores show here after a run.</p>

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control.
    <div className="scroller" tabIndex={0}>
      <div className="stack padded scores">
        <div>
          <ColumnTable columns={columns} />
          {notes.length > 0 && <small className="muted">{notes.join(' ')}</small>}
        </div>
        {tables.map((table) => (
          <Table key={table.kind} table={table} names={columns.map(({ name }) => name)} />
        ))}
      </div>
    </div>
  )
}

function showTag(tag: string): void {
  usePlace.setState({ filter: `tag:${tag}`, left: undefined })
  useShownTabs.setState({ tab: 'Answers' })
}

interface TableProps {
  readonly table: ScoreTable
  readonly names: readonly string[]
}

function Table({ table: { kind, title, rows, note }, names }: TableProps): ReactNode {
  return (
    <FigureTable {...{ title, names, note }}>
      {Array.from(rows.entries(), ([row, { label, cells }]) => (
        <tr key={row}>
          <th scope="row">
            {kind === 'tags' ? (
              <button type="button" title="Show these cases" onClick={() => showTag(label)}>
                {label}
              </button>
            ) : (
              label
            )}
          </th>
          {Array.from(cells.entries(), ([place, { text, change }]) => (
            <td key={place} data-change={change} title={change && `${change} than the baseline`}>
              {change && `${CHANGE_SIGNS[change]} `}
              {text}
            </td>
          ))}
        </tr>
      ))}
    </FigureTable>
  )
}
