import type { Edit } from '../debugger/edits'
import { isOver, lastOf, type MessageContent, type Span } from './span'
import type { Trace } from './trace'

/**
 * The edit that gives a span's message new content, when the log is `length` long. Throws if the
 * message is not there then, since the edit would land on another one.
 */
export function rewording(
  trace: Trace,
  span: Span,
  length: number,
  { content, isError }: MessageContent,
): Edit {
  if (span.kind !== 'message' || lastOf(span, 'user/message', length)) {
    return { kind: 'message', id: span.messageId ?? 0, content, isError }
  }

  // Until its step opens, a message is not on the surface, and is known by its place in the queue.
  const turn = trace.lastBefore(span.seq + 1, 'turn')
  if (span.seq >= length || !turn || isOver(turn, length))
    throw new Error('This message is not waiting for a step here. Choose Rerun from here.')
  return { kind: 'entering', index: span.index, content }
}
