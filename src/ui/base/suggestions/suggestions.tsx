import './suggestions.css'
import { Lightbulb, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Fixes } from '../../../cause/fix/findings'
import type { Offer } from '../../../cause/fix/offer'
import { describeFailures, describeMethod } from '../../../cause/fix/wording'
import type { Model } from '../../../log/request'
import { describeModel } from '../../../providers/apis'
import { useModelItems } from '../connections/model-menu'
import { Button } from '../controls/button'
import { MenuButton } from '../controls/menu'
import { Problem } from '../controls/problem'
import type { FixHost } from './fix-host'
import { OutcomeDetails } from './outcome-details'
import { SuggestionCard } from './suggestion-card'
import {
  type FixView,
  noteWork,
  requestFixes,
  useFixView,
  useFixWork,
  useResume,
} from './use-fixes'

const GO_ON = { resume: 'Go on measuring', extend: 'Measure more' }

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
      <Button icon={Square} onClick={host.cancel}>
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

function Offers({ host, view }: { host: FixHost; view: FixView }): ReactNode {
  const { fixes, suggest, goOn } = view
  const { proposer } = useFixWork(host.id)
  const isBlocked = host.isReadOnly || host.isRunning
  const hasBetter = fixes?.suggestions.some(({ verdict }) => verdict === 'better')

  return (
    <>
      {goOn && (
        <div className="row wrap">
          <Button
            look={hasBetter ? 'plain' : 'primary'}
            disabled={isBlocked || typeof goOn.offer === 'string'}
            onClick={() => requestFixes(host, { kind: goOn.kind })}
          >
            {GO_ON[goOn.kind]}
          </Button>
          <span className="muted">
            {typeof goOn.offer === 'string' ? goOn.offer : `${goOn.offer.cost}.`}
          </span>
        </div>
      )}
      <div className="field">
        <div className="row wrap">
          <Button
            look={fixes ? 'plain' : 'primary'}
            icon={Lightbulb}
            disabled={isBlocked || typeof suggest !== 'object'}
            onClick={() => requestFixes(host, { kind: 'suggest', target: host.target, proposer })}
          >
            {fixes ? 'Suggest others' : 'Suggest a fix'}
          </Button>
          {typeof suggest === 'object' && suggest.proposer && (
            <ProposerMenu id={host.id} model={suggest.proposer} />
          )}
        </div>
        <small className="muted">{describeOffer(suggest)}</small>
      </div>
    </>
  )
}

function describeOffer(offer: Offer | string | undefined): string | undefined {
  if (typeof offer !== 'object') return offer

  return `Proposes up to three small edits, and measures them: ${offer.cost}. Nothing changes until you take one.`
}

function ProposerMenu({ id, model }: { readonly id: string; readonly model: Model }): ReactNode {
  const items = useModelItems(model, async (proposer) =>
    noteWork(id, { proposer, stopped: undefined }),
  )
  const name = describeModel(model)

  return (
    <MenuButton items={items} look="quiet" aria-label={`Proposer: ${name}`}>
      <span className="clip">by {name}</span>
    </MenuButton>
  )
}
