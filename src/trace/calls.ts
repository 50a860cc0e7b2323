import { signatureOf } from '../agent/tool'
import type { RecordedCall } from '../debugger/recording'
import { callsOf, type ToolCall } from '../log/message'
import { type CallSpan, contentAt, lastOf, type RequestSpan, type Span } from './span'
import type { Trace } from './trace'

export interface TracedCall {
  /** With the user's edits made. */
  readonly call: ToolCall
  /** Absent until the call is announced. */
  readonly span: CallSpan | undefined
}

/** The calls that a reply asks for, at the end of the log. */
export function callsOfReply(reply: RequestSpan): TracedCall[] {
  const spans = new Map(reply.calls.map((span) => [span.start.data.callId, span]))

  return callsOf(contentAt(reply, Infinity)?.content ?? []).map((call) => {
    const span = spans.get(call.id)
    const edit = span && lastOf(span, 'tool/edit', Infinity)
    return { call: edit ? { ...call, arguments: edit.data.arguments } : call, span }
  })
}

/** The model's arguments, or those that the user put in their place. */
export function argumentsOf(span: CallSpan, at: number): string {
  return (lastOf(span, 'tool/edit', at) ?? span.start).data.arguments
}

/** The arguments that the tool was given, after any hook. */
export function argumentsUsed(span: CallSpan, at: number): string {
  const decision = lastOf(span, 'tool/decision', at)?.data.decision
  return decision && 'arguments' in decision ? decision.arguments : argumentsOf(span, at)
}

export function isSkipped(span: Span, at: number): boolean {
  const decided = lastOf(span, 'tool/decision', at)
  return decided?.input === true && decided.data.decision.kind === 'deny'
}

/** The call has a result at the cursor, and a model made that up. */
export function isSimulated(span: Span, at: number): boolean {
  return lastOf(span, 'tool/result', at)?.data.simulated === true
}

/** What the tools gave between two seqs, for answering the same calls again. */
export function recordedCalls({ spans }: Trace, from: number, to = Infinity): RecordedCall[] {
  return spans.flatMap((span) => {
    const event = lastOf(span, 'tool/output', to)
    if (span.kind !== 'call' || !event || event.seq < from) return []

    const { callId, ...output } = event.data
    const { name } = span.start.data
    return { signature: signatureOf({ name, arguments: argumentsUsed(span, to) }), output }
  })
}
