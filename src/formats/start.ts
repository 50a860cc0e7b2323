import { digestAfter } from '../lib/digest'
import { canonicalJson, stringifyJson } from '../lib/json'
import { eventsOf, Log } from '../log/log'
import { addTo, readLogFile, writeHeader } from './log-file'
import { type Packed, pack, type SharedValues, sizeOf, unpack } from './shared-values'

const PIECE_CHARS = 1_000_000

/** A start as plain data, for another thread. It is packed, since sending would copy each use of a long text. */
export interface SentStart {
  readonly entries: Packed[]
  readonly shared: SharedValues
  readonly text: string | undefined
}

/**
 * The log that an experiment's runs go on from. In a file it is one text, which can be far too long to
 * hold and copy, so here that text is made a piece at a time and only when it is needed.
 */
export class Start {
  #digest: ((ending: string) => string) | undefined

  /** `text` is given only if the log would not give it again exactly, since the keys of results depend on it. */
  constructor(
    readonly log: Log,
    readonly text?: string,
  ) {}

  static read(text: string): Start {
    const start = new Start(readLogFile(text).log)
    let offset = 0

    for (const piece of start.#pieces()) {
      if (!text.startsWith(piece, offset)) return new Start(start.log, text)
      offset += piece.length
    }
    return offset === text.length ? start : new Start(start.log, text)
  }

  static fromSent({ entries, shared, text }: SentStart): Start {
    const log = new Log()

    for (const entry of entries) addTo(log, unpack(entry, shared))
    return new Start(log, text)
  }

  toSent(): SentStart {
    const shared: SharedValues = new Map()
    return {
      entries: this.log.entries().map((entry) => pack(entry, shared)),
      shared,
      text: this.text,
    }
  }

  /** The digest of the canonical JSON of a list that has this start's text, and then `rest`. */
  digestWith(rest: readonly unknown[]): string {
    this.#digest ??= digestAfter(this.#openingOfList())
    return this.#digest(`,${canonicalJson(rest)?.slice(1)}`)
  }

  toJSON(): string {
    return [...this.#pieces()].join('')
  }

  *#pieces(): Generator<string> {
    if (this.text !== undefined) return yield this.text

    yield writeHeader({ id: 'start' })
    for (const event of this.log.entries().flatMap(eventsOf)) {
      yield* jsonPieces(event)
      yield '\n'
    }
  }

  /** Short pieces are joined, since encoding each by itself takes longer than hashing it. */
  *#openingOfList(): Generator<string> {
    let joined = '["'

    for (const piece of this.#pieces()) {
      joined += JSON.stringify(piece).slice(1, -1)
      if (joined.length < PIECE_CHARS) continue

      yield joined
      joined = ''
    }
    yield `${joined}"`
  }
}

/** The JSON of a value, in pieces. One event with ten images would otherwise be a text of 67 MB. */
function* jsonPieces(value: unknown): Generator<string> {
  if (!(value instanceof Object) || sizeOf(value) < PIECE_CHARS) return yield stringifyJson(value)

  const isList = Array.isArray(value)
  const fields = Object.entries(value).filter(([, inner]) => inner !== undefined)

  yield isList ? '[' : '{'
  for (const [place, [key, inner]] of fields.entries()) {
    yield (place > 0 ? ',' : '') + (isList ? '' : `${JSON.stringify(key)}:`)
    yield* jsonPieces(inner)
  }
  yield isList ? ']' : '}'
}
