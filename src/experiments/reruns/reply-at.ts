import type { Reply } from '../../formats/result'
import { head } from '../../lib/shorten'
import { callsOf, textOf } from '../../log/message'
import { contentAt } from '../../trace/span'
import { answeredRequest } from '../../trace/steps'
import type { Trace } from '../../trace/trace'

const MAX_CHARS = { text: 4000, arguments: 20_000 }

/** What the model said and called in a step, if it got as far as a reply. */
export function replyAt(trace: Trace, step: number): Reply | undefined {
  const span = trace.steps[step - 1]
  const request = span && answeredRequest(span)
  const content = request && contentAt(request, Infinity)?.content
  if (!content) return undefined

  return {
    text: head(textOf(content), MAX_CHARS.text),
    calls: callsOf(content).map((call) => ({
      name: call.name,
      arguments: head(call.arguments, MAX_CHARS.arguments),
    })),
  }
}
