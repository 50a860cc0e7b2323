import { messageOf } from '../../lib/errors'
import { type Entry, Log } from '../../log/log'
import { addTo, type LogFile } from '../log-file'

/** Plain letters, so that it is still valid in a tool's name or a URL. */
const MASK = 'MASKED'

/** A name is the start of the first message, and may end in a part of one of the strings. */
export const MASKED_NAME = 'Masked session'

/** Fields whose values are the format's own words. */
const STRUCTURE =
  /^(type|kind|role|api|via|action|purpose|finish|decision|policy|outcome|cause|method|strategy|preset|mediaType|bodyHash)$/
/** Fields under which the keys are the user's words too. */
const FREE = /^(files|variables|memory|record|when|result|properties|headers|params)$/

function patternOf(secrets: readonly string[]): RegExp {
  // A call's arguments are JSON text, where a string can stand escaped.
  const forms = secrets.flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1)
    const inAscii = inJson.replace(
      /[^ -~]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    return [secret, inJson, inAscii, encodeURIComponent(secret.toWellFormed())]
  })
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length)

  return new RegExp(
    longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'),
    'gi',
  )
}

/** Replaces some strings in logs, in any letter case. It takes a log whole, or a part at a time. */
export class Masks {
  readonly #pattern: RegExp | undefined

  constructor(secrets: readonly string[]) {
    this.#pattern = secrets.length > 0 ? patternOf(secrets) : undefined
  }

  areIn(text: string): boolean {
    return this.#pattern !== undefined && text.search(this.#pattern) >= 0
  }

  /** Give the function returned the parts of one log in order. It says whether each needs masking. */
  finder(): (entries: readonly Entry[]) => boolean {
    // A string can be split across chunks, and so across parts. None is longer than its pattern.
    const overlap = this.#pattern?.source.length ?? 0
    let streamed = ''

    return (entries) => {
      if (!this.#pattern) return false

      const texts = entries.flatMap((entry) =>
        entry.type === 'assistant/chunks' ? entry.texts : [],
      )
      streamed = streamed.slice(-overlap) + texts.join('')
      let isFound = this.areIn(streamed)

      const look = (text: string): string => {
        isFound ||= this.areIn(text)
        return text
      }
      for (const entry of entries) mapTexts(entry, look)
      return isFound
    }
  }

  /** Chunks lose their text, since a string can be split across them. */
  apply(entries: readonly Entry[]): Entry[] {
    const replace = (text: string): string =>
      this.#pattern ? text.replace(this.#pattern, MASK) : text
    const log = new Log([], entries[0]?.seq)

    try {
      for (const entry of entries) addTo(log, mapTexts(entry, replace))
    } catch (error) {
      throw new Error(
        `Masking that would damage the log (${messageOf(error)}). Choose a longer string.`,
      )
    }
    return log.entries()
  }

  /** A session with the strings replaced, and marked as masked. One that holds none of them is given back as it is. */
  applyToSession(session: LogFile): LogFile {
    const { info, log } = session
    if (!this.#pattern || !(this.areIn(info.name ?? '') || this.finder()(log.entries())))
      return session

    const mark = maskedMark(log.length, log.events.at(-1)?.time ?? 0)
    return {
      info: { ...info, name: MASKED_NAME },
      log: new Log([...this.apply(log.entries()), mark]),
    }
  }
}

/** The event that ends a masked log. */
export function maskedMark(seq: number, time: number): Entry {
  return { type: 'log/masked', data: {}, seq, time, input: true }
}

/** An entry with each of the user's or the model's texts passed through `replace`. */
function mapTexts(entry: Entry, replace: (text: string) => string): unknown {
  const visit = (value: unknown, isFree: boolean): unknown => {
    if (typeof value === 'string') return replace(value)
    if (Array.isArray(value)) return value.map((item) => visit(item, isFree))
    if (!(value instanceof Object) || ('type' in value && value.type === 'image' && !isFree))
      return value

    const fields = Object.entries(value).map(([key, inner]) => {
      const isOwnWord =
        !isFree && STRUCTURE.test(key) && typeof inner === 'string' && /^[\w/ -]{0,64}$/.test(inner)
      return [
        isFree ? replace(key) : key,
        isOwnWord ? inner : visit(inner, isFree || FREE.test(key)),
      ]
    })
    return Object.fromEntries(fields)
  }

  return entry.type === 'assistant/chunks'
    ? { ...entry, head: visit(entry.head, false), texts: entry.texts.map(() => '') }
    : { ...entry, data: visit(entry.data, false) }
}
