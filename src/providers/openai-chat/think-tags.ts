import type { Chunk } from '../../log/chunks'

const [OPEN, CLOSE] = ['<think>', '</think>']

/** Some servers leave reasoning at the start of the text, between tags that any chunk may split. */
export class ThinkTags {
  #place: 'start' | 'inside' | 'after' | 'text' = 'start'
  #held = ''

  read(piece: string, chunks: Chunk[]): void {
    if (this.#place === 'text') return void chunks.push({ kind: 'text', text: piece })
    this.#held += piece

    if (this.#place === 'start') {
      const start = this.#held.trimStart()
      if (start.startsWith(OPEN)) [this.#place, this.#held] = ['inside', start.slice(OPEN.length)]
      else if (!OPEN.startsWith(start)) this.flush(chunks)
    }

    if (this.#place === 'inside') this.#readThought(chunks)

    if (this.#place === 'after') {
      this.#held = this.#held.trimStart()
      if (this.#held) this.flush(chunks)
    }
  }

  /** Gives up what was held back in case it began a tag. */
  flush(chunks: Chunk[]): void {
    if (this.#held === '') return

    chunks.push(this.#place === 'inside' ? thought(this.#held) : { kind: 'text', text: this.#held })
    this.#held = ''
    this.#place = 'text'
  }

  #readThought(chunks: Chunk[]): void {
    const held = this.#held
    const close = held.indexOf(CLOSE)
    const last = held.lastIndexOf('<')
    const safe = last >= 0 && CLOSE.startsWith(held.slice(last)) ? last : held.length
    const end = close < 0 ? safe : close

    if (end > 0) chunks.push(thought(held.slice(0, end)))
    this.#held = held.slice(close < 0 ? end : end + CLOSE.length)
    if (close >= 0) this.#place = 'after'
  }
}

/** All of a reply's reasoning is one block, wherever in the stream it comes. */
export function thought(text: string): Chunk {
  return { kind: 'reasoning', index: 0, text }
}
