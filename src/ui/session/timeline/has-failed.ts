import { isFailure } from '../../../trace/failure'
import { contentAt, lastOf, type Span } from '../../../trace/span'

/** Whether a span is drawn as failed. The timeline shows the whole log, wherever the cursor is. */
export function hasFailed(span: Span): boolean {
  if (span.kind === 'mark') return span.mark.tone === 'error'
  if (span.kind === 'node') return lastOf(span, 'plan/leave', Infinity)?.data.outcome === 'stalled'
  if (span.kind === 'request') return lastOf(span, 'request/error', Infinity) !== undefined

  const result = span.kind === 'call' ? contentAt(span, Infinity) : undefined
  return result !== undefined && isFailure(result)
}
