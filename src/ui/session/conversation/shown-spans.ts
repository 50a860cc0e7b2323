import { countBefore } from '../../../log/log'
import { isRow } from '../../../trace/rows'
import type { SessionAt } from '../../../trace/session-at'
import type { Span } from '../../../trace/span'

/** The row that shows an event of a session: that of its span, or else the next one, or else the last. */
export function rowShowing(session: SessionAt, seq: number, own?: Span): Span | undefined {
  const { spans } = session.trace
  const end = countBefore(spans, session.at)
  const from = Math.min(own?.key ?? countBefore(spans, seq), end)
  const shows = (span: Span): boolean => isShown(span, session)

  return spans.slice(from, end).find(shows) ?? spans.slice(0, from).findLast(shows)
}

export function isShown(span: Span, session: SessionAt): boolean {
  return span.note !== undefined || hasOwnRow(span, session)
}

export function hasOwnRow(span: Span, { trace, at }: SessionAt): boolean {
  const following = trace.spans[span.key + 1]
  return isRow(span, at, following && following.seq < at ? following : undefined)
}
