import { memoize } from '../../../lib/memoize'
import { textOf } from '../../../log/message'
import type { SessionAt } from '../../../trace/session-at'
import type { Span } from '../../../trace/span'

/** A message that an agent such as Claude Code puts in by itself, as often as once a step. */
export const isReminder = memoize((span: Span): boolean => {
  if (span.kind !== 'message') return false

  const { source, content } = span.message
  return source.kind !== 'user' && textOf(content).startsWith('<system-reminder>')
})

/** The reminders of each turn that has any. One that the user has noted or changed is left out. */
export function remindersByTurn(spans: readonly Span[], { trace, at }: SessionAt): Span[][] {
  const turns: Span[][] = [[]]

  for (const span of spans) {
    if (span.kind === 'turn') turns.push([])
    if (isReminder(span) && !span.note && !trace.isEdited(span, at)) turns.at(-1)?.push(span)
  }
  return turns.filter(({ length }) => length > 0)
}
