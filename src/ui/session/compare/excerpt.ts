import { head } from '../../../lib/shorten'

/** How much of what two texts share is shown on each side of where they differ. */
const CONTEXT_CHARS = 200
const MOST_CHARS = 1200

export interface Excerpt {
  readonly before: string
  /** From the first character that differs from the other text to the last. */
  readonly differing: string
  readonly after: string
}

/** Splits a text at where it differs from `other`. */
export function splitAtDifference(text: string, other: string): Excerpt {
  const shortest = Math.min(text.length, other.length)
  let [start, end] = [0, 0]

  while (start < shortest && text[start] === other[start]) start++
  while (end < shortest - start && text.at(-1 - end) === other.at(-1 - end)) end++

  // Whole words are easier to read, and cannot split a character in two.
  const from = start - (text.slice(Math.max(0, start - 20), start).match(/\S*$/)?.[0].length ?? 0)
  const last = text.length - end
  const to = last + (text.slice(last, last + 20).match(/^\S*/)?.[0].length ?? 0)

  return { before: text.slice(0, from), differing: text.slice(from, to), after: text.slice(to) }
}

/** Cuts a long text down, and keeps the place where it begins to differ. */
export function shorten(whole: Excerpt): Excerpt {
  const { before, differing, after } = whole
  if (before.length + differing.length + after.length <= MOST_CHARS) return whole

  return {
    before: before.length > CONTEXT_CHARS ? `…${before.slice(-CONTEXT_CHARS)}` : before,
    differing: head(differing, MOST_CHARS),
    after: differing.length > MOST_CHARS ? '' : head(after, CONTEXT_CHARS),
  }
}
