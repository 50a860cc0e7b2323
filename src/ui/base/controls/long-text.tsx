import { memo, type ReactNode } from 'react'
import type { TextRange } from '../../../lib/find-text'

const PIECE_CHARS = 3000

/** Cuts after a line, or failing that a word. A cut stays where it is as the text grows. */
function piecesOf(text: string): string[] {
  const pieces: string[] = []

  for (let from = 0; from < text.length; from += pieces.at(-1)?.length ?? 0) {
    const piece = text.slice(from, from + PIECE_CHARS)
    const cut = piece.lastIndexOf('\n') + 1 || piece.lastIndexOf(' ') + 1
    const isLast = from + PIECE_CHARS >= text.length

    pieces.push(isLast ? piece : piece.slice(0, cut || undefined).replace(/[\uD800-\uDBFF]$/, ''))
  }
  return pieces
}

export interface Mark extends TextRange {
  /** The match that a search stands at. It is brought into view. */
  readonly isCurrent: boolean
}

interface LongTextProps {
  readonly text: string
  readonly marks?: readonly Mark[]
}

/** Plain text of any length. The browser lays out only the pieces that are in view. */
export const LongText = memo(function LongText({ text, marks = [] }: LongTextProps): ReactNode {
  if (text.length <= PIECE_CHARS) return marked(text, 0, marks)
  let end = 0

  return piecesOf(text).map((piece) => {
    const offset = end
    end += piece.length

    return (
      <span key={offset} className="piece">
        {marked(piece, offset, marks)}
      </span>
    )
  })
})

function marked(piece: string, offset: number, marks: readonly Mark[]): ReactNode {
  const within = marks.filter(({ start, end }) => end > offset && start < offset + piece.length)
  if (within.length === 0) return piece

  const parts: ReactNode[] = []
  let done = 0

  for (const { start, end, isCurrent } of within) {
    const from = Math.max(0, start - offset)

    parts.push(
      piece.slice(done, from),
      <mark key={`${start} ${end}`} aria-current={isCurrent} ref={isCurrent ? reveal : undefined}>
        {piece.slice(from, end - offset)}
      </mark>,
    )
    done = end - offset
  }
  return [...parts, piece.slice(done)]
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}
