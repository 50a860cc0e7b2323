import type { Collection } from 'dexie'
import { addTo } from '../formats/log-file'
import { messageOf } from '../lib/errors'
import { type Entry, Log } from '../log/log'
import type { Database, Page } from './database'

/** A page is rewritten as it fills, and Chromium moves a value past 64 kB to a file of its own, which is slow. */
const PAGE_CHARS = 24_000

/** `entries` as pages. They go into `tail` while it has room. */
export function toPages(session: string, entries: readonly Entry[], tail?: Page): Page[] {
  const pages: Page[] = []
  let page = tail && tail.lines.length < PAGE_CHARS ? tail : undefined

  for (const entry of entries) {
    const line = JSON.stringify(entry)
    page = page
      ? { ...page, lines: `${page.lines}\n${line}` }
      : { session, from: entry.seq, lines: line }

    if (page.lines.length >= PAGE_CHARS) {
      pages.push(page)
      page = undefined
    }
  }
  return page ? [...pages, page] : pages
}

export function pagesOf(db: Database, session: string, from = 0): Collection<Page> {
  return db.pages.where('[session+from]').between([session, from], [session, Infinity])
}

export class DamagedLogError extends Error {
  /** `readable` is all that comes before the damage. */
  constructor(
    readonly readable: Log,
    cause: unknown,
  ) {
    super(`The stored session is damaged at event ${readable.length}: ${messageOf(cause)}`)
  }
}

/** Adds the entries that `log` does not have yet. */
export function addPages(log: Log, pages: readonly Page[]): void {
  const { length } = log

  try {
    for (const { lines } of pages) {
      for (const line of lines.split('\n')) {
        const entry = JSON.parse(line)
        if (!(entry.seq < length)) addTo(log, entry)
      }
    }
  } catch (error) {
    throw new DamagedLogError(log, error)
  }
}

export async function readLog(db: Database, session: string): Promise<Log> {
  const log = new Log()
  addPages(log, await pagesOf(db, session).toArray())
  return log
}
