import { Lexer } from 'marked'

/** Splits a growing Markdown text into its top-level blocks, reading only its tail each time. */
export class BlockSplitter {
  #settled: string[] = []
  #settledText = ''

  split(text: string): string[] {
    if (!text.startsWith(this.#settledText)) {
      this.#settled = []
      this.#settledText = ''
    }

    const tail = text.slice(this.#settledText.length)
    const tokens = new Lexer().blockTokens(tail, [])

    // A link definition serves blocks other than its own, so such a text stays in one piece.
    if (tokens.some(({ type }) => type === 'def')) return [text]

    // The last few blocks may yet merge: a list goes on after a blank line, a table gains its rule.
    const open = Math.max(0, tokens.length - 3)
    for (const { raw } of tokens.slice(0, open)) {
      if (!text.startsWith(raw, this.#settledText.length)) break
      this.#settled.push(raw)
      this.#settledText += raw
    }
    return [...this.#settled, text.slice(this.#settledText.length)]
  }
}
