import type { LogEvent } from '../../log/events'
import { type ToolCall, textOf } from '../../log/message'
import { type Failure, totalTokens } from '../../log/request'
import { callsOfReply, isSkipped } from '../../trace/calls'
import { describeEvent } from '../../trace/describe'
import { spendSince } from '../../trace/simulation'
import { contentAt, isOver, type RequestSpan, replyIn } from '../../trace/span'
import { wholeCost } from '../../trace/spend'
import { answeredRequest, answerSince, stepsSince } from '../../trace/steps'
import type { Trace } from '../../trace/trace'

export const CUT_OFF = "The reply was cut off by the model's output limit."

/** Only in a conversation does a call say in which turn it was made. */
export type MadeCall = ToolCall & { readonly turn?: number }

/** What a run did, as its assertions see it. */
export interface RunOutcome {
  readonly output: string
  /** The model replied in this run. A reply from before its start, or from the user, does not count. */
  readonly hasReply: boolean
  readonly calls: readonly MadeCall[]
  readonly steps: number
  /** Without the simulator's. */
  readonly tokens: number
  /** Absent if any part is unknown. */
  readonly cost: number | undefined
  /** Why the run says nothing about the agent. */
  readonly broken?: string
  /** Why the turn did not complete. */
  readonly unfinished?: string
  /** A tool's server failed, which may be why the run did. */
  readonly outage?: string
}

type Trouble = Pick<RunOutcome, 'broken' | 'unfinished' | 'outage'>

/** What was over before the seq `from` belongs to the run's start, and counts for nothing. */
export function outcomeOf(trace: Trace, from: number): RunOutcome {
  const steps = stepsSince(trace, from)
  const replies = repliesSince(trace, from)
  const sum = spendSince(trace, from).agent
  const trouble: Trouble = {}
  let failure: Failure | undefined

  for (const event of trace.log.eventsIn(from, Infinity)) {
    if (event.type === 'request/error') failure = event.data.error
    Object.assign(trouble, troubleIn(event, failure))
  }

  return {
    output: answerSince(trace, from),
    hasReply: replies.some((reply) => !isOver(reply, from) && !replyIn(reply, Infinity)?.input),
    calls: replies.flatMap((reply) => callsMade(reply, from)),
    steps: steps.filter((step) => !answeredRequest(step, from)).length,
    tokens: totalTokens(sum),
    cost: wholeCost(sum),
    ...trouble,
  }
}

/** The outcome of a conversation, which names its turns. Trouble ends it, and so is in its last turn. */
export function inTurns(outcome: RunOutcome, trace: Trace): RunOutcome {
  const turnAt = (seq: number): number | undefined => {
    const start = trace.lastBefore(seq, 'turn')?.start
    return start?.type === 'turn/start' ? start.data.turn : undefined
  }
  const calls = repliesSince(trace, 0).flatMap((reply) =>
    callsMade(reply, 0).map((call) => ({ ...call, turn: turnAt(reply.seq) })),
  )
  const named = (trouble?: string): string | undefined =>
    trouble && `Turn ${trace.head.turns}: ${trouble}`

  return { ...outcome, calls, broken: named(outcome.broken), unfinished: named(outcome.unfinished) }
}

export function repliesSince(trace: Trace, from: number): RequestSpan[] {
  return stepsSince(trace, from).flatMap((step) => answeredRequest(step) ?? [])
}

/** A call that the user skipped, or deleted with its reply, was never made. */
export function callsMade(reply: RequestSpan, from: number): ToolCall[] {
  if (contentAt(reply, Infinity)?.deleted) return []

  return callsOfReply(reply)
    .filter(({ span }) => !span || !(isOver(span, from) || isSkipped(span, Infinity)))
    .map(({ call }) => call)
}

/** `failure` is that of the last request that failed. A reply that the provider refused is the model's own doing. */
function troubleIn(event: LogEvent, failure: Failure | undefined): Trouble {
  const { type, data } = event
  if (type === 'tool/output' && data.outage) return { outage: textOf(data.content).slice(0, 300) }
  if (type === 'assistant/message' && data.finish === 'length') return { unfinished: CUT_OFF }
  if (type !== 'turn/end' || data.reason.kind === 'completed') return {}

  const { kind, message } = data.reason
  const isBadReply = failure?.kind === 'bad-reply' && failure.message === message
  const isBroken = (kind === 'error' && !isBadReply) || kind === 'interrupted'
  return isBroken ? { broken: describeEvent(event) } : { unfinished: describeEvent(event) }
}
