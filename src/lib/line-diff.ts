import { align, type Stretch } from './align'
import { memoize } from './memoize'
import { head } from './shorten'
import { nearChanges, type WordChange, wordDiff } from './word-diff'

const CONTEXT_LINES = 3
const CONTEXT_LINE_CHARS = 200
/** With less of the shorter side left standing, marks on single words are only noise. */
const MIN_SHARED = 0.4

export interface DiffLine {
  readonly kind: WordChange['kind']
  /** The line's text. Where it is like a line of the other side, its changed words are marked. */
  readonly words: readonly WordChange[]
  /** Some of its unchanged words are left out. */
  readonly isCut?: boolean
}

/** Lines that are the same and far from any change. */
interface Gap {
  readonly kind: 'gap'
  readonly lines: number
}

export type DiffRow = DiffLine | Gap

/** Two texts as stretches of lines. An empty text has no line. */
export function lineDiff(before: string, after: string): Stretch<string>[] {
  const endAlike = [before, after].every((text) => text === '' || text.endsWith('\n'))
  const linesOf = (text: string): string[] =>
    text === '' ? [] : text.split('\n').slice(0, endAlike ? -1 : undefined)

  return align(linesOf(before), linesOf(after))
}

/**
 * The rows that show a diff. Unless `isWhole`, what is far from any change is left out.
 * Words are compared only as their rows are asked for.
 */
export function* diffRows(
  stretches: readonly Stretch<string>[],
  isWhole: boolean,
): Generator<DiffRow> {
  for (const [place, stretch] of stretches.entries()) {
    const lines = stretch.before

    if (!stretch.isSame) {
      for (const line of changedLines(stretch)) yield isWhole ? line : shortened(line)
    } else if (isWhole) {
      for (const text of lines) yield plainLine('same', text)
    } else {
      const leading = place > 0 ? CONTEXT_LINES : 0
      yield* context(lines, leading, place < stretches.length - 1 ? CONTEXT_LINES : 0)
    }
  }
}

function context(lines: readonly string[], leading: number, trailing: number): DiffRow[] {
  const rowOf = (text: string): DiffLine => shortened(plainLine('same', text))
  const skipped = lines.length - leading - trailing
  if (skipped < 2) return lines.map(rowOf)

  return [
    ...lines.slice(0, leading).map(rowOf),
    { kind: 'gap', lines: skipped },
    ...lines.slice(leading + skipped).map(rowOf),
  ]
}

function plainLine(kind: DiffLine['kind'], text: string): DiffLine {
  return { kind, words: [{ kind: 'same', text }] }
}

/** A changed line with no marked word may be new from end to end, so it stays whole. */
function shortened(line: DiffLine): DiffLine {
  const { kind, words } = line
  if (kind !== 'same' && words.length === 1) return line

  const text = textOf(words)
  const kept =
    kind === 'same' ? [{ kind, text: head(text, CONTEXT_LINE_CHARS) }] : nearChanges(words)
  return { kind, words: kept, isCut: textOf(kept) !== text }
}

function textOf(words: readonly WordChange[]): string {
  return words.map(({ text }) => text).join('')
}

const changedLines = memoize(({ before, after }: Stretch<string>): DiffLine[] => {
  const [old, now] = [before.join('\n'), after.join('\n')]
  const words = old && now ? wordDiff(old, now) : []
  const shared = textOf(words.filter(({ kind }) => kind === 'same')).length

  if (shared <= MIN_SHARED * Math.min(old.length, now.length)) {
    return [
      ...before.map((text) => plainLine('removed', text)),
      ...after.map((text) => plainLine('added', text)),
    ]
  }
  return [...linesOfSide('removed', words), ...linesOfSide('added', words)]
})

/** A change of the other side leaves an empty mark, so that the words around it are kept. */
function linesOfSide(side: 'removed' | 'added', changes: readonly WordChange[]): DiffLine[] {
  let words: WordChange[] = []
  const lines = [{ kind: side, words }]

  for (const { kind, text } of changes) {
    const pieces = kind === 'same' || kind === side ? text.split('\n') : ['']

    for (const [place, piece] of pieces.entries()) {
      if (place > 0) {
        words = []
        lines.push({ kind: side, words })
      }
      words.push({ kind, text: piece })
    }
  }
  return lines
}
