import type { ModelRequest } from '../../../agent/provider'
import { memoize } from '../../../lib/memoize'
import type { Message } from '../../../log/message'
import { lengthOf } from '../../../trace/context-ledger'
import { outcomesOf } from '../../../trace/overview/calls'
import { promptSize, type SizedContext, sizedContexts } from '../../../trace/overview/context'
import { estimateTokens } from '../../../trace/overview/estimate'
import { type RequestSpan, replyIn, type Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'

/** The input tokens of a request, shared out between its parts. */
export interface Shares extends Pick<SizedContext, 'tokens' | 'parts' | 'rate'> {
  /** The provider counted the whole. */
  readonly isCounted: boolean
}

/** A trace grows in place, so what is worked out from it is kept until it has another line. */
function whileUnchanged<Value>(work: (trace: Trace) => Value): (trace: Trace) => Value {
  const keptFor = memoize((_: Trace): { last?: { lines: number; value: Value } } => ({}))

  return (trace) => {
    const [kept, lines] = [keptFor(trace), trace.lines.length]
    if (kept.last?.lines !== lines) kept.last = { lines, value: work(trace) }
    return kept.last.value
  }
}

const contextsIn = whileUnchanged(sizedContexts)

const resultTokensIn = whileUnchanged((trace) => {
  const outcomes = outcomesOf(trace, contextsIn(trace))
  return new Map<Span, number>(outcomes.map(({ span, tokens }) => [span, tokens]))
})

/** The estimate that the Overview gives for a call's result. */
export function resultTokens(call: Span, trace: Trace): number | undefined {
  return resultTokensIn(trace).get(call)
}

/** The Overview's own shares, for a request that it draws. Any other is shared out by length. */
export function sharesOf(
  request: ModelRequest,
  span: RequestSpan | undefined,
  trace: Trace,
): Shares {
  const drawn = contextsIn(trace).find((context) => context.request === span)
  if (drawn) return { ...drawn, isCounted: drawn.usage !== undefined }

  const sizeOf = (role: Message['role']): number =>
    request.messages
      .filter((message) => message.role === role)
      .reduce((sum, { content }) => sum + lengthOf(content), 0)

  const prompt = promptSize(request)
  const [user, assistant, tool] = [sizeOf('user'), sizeOf('assistant'), sizeOf('tool')]
  const size = prompt + user + assistant + tool
  const counted = span && replyIn(span, Infinity)?.data.usage?.inputTokens
  const tokens = counted || estimateTokens(size)
  const rate = tokens / Math.max(1, size)

  return {
    tokens,
    rate,
    isCounted: Boolean(counted),
    parts: {
      prompt: prompt * rate,
      user: user * rate,
      assistant: assistant * rate,
      tool: tool * rate,
    },
  }
}
