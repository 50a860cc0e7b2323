import type { Collection } from 'dexie'
import { addTo } from '../formats/log-file'
import { messageOf } from '../log/json'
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

export function pagesOf(db: Database, session: string): Collection<Page> {
  return db.pages.where('[session+from]').between([session, 0], [session, Infinity])
}

export async function readLog(db: Database, session: string): Promise<Log> {
  const log = new Log()
  const pages = await pagesOf(db, session).toArray()

  try {
    for (const { lines } of pages) {
      for (const line of lines.split('\n')) addTo(log, JSON.parse(line))
    }
  } catch (error) {
    throw new Error(`The stored session is damaged at event ${log.length}: ${messageOf(error)}`)
  }
  return log
}
