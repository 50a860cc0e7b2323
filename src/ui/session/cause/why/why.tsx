import './why.css'
import { Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeEnding } from '../../../../cause/why/describe-reasons'
import { count } from '../../../../lib/numbers'
import { describeModel } from '../../../../providers/apis'
import type { ShownWhy } from '../../../../worker/api'
import { Button } from '../../../base/controls/button'
import { Problem } from '../../../base/controls/problem'
import { goToSection } from '../next-links'
import { useShown } from '../shown'
import { cancelWork } from '../work'
import { Outline } from './outline'
import { ReasonCard } from './reason-card'
import { startWhy, useShownWhy, useWhyRuns } from './shown-why'

/** Marks the parts of the decisive step's context that the bad reply depends on. */
export function Why({ id }: { readonly id: string }): ReactNode {
  const { why, failure } = useShownWhy(id)
  if (!why && !failure) return null

  return (
    <section className="stack" aria-label="Why">
      <h3>What does the mistake depend on?</h3>
      {failure && <Problem>{failure}</Problem>}
      {why && !why.reasons.ending && <Controls id={id} why={why} />}
      {why && (why.reasons.trials > 0 || why.reasons.ending) && <Findings why={why} />}
    </section>
  )
}

function describeTrials({ isWhole, reasons }: ShownWhy): string {
  return count(reasons.trials, isWhole ? 'rerun' : 'request')
}

function Controls({ id, why }: { readonly id: string; readonly why: ShownWhy }): ReactNode {
  const { isRunning, stopped } = useWhyRuns((runs) => runs[id]) ?? {}
  const isBusy = useShown((shown) => shown.isRunning || shown.access !== 'own')
  const hasBegun = why.reasons.trials > 0

  const start = (): void => {
    goToSection('Why')
    startWhy(id, why)
  }

  if (isRunning)
    return (
      <div className="row cause-progress">
        <output aria-label="Why status">Leaving parts out: {describeTrials(why)}</output>
        <progress className="grow" aria-label="Leaving parts out" />
        <Button icon={Square} onClick={cancelWork}>
          Cancel
        </Button>
      </div>
    )

  return (
    <>
      {stopped && <p role="alert">{stopped}</p>}
      <div className="row">
        <p className="grow">
          {hasBegun ? 'It is not finished, so more parts may matter.' : describeMethod(why)}{' '}
          <output className="muted" aria-label="Likely cost of Why" aria-live="off">
            {why.estimate}
          </output>
        </p>
        <Button icon={Play} disabled={isBusy} onClick={start}>
          {hasBegun ? 'Go on with Why' : 'Why'}
        </Button>
      </div>
      {why.replacesCommand && (
        <p className="muted">
          Your command is not started. Stepwell rebuilds the request, and sends it from this browser
          to {describeModel(why.model)} at {why.model.baseUrl}.
        </p>
      )}
    </>
  )
}

function describeMethod({ isWhole, step }: ShownWhy): string {
  return isWhole
    ? 'Reruns the whole session with parts of the prompt left out.'
    : `Asks for step ${step} again with parts of its context left out. No tool runs.`
}

function Findings({ why }: { readonly why: ShownWhy }): ReactNode {
  const { found, errors, trials } = why.reasons
  const ending = describeEnding(why.reasons)

  return (
    <>
      {found.length > 0 && (
        <ol className="stack" aria-label="Parts that matter">
          {found.map((reason) => (
            <ReasonCard key={reason.members[0]?.part.id} reason={reason} why={why} />
          ))}
        </ol>
      )}
      {ending && <p role="status">{ending}</p>}
      <Outline why={why} />
      {trials > 0 && (
        <small className="muted">
          {why.test} {describeTrials(why)}
          {why.reasons.ending ? ' in all' : ' so far'}
          {why.replacesCommand && ', sent from this browser and not by your command'}.
          {errors > 0 && ` ${errors} ended in an error, and count for neither side.`}
        </small>
      )}
    </>
  )
}
