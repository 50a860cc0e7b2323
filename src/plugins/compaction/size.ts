import type { State } from '../../agent/state'
import { stringifyJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import type { EventData } from '../../log/events'
import { callsOf, type Message } from '../../log/message'
import type { SurfaceItem } from '../../log/surface'

/** A compaction shrinks the request to this share of the size that set it off. */
const TARGET_SHARE = 1 / 2

/** An image costs about as many tokens as this much text, however many bytes it has. */
export const IMAGE_CHARS = 4000

/** More than real text has, so that a guess at tokens errs on the low side. */
const MOST_CHARS_A_TOKEN = 5

/** In characters, as all sizes here are. */
export const sizeOf = memoize(({ content }: Message): number =>
  content.reduce(
    (size, block) => size + (block.type === 'image' ? IMAGE_CHARS : stringifyJson(block).length),
    0,
  ),
)

export function totalSize(items: readonly SurfaceItem[]): number {
  return items.reduce((size, { message }) => size + sizeOf(message), 0)
}

/** The size of a request with these messages, the system prompt and the tools. */
export function requestSize({ header }: State, items: readonly SurfaceItem[]): number {
  return stringifyJson([header?.system, header?.tools]).length + totalSize(items)
}

/** Splits off what the model has yet to reply to: all after its last reply, and that reply if it made calls. */
export function splitAtUnseen(items: readonly SurfaceItem[]): {
  seen: readonly SurfaceItem[]
  unseen: readonly SurfaceItem[]
} {
  const last = lastReply(items)
  const end = callsOf(items[last]?.message.content ?? []).length > 0 ? last : last + 1
  return { seen: items.slice(0, end), unseen: items.slice(end) }
}

/** The size to which a compaction that begins now shrinks the request. */
export function targetOf(
  state: State,
  { cause, promptTokens, threshold }: Omit<EventData['plan/compress'], 'method'>,
): number {
  const { items } = state.surface
  if (cause === 'overflow' || !promptTokens || threshold === undefined) {
    return requestSize(state, items) * TARGET_SHARE
  }

  // The provider's count for the last request says how many characters make a token here.
  const counted = requestSize(state, items.slice(0, Math.max(0, lastReply(items))))
  return (counted / promptTokens) * threshold * TARGET_SHARE
}

/** Whether these messages are sure to overflow the context window, even with no others. */
export function overflowAlone(state: State, items: readonly SurfaceItem[]): boolean {
  const { contextWindow = Infinity } = state.config.model
  return requestSize(state, items) / MOST_CHARS_A_TOKEN > contextWindow
}

function lastReply(items: readonly SurfaceItem[]): number {
  return items.findLastIndex(({ message }) => message.role === 'assistant')
}
