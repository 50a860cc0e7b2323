import { align } from './align'

export interface WordChange {
  readonly kind: 'same' | 'removed' | 'added'
  readonly text: string
}

/** A word, a run of spaces, or any one character. Scripts without spaces go by character. */
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}_]+| +|./gsu

/** Changed words with only spaces between them are one change. */
export function wordDiff(before: string, after: string): WordChange[] {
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
