import { answeredRequest, answerSince } from '../../trace/steps'
import type { Trace } from '../../trace/trace'
import type { Pairing } from '../grid'
import { outcomeOf, type RunOutcome, repliesSince } from '../running/outcome'
import { DecisionWatch } from './decision-watch'

/** How a rerun is graded, beside what any run has. */
export interface RerunFacts {
  /** Nothing that it could still have done would change its verdict. */
  readonly isDecided: boolean
  /** The step that decided it, or else its last. */
  readonly decidedAt: number
  /** It is the recording itself, and nothing was run. */
  readonly isRecording: boolean
}

/** A rerun as its assertions see it: the whole session, with the output and the trouble of its last turn. */
export function rerunOutcomeOf(
  trace: Trace,
  from: number,
  pairing: Pairing,
): RunOutcome & { readonly rerun: RerunFacts } {
  const isRecording = from === trace.log.length
  const lastAnswered = trace.steps.findLast((step) => answeredRequest(step))
  const turnBegan =
    trace.lastBefore(isRecording ? (lastAnswered?.seq ?? 0) : Infinity, 'turn')?.seq ?? 0
  const decidedAt = new DecisionWatch(trace, pairing).decidedAt()

  const { calls, tokens, cost } = outcomeOf(trace, 0)
  const { outage } = outcomeOf(trace, from)
  const { broken, unfinished } = outcomeOf(
    trace,
    isRecording ? turnBegan : Math.max(turnBegan, from),
  )
  const steps = repliesSince(trace, 0).length

  return {
    ...{ calls, steps, tokens, cost, outage, broken, unfinished },
    output: answerSince(trace, turnBegan),
    hasReply: steps > 0,
    rerun: {
      isRecording,
      isDecided: decidedAt !== undefined,
      decidedAt: decidedAt ?? lastAnswered?.step ?? 0,
    },
  }
}
