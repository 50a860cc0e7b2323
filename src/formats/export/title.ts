import type { LogEvent } from '../../log/events'
import { textOf, type UserMessage } from '../../log/message'
import type { LogFile } from '../log-file'
import { nameFrom } from '../session-name'

/** A name is looked for this far into a message, which may begin with spaces or a label. */
const OPENING_CHARS = 1000

/**
 * A session's name, unless it came from words that are in none of the messages that are `shown`.
 * Then the first of those names it.
 */
export function titleOf({ info, log }: LogFile, shown: readonly UserMessage[]): string {
  // A name that was cut inside an emoji ends in half of it, or in the mark for that.
  const name = info.name?.toWellFormed().replace(/\uFFFD$/, '')
  if (!info.name || !name) return 'Untitled'

  const holdsName = (text: string): boolean =>
    text.slice(0, OPENING_CHARS).replace(/\s+/g, ' ').includes(name)
  const isEditedOut =
    log.events.some((event) => holdsName(typedIn(event))) &&
    !shown.some(({ content }) => holdsName(textOf(content)))
  if (!isEditedOut) return info.name

  const first = shown.find(({ source }) => source.kind === 'user')
  return nameFrom(textOf(first?.content ?? [])) || 'Untitled'
}

function typedIn({ type, data }: LogEvent): string {
  if (type === 'round/begin') return data.goal
  return type === 'inbox/add' || type === 'user/message' ? textOf(data.message.content) : ''
}
