import { type ReactNode, useState } from 'react'
import { isMet, type Score, type Summary } from '../../experiments/report'
import { describeCase, describeUnrated } from '../../experiments/wording'
import type { StoredResult } from '../../worker/api'
import { Button } from '../base/controls/button'
import { Select } from '../base/controls/fields'
import { showDialog } from '../base/stores/screen'
import { RunsDialog, withSessions } from './runs-dialog'

const PAGE = 100

export interface DetailProps {
  readonly results: ReadonlyMap<string, StoredResult>
  readonly summaries: readonly Summary[]
}

const FILTERS = {
  'All cases': () => true,
  'Cases that got worse': (row: number, summaries: readonly Summary[]) =>
    summaries.some(({ worse }) => worse.includes(row)),
  'Cases that do not pass': (row: number, summaries: readonly Summary[]) =>
    summaries.some(({ scores }) => scores[row] && !isMet(scores[row])),
}

export function CaseTable({ summaries, results }: DetailProps): ReactNode {
  const [filter, setFilter] = useState<keyof typeof FILTERS>('All cases')
  const [shown, setShown] = useState(PAGE)
  const cases = (summaries[0]?.scores ?? [])
    .map(({ pairing }) => pairing)
    .filter(({ row }) => FILTERS[filter](row, summaries))

  const open = (row: number, title: string): void => {
    const groups = summaries.map(({ column, scores }) => ({
      name: column.variant.name,
      runs: withSessions(scores[row]?.results ?? [], results),
    }))
    showDialog(<RunsDialog title={title} groups={groups} />)
  }

  return (
    <div className="stack padded">
      <table className="figures" aria-label="Cases">
        <thead>
          <tr>
            <td className="start">
              <Select<keyof typeof FILTERS>
                label="Show"
                options={['All cases', 'Cases that got worse', 'Cases that do not pass']}
                value={filter}
                onChange={setFilter}
              />
            </td>
            <VariantHeads summaries={summaries} />
          </tr>
        </thead>
        <tbody>
          {cases.slice(0, shown).map((pairing) => (
            <tr key={pairing.row}>
              <th scope="row">
                <button
                  type="button"
                  className="clip opener"
                  title="Show the outputs side by side"
                  onClick={() => open(pairing.row, describeCase(pairing))}
                >
                  {describeCase(pairing)}
                </button>
              </th>
              {summaries.map(({ column, scores, worse }) => (
                <ScoreCell
                  key={column.variant.name}
                  score={scores[pairing.row]}
                  isWorse={worse.includes(pairing.row)}
                />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {cases.length === 0 && <p className="muted">There are none.</p>}
      {cases.length > shown && (
        <Button look="quiet" onClick={() => setShown(shown + PAGE)}>
          Show more
        </Button>
      )}
    </div>
  )
}

export function VariantHeads({ summaries }: Pick<DetailProps, 'summaries'>): ReactNode {
  return summaries.map(({ column: { variant } }) => (
    <th key={variant.name} scope="col">
      {variant.name}
    </th>
  ))
}

function ScoreCell({
  score,
  isWorse,
}: {
  readonly score: Score | undefined
  readonly isWorse: boolean
}): ReactNode {
  if (!score || score.results.length === 0) return <td className="muted">–</td>

  const { passes, runs, status } = score
  const parts = [...(runs > 0 ? [`${passes}/${runs}`] : []), ...describeUnrated(score)]

  return (
    <td>
      {isWorse && <span className="tag">worse</span>}{' '}
      <span className="score" data-status={status}>
        {parts.join(', ')}
      </span>
    </td>
  )
}
