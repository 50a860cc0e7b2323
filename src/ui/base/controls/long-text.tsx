import { memo, type ReactNode } from 'react'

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

/** Plain text of any length. The browser lays out only the pieces that are in view. */
export const LongText = memo(function LongText({ text }: { readonly text: string }): ReactNode {
  if (text.length <= PIECE_CHARS) return text

  return Array.from(piecesOf(text).entries(), ([place, piece]) => (
    <span key={place} className="piece">
      {piece}
    </span>
  ))
})
