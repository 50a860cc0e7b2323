import './suggestions.css'
import { Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Fixes } from '../../../cause/fix/findings'
import { describeFailures, describeMethod } from '../../../cause/fix/wording'
import { Button } from '../controls/button'
import { Problem } from '../controls/problem'
import type { FixHost } from './fix-host'
import { Offers } from './offers'
import { OutcomeDetails } from './outcome-details'
import { SuggestionCard } from './suggestion-card'
import { useFixView, useFixWork, useResume } from './use-fixes'

interface SuggestionsProps {
  readonly host: FixHost
  /** Stands beside Taken, for what the user may want next. */
  readonly afterTaking?: ReactNode
}

/** Suggest a fix: what it would cost, how far it has come, and the edits with their verdicts. */
export function Suggestions({ host, afterTaking }: SuggestionsProps): ReactNode {
  const view = useFixView(host)
  const { phase, stopped } = useFixWork(host.id)
  useResume(host, view)
  if (!view) return null

  const fixes = phase === 'proposing' ? undefined : view.fixes
  const problem = view.problem ?? stopped

  return (
    <div className="stack suggestions">
      {phase && <Progress host={host} fixes={fixes} />}
      {fixes && (
        <>
          <Baseline host={host} fixes={fixes} />
          <ol className="stack" aria-label="Suggestions">
            {Array.from(fixes.suggestions.entries(), ([place, measured]) => (
              <SuggestionCard
                key={`${fixes.round} ${place}`}
                {...{ host, fixes, measured, afterTaking }}
              />
            ))}
          </ol>
          {host.takeNote && <small className="muted">{host.takeNote}</small>}
        </>
      )}
      {problem && <Problem>{problem}</Problem>}
      {!phase && <Offers host={host} view={view} />}
    </div>
  )
}

function Progress({ host, fixes }: { host: FixHost; fixes: Fixes | undefined }): ReactNode {
  const { settled, all } = fixes?.runs ?? {}

  return (
    <div className="row">
      <output aria-label="Status of the suggestions" className="muted">
        {fixes ? `Measuring: ${settled} of ${all} runs` : 'Asking for edits…'}
      </output>
      <progress className="grow" aria-label="Runs measured" value={settled} max={all} />
      <Button icon={Square} disabled={host.isReadOnly} onClick={host.cancel}>
        Cancel
      </Button>
    </div>
  )
}

function Baseline({ host, fixes }: { host: FixHost; fixes: Fixes }): ReactNode {
  const { baseline, column } = fixes

  return (
    <div className="field">
      <p className="muted">{describeMethod(fixes)}</p>
      <p>
        <b>{column === undefined ? 'With no edit' : `“${column}” with no edit`}:</b>{' '}
        {describeFailures(baseline)}
      </p>
      <OutcomeDetails outcome={baseline} onOpen={host.openRun} />
    </div>
  )
}
