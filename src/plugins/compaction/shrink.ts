import type { Draft } from '../../log/events'
import { type Message, textContent, textOf } from '../../log/message'
import type { SurfaceItem } from '../../log/surface'

/** How much of the surface a first summary takes in. */
const FIRST_SHARE = 2 / 3

/** A stretch at the start of the surface, to be replaced by `kept` and a summary of the rest. */
export interface Cut {
  readonly items: readonly SurfaceItem[]
  readonly kept: readonly SurfaceItem[]
  readonly groups: number
  readonly size: number
}

export function sizeOf({ content }: Message): number {
  return JSON.stringify(content).length
}

export function pruneResults(items: readonly SurfaceItem[], maxChars: number): Draft[] {
  const keep = Math.floor(maxChars / 4)

  return items.flatMap(({ id, message }): Draft[] => {
    const text = message.role === 'tool' ? textOf(message.content) : ''
    if (text.length <= maxChars) return []

    const gap = `\n[${text.length - 2 * keep} characters pruned]\n`
    const content = textContent(`${text.slice(0, keep)}${gap}${text.slice(-keep)}`.toWellFormed())
    const messages = [{ id, message: { ...message, content } }]
    return [{ type: 'surface/replace', data: { first: id, last: id, messages, reason: 'prune' } }]
  })
}

/**
 * The oldest part of the surface, in at most `maxGroups` whole groups. A group is a message with
 * the results that answer it. `turnStart` is the id of the turn's first message.
 */
export function cutOldest(
  items: readonly SurfaceItem[],
  turnStart: number,
  maxGroups: number,
): Cut | undefined {
  const kept = wordForWord(items, turnStart)
  const sizes = items.map((item) => (kept.has(item) ? 0 : sizeOf(item.message)))
  const wanted = sizes.reduce((sum, size) => sum + size, 0) * FIRST_SHARE
  let [groups, size, end] = [0, 0, 0]

  for (const [index, item] of items.entries()) {
    if (kept.has(item)) continue

    if (item.message.role !== 'tool') {
      // One group alone may be an earlier summary, which will not shrink again.
      if (groups >= maxGroups || (groups > 1 && size >= wanted)) break
      groups++
    }
    size += sizes[index] ?? 0
    end = index + 1
  }

  const cut = items.slice(0, end)
  return groups > 0 ? { items: cut, kept: cut.filter((i) => kept.has(i)), groups, size } : undefined
}

/** The turn's own input, and the latest instruction that a plugin gave. */
function wordForWord(items: readonly SurfaceItem[], turnStart: number): Set<SurfaceItem> {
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
