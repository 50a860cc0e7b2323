import { type Image, imagesOf, textOf } from '../../log/message'
import { isSimulated, isSkipped } from '../calls'
import { lengthOf } from '../context-ledger'
import { isFailedCall } from '../failure'
import { type CallSpan, contentAt, lastOf } from '../span'
import type { Trace } from '../trace'
import type { SizedContext } from './context'
import { estimateTokens } from './estimate'

/** Codex opens a command's output with lines that differ each time, and say nothing of how it went. */
const BOOKKEEPING = /^(Chunk ID: .*\n)?Wall time: .*\n/

/** A call, and what came of it. */
export interface CallOutcome {
  readonly span: CallSpan
  readonly name: string
  /** Absent until it has one. */
  readonly result: string | undefined
  readonly images: readonly Image[]
  readonly isError: boolean
  /** The user skipped or refused it, or its turn ended first. Its error is then no fault of the run's. */
  readonly isCalledOff: boolean
  readonly ms: number
  /** The estimated tokens of its result. */
  readonly tokens: number
  /** How many requests held that result, and the tokens that it took in all of them. */
  readonly timesSent: number
  readonly sentTokens: number
}

interface Sending {
  tokens: number
  timesSent: number
  sentTokens: number
}

export function outcomesOf(trace: Trace, contexts: readonly SizedContext[]): CallOutcome[] {
  const sendings = sendingsByCall(trace, contexts)

  return trace.spans
    .filter((span) => span.kind === 'call')
    .map((span) => {
      const { name, callId } = span.start.data
      const content = contentAt(span, Infinity)?.content
      const isError = isFailedCall(span, Infinity)
      const sending = sendings.get(callId)

      return {
        span,
        name,
        result: content && textOf(content).replace(BOOKKEEPING, ''),
        images: imagesOf(content ?? []),
        isError,
        isCalledOff: isError && isCalledOff(trace, span),
        ms: isSimulated(span, Infinity) ? 0 : (span.ended ?? span.began) - span.began,
        tokens: sending?.tokens ?? estimateTokens(lengthOf(content ?? [])),
        timesSent: sending?.timesSent ?? 0,
        sentTokens: sending?.sentTokens ?? 0,
      }
    })
}

function isCalledOff(trace: Trace, span: CallSpan): boolean {
  const isRefused = lastOf(span, 'approval/answer', Infinity)?.data.approved === false
  const turnEnd = trace.lastBefore(span.seq, 'turn')?.end
  const isStopped =
    turnEnd?.type === 'turn/end' &&
    turnEnd.data.reason.kind === 'aborted' &&
    span.step === trace.stepBefore(turnEnd.seq)

  return isRefused || isStopped || isSkipped(span, Infinity)
}

/** A result that was pruned or edited has a stay for each form that it took. */
function sendingsByCall(
  { ledger }: Trace,
  contexts: readonly SizedContext[],
): Map<string, Sending> {
  const answered = new Map(contexts.map((context) => [context.place, context]))
  const before = [{ requests: 0, rates: 0 }]
  for (const place of ledger.contexts.keys()) {
    const { requests = 0, rates = 0 } = before[place] ?? {}
    const context = answered.get(place)
    before.push({ requests: requests + (context ? 1 : 0), rates: rates + (context?.rate ?? 0) })
  }

  const sendings = new Map<string, Sending>()
  for (const { message, size, first, end = ledger.contexts.length } of ledger.stays) {
    const [from, to] = [before[first], before[end]]
    if (message.role !== 'tool' || !from || !to || to.requests === from.requests) continue

    const timesSent = to.requests - from.requests
    const sentTokens = size * (to.rates - from.rates)
    const earlier = sendings.get(message.callId)
    sendings.set(message.callId, {
      tokens: Math.max(earlier?.tokens ?? 0, sentTokens / timesSent),
      timesSent: (earlier?.timesSent ?? 0) + timesSent,
      sentTokens: (earlier?.sentTokens ?? 0) + sentTokens,
    })
  }
  return sendings
}
