import { paragraphsOf } from '../../experiments/ablation'
import type { TextRange } from '../../lib/find-text'

/** A longer piece says too many things for its mark to be of use. */
const LONGEST_PIECE = 600

const SENTENCE_END = /(?<=[\p{L})"'”`]{2}[.!?])\s+(?!\p{Ll})|(?<=[。！？])/u

/** From the coarsest to the finest. */
const SPLITTERS: readonly ((text: string) => string[])[] = [
  paragraphsOf,
  // A line that starts in lower case or is indented goes on with the one before it.
  (text) => text.split(/\r?\n(?![ \t\p{Ll}])/u),
  (text) => text.split(SENTENCE_END),
  (text) => text.split(/\r?\n/),
  (text) => text.match(/\S.{0,300}\S*/gs) ?? [],
]

/** The paragraphs of a prompt. One that is long, or is all of the prompt, is split into lines, and failing that into sentences. */
export function splitPrompt(prompt: string): TextRange[] {
  const split = (text: string, level: number): string[] => {
    const splitter = SPLITTERS[level]
    const isSmall = text.length <= LONGEST_PIECE && text !== prompt.trim()
    if (!splitter || isSmall) return [text]

    return splitter(text)
      .map((piece) => piece.trim())
      .filter(Boolean)
      .flatMap((piece) => split(piece, level + 1))
  }
  let end = 0

  return split(prompt.trim(), 0).map((piece) => {
    const start = prompt.indexOf(piece, end)
    end = start + piece.length
    return { start, end }
  })
}

/** The prompt without some of its pieces. All else stays as it is written. */
export function withoutPieces(prompt: string, pieces: readonly TextRange[]): string {
  return pieces
    .toSorted((a, b) => b.start - a.start)
    .reduce((text, { start, end }) => {
      const [before, after] = [text.slice(0, start), text.slice(end)]
      const gapBefore = before.slice(before.trimEnd().length)
      const gapAfter = after.slice(0, after.length - after.trimStart().length)
      const gap = gapBefore.length > gapAfter.length ? gapBefore : gapAfter

      return before.trimEnd() + gap + after.trimStart()
    }, prompt)
    .trim()
}
