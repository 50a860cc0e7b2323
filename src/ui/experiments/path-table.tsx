import type { ReactNode } from 'react'
import { type Path, pathsOf, type Summary } from '../../experiments/report'
import type { Result } from '../../formats/result'
import { formatCalls } from '../../trace/call-text'
import type { StoredResult } from '../../worker/api'
import { showDialog } from '../base/stores/screen'
import { RunsDialog, withSessions } from './runs-dialog'

const MAX_PATHS = 100

interface DetailProps {
  readonly results: ReadonlyMap<string, StoredResult>
  readonly summaries: readonly Summary[]
}

function VariantHeads({ summaries }: Pick<DetailProps, 'summaries'>): ReactNode {
  return summaries.map(({ column: { variant } }) => (
    <th key={variant.name} scope="col">
      {variant.name}
    </th>
  ))
}

function describeRuns(runs: readonly Result[]): string {
  const scored = runs.filter(({ status }) => status !== 'unscored')
  const passes = scored.filter(({ status }) => status === 'pass').length
  const parts = [
    scored.length > 0 && `${passes}/${scored.length}`,
    scored.length < runs.length && `${runs.length - scored.length} unscored`,
  ]
  return parts.filter(Boolean).join(', ') || '–'
}

export function PathTable({ summaries, results }: DetailProps): ReactNode {
  const paths = pathsOf(summaries)

  const open = (path: Path): void => {
    const groups = summaries.map(({ column }, place) => ({
      name: column.variant.name,
      runs: withSessions(path.runs[place] ?? [], results),
    }))
    showDialog(<RunsDialog title={formatCalls(path.calls)} groups={groups} />)
  }

  return (
    <div className="stack padded">
      <table className="figures" aria-label="Tool sequences">
        <thead>
          <tr>
            <td className="start muted">Runs that passed, of those that called</td>
            <VariantHeads summaries={summaries} />
          </tr>
        </thead>
        <tbody>
          {paths.slice(0, MAX_PATHS).map((path) => (
            <tr key={formatCalls(path.calls)}>
              <th scope="row">
                <button
                  type="button"
                  className="clip opener mono"
                  title={formatCalls(path.calls)}
                  onClick={() => open(path)}
                >
                  {formatCalls(path.calls)}
                </button>
              </th>
              {Array.from(path.runs.entries(), ([place, runs]) => (
                <td key={place}>{describeRuns(runs)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {paths.length > MAX_PATHS && (
        <p className="muted">And {paths.length - MAX_PATHS} rarer sequences.</p>
      )}
    </div>
  )
}
