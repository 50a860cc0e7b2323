import { align, type Stretch } from './align'
import { type WordChange, wordDiff } from './word-diff'

/** A sentence or a line, with the space after it. */
const SENTENCE = /[^\n.!?。]*[\n.!?。]+\s*|[^\n.!?。]+/g

/** A rewritten passage with more characters takes too long to compare word by word between two keystrokes. */
const MAX_PASSAGE = 8000

/** The range of the later text that stands where `removed` stood. Either may be empty. */
export interface TextChange {
  readonly from: number
  readonly to: number
  readonly removed: string
}

/** The changed words of a long text. Sentences are compared first, so that few words have to be. */
export function textChanges(before: string, after: string): TextChange[] {
  const stretches = align(piecesOf(before), piecesOf(after))
  const changes: TextChange[] = []
  let from = 0

  for (const { kind, text } of stretches.flatMap(wordsOf)) {
    const to = kind === 'removed' ? from : from + text.length
    const last = changes.at(-1)
    const removed = kind === 'removed' ? text : ''

    if (kind !== 'same' && last?.to === from)
      changes[changes.length - 1] = { from: last.from, to, removed: last.removed + removed }
    else if (kind !== 'same') changes.push({ from, to, removed })
    from = to
  }
  return changes
}

/** Its sentences, or the words of one that never seems to end. */
function piecesOf(text: string): string[] {
  return (text.match(SENTENCE) ?? []).flatMap((sentence) =>
    sentence.length > MAX_PASSAGE ? (sentence.match(/\S+\s*|\s+/g) ?? []) : sentence,
  )
}

function wordsOf({ isSame, before, after }: Stretch<string>): WordChange[] {
  const [old, now] = [before.join(''), after.join('')]

  if (isSame) return [{ kind: 'same', text: now }]
  if (old.length + now.length <= MAX_PASSAGE) return wordDiff(old, now)
  if (before.length === after.length)
    return before.flatMap((sentence, place) => wordDiff(sentence, after[place] ?? ''))

  return [
    { kind: 'removed', text: old },
    { kind: 'added', text: now },
  ]
}

/** One replacement in `before` that makes it `after`, and leaves their shared start and end alone. */
export function changeBetween(
  before: string,
  after: string,
): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length)
  let [start, end] = [0, 0]

  while (start < shorter && before[start] === after[start]) start++
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) }
}
