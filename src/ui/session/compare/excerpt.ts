import { head } from '../../../lib/shorten'
import { nearChanges, type WordChange } from '../../../lib/word-diff'

const MOST_CHARS = 1200

export type Words = readonly WordChange[]

/** Cuts a long text down, and keeps its first changes. A short one is given back as it is. */
export function excerptOf(words: Words): Words {
  if (words.reduce((chars, { text }) => chars + text.length, 0) <= MOST_CHARS) return words

  const hasChanges = words.some(({ kind }) => kind !== 'same')
  const kept: WordChange[] = []
  let room = MOST_CHARS

  for (const { kind, text } of hasChanges ? nearChanges(words) : words) {
    kept.push({ kind, text: head(text, room) })
    room -= text.length
    if (room <= 0) break
  }
  return kept
}
