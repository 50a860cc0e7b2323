import { messageOf } from '../../lib/errors'
import { count } from '../../lib/numbers'
import { type Entry, Log } from '../../log/log'
import { addTo, type LogFile } from '../log-file'
import { mapEntryTexts } from './map-texts'
import { isMatched, maskText, patternOf } from './mask-text'

/** A name is the start of the first message, and may end in a part of one of the strings. */
export const MASKED_NAME = 'Masked session'

/** What the user is told of a masked export. */
export interface MaskReport {
  /** A sentence for each string, and one for the keys if any was found. */
  readonly lines: string[]
  /** One of the strings was found nowhere. */
  readonly hasMiss: boolean
}

/** Replaces some strings in logs, in any letter case. It takes a log whole, or a part at a time. */
export class Masks {
  readonly #masks: { text: string; isKey: boolean; pattern: RegExp; found: number }[]
  readonly #patterns: readonly RegExp[]

  /** `keys` are masked like the strings, but the report never shows one. */
  constructor(strings: readonly string[] = [], keys: readonly string[] = []) {
    this.#masks = [...new Set([...strings, ...keys])]
      .filter(Boolean)
      .map((text) => ({ text, isKey: keys.includes(text), pattern: patternOf(text), found: 0 }))
    this.#patterns = this.#masks.map(({ pattern }) => pattern)
  }

  areIn(text: string): boolean {
    return isMatched(text, this.#patterns)
  }

  /** Give the function returned the parts of one log in order. It says whether each needs masking. */
  finder(): (entries: readonly Entry[]) => boolean {
    // A string can be split across chunks, and so across parts. None is longer than its pattern.
    const overlap = Math.max(0, ...this.#patterns.map(({ source }) => source.length))
    let streamed = ''

    return (entries) => {
      if (this.#masks.length === 0) return false

      const texts = entries.flatMap((entry) =>
        entry.type === 'assistant/chunks' ? entry.texts : [],
      )
      streamed = streamed.slice(-overlap) + texts.join('')
      let isFound = this.areIn(streamed)

      const look = (text: string): string => {
        isFound ||= this.areIn(text)
        return text
      }
      for (const entry of entries) mapEntryTexts(entry, look)
      return isFound
    }
  }

  areInSession({ info, log }: LogFile): boolean {
    return this.#masks.length > 0 && (this.areIn(info.name ?? '') || this.finder()(log.entries()))
  }

  readonly applyToText = (text: string): string => maskText(text, this.#patterns)

  apply(entries: readonly Entry[]): Entry[] {
    const log = new Log([], entries[0]?.seq)

    try {
      for (const entry of entries) addTo(log, mapEntryTexts(entry, this.applyToText))
    } catch (error) {
      throw damaging('the log', error)
    }
    return log.entries()
  }

  /** A session with the strings replaced, and marked as masked. */
  applyToSession({ info, log }: LogFile): LogFile {
    const mark = maskedMark(log.length, log.events.at(-1)?.time ?? 0)

    return {
      info: { ...info, name: MASKED_NAME },
      log: new Log([...this.apply(log.entries()), mark]),
    }
  }

  /** Adds what a text holds to the report, and gives the text back. */
  readonly countIn = (text: string): string => {
    for (const mask of this.#masks) mask.found += text.match(mask.pattern)?.length ?? 0
    return text
  }

  countInEntries(entries: readonly Entry[]): void {
    for (const entry of entries) mapEntryTexts(entry, this.countIn)
  }

  report(): MaskReport {
    const strings = this.#masks.filter(({ isKey }) => !isKey)
    const keysFound = this.#masks.reduce((sum, mask) => sum + (mask.isKey ? mask.found : 0), 0)

    const lines = strings.map(({ text, found }) =>
      found > 0 ? `“${text}”: masked ${count(found, 'time')}.` : `“${text}”: 0 found.`,
    )
    if (keysFound > 0) lines.push(`Your keys and secrets: masked ${count(keysFound, 'time')}.`)

    return { lines, hasMiss: strings.some(({ found }) => found === 0) }
  }
}

export function damaging(what: string, cause: unknown): Error {
  return new Error(
    `Masking that would damage ${what} (${messageOf(cause)}). Choose a longer string.`,
  )
}

/** The event that ends a masked log. */
export function maskedMark(seq: number, time: number): Entry {
  return { type: 'log/masked', data: {}, seq, time, input: true }
}
