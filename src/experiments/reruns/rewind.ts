import { sameJson } from '../../lib/json'
import type { Draft, LogEvent } from '../../log/events'
import type { Content } from '../../log/message'
import type { Surface, SurfaceItem } from '../../log/surface'

/** The user took a message back, with all that followed it. A rerun has other ids, so it is known by its words. */
export interface Rewind {
  readonly content: Content
  /** Among the messages with these words, counted back from the last, which is 1. */
  readonly fromLast: number
}

function saying(content: Content, items: readonly SurfaceItem[]): SurfaceItem[] {
  return items.filter(
    ({ message }) => message.role === 'user' && sameJson(message.content, content),
  )
}

/** The rewind that an event makes of `surface`, if it is one. */
export function rewindIn({ type, data }: LogEvent, { items }: Surface): Rewind | undefined {
  if (type !== 'surface/replace' || data.reason !== 'rewind') return undefined

  const place = items.findIndex(({ id }) => id === data.first)
  const message = items[place]?.message
  if (message?.role !== 'user' || data.last !== items.at(-1)?.id) return undefined

  return { content: message.content, fromLast: saying(message.content, items.slice(place)).length }
}

/** The input that makes the same rewind of another surface. There is none if that lacks the message. */
export function rewinding({ content, fromLast }: Rewind, { items }: Surface): Draft[] {
  const first = saying(content, items).at(-fromLast)?.id
  const last = items.at(-1)?.id
  if (first === undefined || last === undefined) return []

  return [{ type: 'surface/replace', data: { first, last, reason: 'rewind', messages: [] } }]
}
