import { memoize } from '../../../lib/memoize'
import { type Block, type Content, textOf } from '../../../log/message'
import type { SessionAt } from '../../../trace/session-at'
import type { Span } from '../../../trace/span'

const OPENING = '<system-reminder>'
const CLOSING = '</system-reminder>'

/** A message that an agent such as Claude Code puts in by itself, as often as once a step. */
export const isReminder = memoize((span: Span): boolean => {
  if (span.kind !== 'message') return false

  const { source, content } = span.message
  if (source.kind !== 'user') return textOf(content).trimStart().startsWith(OPENING)
  return content.length > 0 && content.every(isReminderBlock)
})

/** In a request, and so under `stepwell attach`, reminders are blocks of the user's message. */
export function splitReminders(content: Content): { words: string; reminders: string[] } {
  const reminders = content.filter(isReminderBlock).map((block) => textOf([block]).trim())
  const words = textOf(content.filter((block) => !isReminderBlock(block)))

  return { words: reminders.length > 0 ? words.trim() : words, reminders }
}

function isReminderBlock(block: Block): boolean {
  const text = textOf([block]).trim()
  return text.startsWith(OPENING) && text.endsWith(CLOSING)
}

/** The reminders of each turn that has any. One that the user has noted or changed is left out. */
export function remindersByTurn(spans: readonly Span[], { trace, at }: SessionAt): Span[][] {
  const turns: Span[][] = [[]]

  for (const span of spans) {
    if (span.kind === 'turn') turns.push([])
    if (isReminder(span) && !span.note && !trace.isEdited(span, at)) turns.at(-1)?.push(span)
  }
  return turns.filter(({ length }) => length > 0)
}
