/**
 * Carries large integers through code that knows only plain JSON. Each travels as a text that starts
 * with a random mark, which no real text has.
 */
export class IntegerMarks {
  readonly mark = `integer${Math.random().toString(36).slice(2)}:`

  /** The JSON of a value, with each bigint as a marked text. */
  hide(value: unknown, indent?: number, replacer?: Replacer): string {
    const marking: Replacer = (key, inner) => {
      if (typeof inner === 'bigint') return `${this.mark}${inner}`
      return replacer ? replacer(key, inner) : inner
    }

    // A replacer makes writing several times slower, and few values need one.
    try {
      return JSON.stringify(value, replacer, indent)
    } catch {
      return JSON.stringify(value, marking, indent)
    }
  }

  /** JSON with each marked text as a number again. */
  reveal(json: string): string {
    return json.replace(new RegExp(`"${this.mark}(-?\\d+)"`, 'g'), '$1')
  }
}

export type Replacer = (key: string, value: unknown) => unknown
