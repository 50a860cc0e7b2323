import { type ReactNode, useState } from 'react'
import { groupBy } from '../../../lib/group-by'
import { count } from '../../../lib/numbers'
import type { ShownRerun } from '../../../worker/api'
import { Button } from '../../base/controls/button'
import { SpendField } from './cap-fields'
import { openRerun } from './reruns'
import { type InvestigationProps, useShown } from './shown'

const OUTCOMES: Record<ShownRerun['outcome'], readonly [sign: string, words: string]> = {
  failed: ['✕', 'failed'],
  rescued: ['✓', 'rescued'],
  error: ['!', 'ended in an error'],
  waiting: ['…', 'stands at a call'],
}

interface ListProps extends InvestigationProps {
  /** The cap can be changed here, since the form that has it is not shown. */
  readonly hasCap: boolean
}

/** The plot as a table, with a way into each rerun. */
export function RerunList({ investigation, hasCap }: ListProps): ReactNode {
  const { cause, reruns, spent } = investigation
  const [isOpen, setIsOpen] = useState(false)
  const isOwn = useShown(({ access }) => access === 'own')
  if (reruns.length === 0) return null

  const fromStep = groupBy(reruns, ({ step }) => step)

  return (
    <details className="rerun-list" onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        {count(reruns.length, 'rerun')} <span className="muted">· {spent} spent in all</span>
      </summary>
      {isOpen && (
        <table aria-label="Reruns">
          <thead>
            <tr>
              <th>From step</th>
              <th>Fail</th>
              <th>Open in the debugger</th>
            </tr>
          </thead>
          <tbody>
            {cause.byStep.map(({ step, fails, runs }) => (
              <tr key={step}>
                <td>{step}</td>
                <td>
                  {fails} of {runs}
                </td>
                <td>
                  {fromStep.get(step)?.map((rerun) => (
                    <RerunButton key={rerun.key} rerun={rerun} />
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {reruns.some(({ isSimulated }) => isSimulated) && (
        <p className="muted">A rerun with * rests on simulated results.</p>
      )}
      {hasCap && (
        <fieldset className="row cap-fields" disabled={!isOwn}>
          <SpendField investigation={investigation} />
        </fieldset>
      )}
    </details>
  )
}

function RerunButton({ rerun }: { readonly rerun: ShownRerun }): ReactNode {
  const { key, step, outcome, isSimulated } = rerun
  const [sign, words] = OUTCOMES[outcome]
  const name = `Rerun from step ${step}: ${words}${isSimulated ? ', with simulated results' : ''}`

  return (
    <Button
      look="quiet"
      data-outcome={outcome}
      aria-label={name}
      title={name}
      onClick={() => openRerun(key)}
    >
      {sign}
      {isSimulated && '*'}
    </Button>
  )
}
