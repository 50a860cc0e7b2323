import type { Chunk } from '../../log/chunks'

const [OPEN, CLOSE] = ['<think>', '</think>']

/**
 * Some servers leave reasoning at the start of the text, between tags that any chunk may split.
 * If the model's template opens the tag in the prompt, only the closing one comes.
 */
export class ThinkTags {
  /** While `unopened`, text is passed on, though a closing tag may yet show it to be reasoning. */
  #place: 'start' | 'inside' | 'unopened' | 'after' | 'text' = 'start'
  #held = ''
  #passed = ''
  #mayLackOpening = true

  read(piece: string, chunks: Chunk[]): void {
    if (this.#place === 'text') return void chunks.push({ kind: 'text', text: piece })
    this.#held += piece

    if (this.#place === 'start') {
      const start = this.#held.trimStart()
      if (start.startsWith(OPEN)) [this.#place, this.#held] = ['inside', start.slice(OPEN.length)]
      else if (OPEN.startsWith(start)) return
      else if (this.#mayLackOpening) this.#place = 'unopened'
      else this.flush(chunks)
    }

    if (this.#place === 'unopened') this.#readUnopened(chunks)
    if (this.#place === 'inside') this.#readThought(chunks)

    if (this.#place === 'after') {
      this.#held = this.#held.trimStart()
      if (this.#held) this.flush(chunks)
    }
  }

  /** The server gives reasoning in a field of its own, so a lone closing tag is only text. */
  expectOpening(): void {
    this.#mayLackOpening = false
  }

  /** Gives up what was held back in case it began a tag. */
  flush(chunks: Chunk[]): void {
    if (this.#held === '') return

    if (this.#place === 'inside') chunks.push(thought(this.#held))
    else chunks.push({ kind: 'text', text: this.#held })
    this.#held = ''
    this.#place = 'text'
  }

  #readThought(chunks: Chunk[]): void {
    const words = this.#takeUpToTag()
    if (words) chunks.push(thought(words))
    if (this.#held.startsWith(CLOSE)) this.#close()
  }

  #readUnopened(chunks: Chunk[]): void {
    const text = this.#takeUpToTag()
    if (text) chunks.push({ kind: 'text', text })
    this.#passed += text
    if (!this.#held.startsWith(CLOSE)) return

    // After a space, the tag is a word of a sentence unless it ends its line.
    const next = this.#held[CLOSE.length]
    const followsSpace = this.#passed.endsWith(' ')
    if (followsSpace && next === undefined) return

    if (isQuoting(this.#passed) || (followsSpace && next !== '\n')) {
      this.flush(chunks)
    } else {
      chunks.push({ ...thought(''), endsThought: true })
      this.#close()
    }
  }

  /** Takes what is held, up to a closing tag or what may be the start of one. */
  #takeUpToTag(): string {
    const held = this.#held
    const close = held.indexOf(CLOSE)
    const last = held.lastIndexOf('<')
    const safe = last >= 0 && CLOSE.startsWith(held.slice(last)) ? last : held.length
    const end = close < 0 ? safe : close

    this.#held = held.slice(end)
    return held.slice(0, end)
  }

  #close(): void {
    this.#held = this.#held.slice(CLOSE.length)
    this.#place = 'after'
  }
}

/** Whether a closing tag after this text is only mentioned: with its opening, in code, in JSON or in quotes. */
function isQuoting(text: string): boolean {
  const isInCode = (text.match(/`+/g)?.length ?? 0) % 2 === 1
  return isInCode || text.includes(OPEN) || /^\s*(\{|\[\s*["{])|(^|\s)["'“(]$/.test(text)
}

/** All of a reply's reasoning is one block, wherever in the stream it comes. */
export function thought(text: string): Chunk {
  return { kind: 'reasoning', index: 0, text }
}
