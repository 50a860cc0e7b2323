import { headAndTail } from '../../lib/shorten'
import type { Draft } from '../../log/events'
import { textContent, textOf } from '../../log/message'
import type { SurfaceItem } from '../../log/surface'
import { sizeOf, totalSize } from './size'

/** The least share of the messages that a first summary takes in. */
const FIRST_SHARE = 2 / 3

/** A stretch at the start of the surface, to be replaced by `kept` and a summary of the rest. */
export interface Cut {
  readonly items: readonly SurfaceItem[]
  readonly kept: readonly SurfaceItem[]
  /** How many groups are summed up. A group is a message with the results that answer it. */
  readonly groups: number
  readonly size: number
}

/** Prunes the long results among `items`, in their order, until `excess` characters are gone. */
export function pruneResults(
  items: readonly SurfaceItem[],
  maxChars: number,
  excess: number,
): Draft[] {
  const drafts: Draft[] = []
  let saved = 0

  for (const { id, message } of items) {
    if (saved >= excess) break

    const text = message.role === 'tool' ? textOf(message.content) : ''
    if (text.length <= maxChars) continue

    const pruned = { ...message, content: textContent(headAndTail(text, Math.floor(maxChars / 4))) }
    const data = { first: id, last: id, messages: [{ id, message: pruned }], reason: 'prune' }
    drafts.push({ type: 'surface/replace', data })
    saved += sizeOf(message) - sizeOf(pruned)
  }
  return drafts
}

/** Prunes only the longest result among `items`. */
export function pruneLongest(items: readonly SurfaceItem[], maxChars: number): Draft[] {
  const longestFirst = items.toSorted((a, b) => sizeOf(b.message) - sizeOf(a.message))
  return pruneResults(longestFirst, maxChars, 1)
}

/** The oldest whole groups of `items`: enough to hold `excess` characters, but at most `maxGroups`. */
export function cutOldest(
  items: readonly SurfaceItem[],
  kept: ReadonlySet<SurfaceItem>,
  { excess, maxGroups }: { readonly excess: number; readonly maxGroups: number },
): Cut | undefined {
  const wanted = Math.max(excess, cutOf(items, kept).size * FIRST_SHARE)
  let [groups, size, end] = [0, 0, 0]
  // An earlier summary alone will not shrink again.
  let hasNews = false

  for (const [index, item] of items.entries()) {
    if (kept.has(item)) continue

    const { message } = item
    if (message.role !== 'tool') {
      if (groups >= maxGroups || (groups > 1 && size >= wanted)) break
      groups++
    }
    hasNews ||= message.role !== 'user' || message.source.plugin !== 'compaction'
    size += sizeOf(message)
    end = index + 1
  }
  return hasNews ? cutOf(items.slice(0, end), kept) : undefined
}

export function cutOf(items: readonly SurfaceItem[], kept: ReadonlySet<SurfaceItem>): Cut {
  const summed = items.filter((item) => !kept.has(item))

  return {
    items,
    kept: items.filter((item) => kept.has(item)),
    groups: summed.filter(({ message }) => message.role !== 'tool').length,
    size: totalSize(summed),
  }
}

/** The turn's own input, and the latest instruction that a plugin gave. `turnStart` is the id of its first message. */
export function wordForWord(items: readonly SurfaceItem[], turnStart: number): Set<SurfaceItem> {
  const kept = new Set<SurfaceItem>()
  let instruction: SurfaceItem | undefined

  for (const item of items) {
    if (item.id < turnStart || item.message.role !== 'user') continue

    const { kind, via, plugin } = item.message.source
    if (kind === 'user' || via === 'followup') kept.add(item)
    else if (!via && plugin !== 'compaction') instruction = item
  }
  return instruction ? kept.add(instruction) : kept
}
