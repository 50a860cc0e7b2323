import { foldCase } from '../../lib/fold-case'
import { head } from '../../lib/shorten'
import type { Passage } from './rows'

/** A search looks for no more of a query than this. */
export const MAX_QUERY_CHARS = 200

const CHARS_BEFORE = 50
const CHARS_AFTER = 160

/** A match, with the text around it. */
export interface Hit extends Omit<Passage, 'text'> {
  readonly before: string
  readonly match: string
  readonly after: string
}

/** The first match of a query, which has been through `foldCase`. */
export function findIn(passages: readonly Passage[], query: string): Hit | undefined {
  for (const { text, ...place } of passages) {
    const start = foldCase(text).indexOf(query)
    if (start < 0) continue

    const end = start + query.length
    const from = Math.max(0, start - CHARS_BEFORE)
    return {
      ...place,
      before: `${from > 0 ? '…' : ''}${text.slice(from, start).toWellFormed()}`,
      match: text.slice(start, end),
      after: head(text.slice(end), CHARS_AFTER),
    }
  }
  return undefined
}
