import './scores.css'
import type { ReactNode } from 'react'
import type { PathTally } from '../../../experiments/results/tool-paths'
import { count } from '../../../lib/numbers'
import { formatCalls } from '../../../trace/call-text'
import { experimentService } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { RunsDialog } from '../runs-dialog'
import { useAsked } from '../use-asked'
import { FigureTable } from './figure-table'

async function showRuns(id: string, calls: readonly string[]): Promise<void> {
  const groups = await (await experimentService()).shown.runsOnPath(id, calls)
  showDialog(<RunsDialog title={formatCalls(calls)} groups={groups} />)
}

function describeRuns({ all, runs, passes }: PathTally): string {
  const parts = [runs > 0 && `${passes}/${runs} passed`, all > runs && `${all - runs} unscored`]
  return parts.filter(Boolean).join(', ') || '-'
}

/** The runs of each column, by the sequence of tools that they called. */
export function PathsTab({ id }: { readonly id: string }): ReactNode {
  const found = useAsked((shown) => shown.toolPaths(id))
  if (!found) return null

  const { names, paths, unlisted } = found
  if (paths.length === 0)
    return <p className="padded muted">The tools that each run calls show here after a run.</p>

  return (
    <div className="scroller">
      <div className="padded scores">
        <FigureTable
          title="Tool paths"
          names={names}
          note={unlisted > 0 ? `And ${count(unlisted, 'rarer path')}.` : ''}
        >
          {paths.map(({ calls, tallies }) => (
            <tr key={calls.join(' ')}>
              <th scope="row">
                <button type="button" className="mono" onClick={() => attempt(showRuns(id, calls))}>
                  {formatCalls(calls)}
                </button>
              </th>
              {Array.from(tallies.entries(), ([place, tally]) => (
                <td key={place}>{describeRuns(tally)}</td>
              ))}
            </tr>
          ))}
        </FigureTable>
      </div>
    </div>
  )
}
