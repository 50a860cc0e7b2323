import { align } from './align'

export interface WordChange {
  readonly kind: 'same' | 'removed' | 'added'
  readonly text: string
}

/** A word, a run of spaces, or any one character. Scripts without spaces go by character. */
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}_]+| +|./gsu

/** Two texts with more characters between them take too long to compare word by word. */
const MAX_CHARS = 200_000

/**
 * Changed words with only spaces between them are one change. So is all from the first
 * difference to the last, where that is a very long way.
 */
export function wordDiff(before: string, after: string): WordChange[] {
  if (before.length + after.length <= MAX_CHARS) return byWord(before, after)

  const { start, end } = sharedEnds(before, after)
  const old = before.slice(start, before.length - end)
  const now = after.slice(start, after.length - end)
  const replaced: WordChange[] = [
    { kind: 'removed', text: old },
    { kind: 'added', text: now },
  ]
  const changes: WordChange[] = [
    { kind: 'same', text: before.slice(0, start) },
    ...(old.length + now.length <= MAX_CHARS ? byWord(old, now) : replaced),
    { kind: 'same', text: before.slice(before.length - end) },
  ]
  return changes.filter(({ text }) => text !== '')
}

/** How many characters two texts share at their start and at their end, in whole words. */
function sharedEnds(before: string, after: string): { start: number; end: number } {
  const shorter = Math.min(before.length, after.length)
  const isBreak = (place: number): boolean => /[\s,"]/.test(before.charAt(place))
  let [start, end] = [0, 0]

  while (start < shorter && before[start] === after[start]) start++
  while (start > 0 && !isBreak(start - 1)) start--
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++
  while (end > 0 && !isBreak(before.length - end)) end--
  return { start, end }
}

function byWord(before: string, after: string): WordChange[] {
  const stretches = align(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [])
  const changes: WordChange[] = []
  let [removed, added] = ['', '']

  for (const [place, stretch] of stretches.entries()) {
    const text = stretch.before.join('')
    const isBetweenChanges = place > 0 && place < stretches.length - 1

    if (stretch.isSame && !(isBetweenChanges && /^ +$/.test(text))) {
      changes.push({ kind: 'removed', text: removed }, { kind: 'added', text: added })
      changes.push({ kind: 'same', text })
      removed = ''
      added = ''
    } else {
      removed += text
      added += stretch.after.join('')
    }
  }
  changes.push({ kind: 'removed', text: removed }, { kind: 'added', text: added })
  return changes.filter(({ text }) => text !== '')
}

const CONTEXT_CHARS = 80
const MIN_CUT_CHARS = 300

/** Cuts each long stretch that is the same down to the words beside a change. */
export function nearChanges(changes: readonly WordChange[]): WordChange[] {
  return changes.map(({ kind, text }, place) => {
    if (kind !== 'same' || text.length < MIN_CUT_CHARS) return { kind, text }

    const start = place > 0 && text.slice(0, CONTEXT_CHARS).replace(/\s+\S{0,20}$/, '')
    const end = place < changes.length - 1 && text.slice(-CONTEXT_CHARS).replace(/^\S{0,20}\s+/, '')
    return { kind, text: [start, '…', end].filter(Boolean).join(' ').toWellFormed() }
  })
}

const MARKS = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] }

/** In the marks of `git diff --word-diff`. */
export function wordDiffText(before: string, after: string): string {
  return wordDiff(before, after)
    .map(({ kind, text }) => MARKS[kind].join(text))
    .join('')
}
