import { sourceOf } from '../debugger/imported'
import { countBefore } from '../log/log'
import { textOf } from '../log/message'
import { contentAt, isOver, lastOf, type RequestSpan, type Span, type StepSpan } from './span'
import type { Trace } from './trace'

/** The steps from the seq `from` on, with the one that was under way there. */
export function stepsSince(trace: Trace, from: number): StepSpan[] {
  const first = countBefore(trace.spans, trace.lastBefore(from, 'step')?.seq ?? from)

  return trace.spans
    .slice(first)
    .filter((span) => span.kind === 'step')
    .filter((step) => !isOver(step, from))
}

/**
 * How many steps there are before the cursor `at`. An import may end in a step with no request,
 * which is there only so that it can be run on. That one is left out.
 */
export function countSteps({ steps, log }: Trace, at: number): number {
  const begun = countBefore(steps, at)
  const last = steps[begun - 1]
  const isUnsent = last && !last.request && isOver(last, at)

  return isUnsent && last.seq < (sourceOf(log)?.until ?? 0) ? begun - 1 : begun
}

/** A step's request, if it had its reply before the cursor `at`. */
export function answeredRequest({ request }: StepSpan, at = Infinity): RequestSpan | undefined {
  return request && lastOf(request, 'assistant/message', at) ? request : undefined
}

/** Whether the user can say that a span is wrong: a step's reply that has come, or a call. No assertion sees a deleted reply. */
export function isMarkable(span: Span): boolean {
  const reply = span.kind === 'call' ? span.request : span
  if (span.step === undefined || (reply && contentAt(reply, Infinity)?.deleted)) return false
  if (span.kind === 'call') return true

  return span.kind === 'request' && lastOf(span, 'assistant/message', Infinity) !== undefined
}

/** The text of the last reply that came at or after the seq `from`. */
export function answerSince(trace: Trace, from: number): string {
  const last = stepsSince(trace, from).findLast(
    (step) => answeredRequest(step) && !answeredRequest(step, from),
  )
  return textOf((last?.request && contentAt(last.request, Infinity)?.content) ?? [])
}
