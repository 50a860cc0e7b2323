import { anyOf } from './any-of'

/** A search stops here, so that one letter in a megabyte costs little. */
export const MAX_MATCHES = 10_000

export interface TextRange {
  readonly start: number
  readonly end: number
}

export interface Match extends TextRange {
  /** Names the text that it is in. */
  readonly place: string
}

/** Where `query` stands in some named texts, in order, whatever its case. */
export function findText(texts: Iterable<readonly [string, string]>, query: string): Match[] {
  if (query === '') return []

  const pattern = new RegExp(anyOf([query]), 'gi')
  const matches: Match[] = []

  for (const [place, text] of texts) {
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      matches.push({ place, start: found.index, end: pattern.lastIndex })
      if (matches.length === MAX_MATCHES) return matches
    }
  }
  return matches
}
