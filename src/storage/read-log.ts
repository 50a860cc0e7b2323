import { addTo } from '../formats/log-file'
import { fromLine, gather, unpack } from '../formats/shared-values'
import { messageOf } from '../lib/errors'
import { parseJson } from '../lib/json'
import { type Entry, Log } from '../log/log'
import type { Database, Page, Stretch } from './database'
import { pagesOf } from './pages'
import { stretchesOf } from './stretches'

const PAGES_A_READ = 8

export class DamagedLogError extends Error {
  constructor(seq: number, cause: unknown) {
    super(`The stored session is damaged at event ${seq}: ${messageOf(cause)}`)
  }
}

export async function readLog(db: Database, id: string): Promise<Log> {
  const log = new Log()
  await readOn(db, id, log)
  return log
}

/** Adds to `log` the stored events that it does not have yet. */
export async function readOn(db: Database, id: string, log: Log): Promise<void> {
  for await (const entries of storedEntries(db, id, log.length)) {
    for (const entry of entries) log.add(entry)
  }
}

/** A session's entries from the seq `from` on, a page at a time. If it is damaged, they come up to the damage. */
export async function* storedEntries(db: Database, id: string, from = 0): AsyncGenerator<Entry[]> {
  const record = await db.sessions.get(id)
  if (record) yield* entriesIn(db, stretchesOf(record), from)
}

export async function* entriesIn(
  db: Database,
  stretches: readonly Stretch[],
  from: number,
): AsyncGenerator<Entry[]> {
  let next = from

  for (const stretch of stretches) {
    for await (const page of pagesFrom(db, stretch, next)) {
      const { part, damage } = await readPage(db, page, { next, to: stretch.to })

      yield part.entries(next, stretch.to)
      next = Math.max(next, Math.min(part.length, stretch.to))
      if (damage) throw new DamagedLogError(next, damage)
    }
    if (next < stretch.to && stretch.to < Infinity)
      throw new DamagedLogError(next, 'a page is missing')
  }
}

/** The pages of a stretch, from the one that has the seq `from`. */
async function* pagesFrom(db: Database, { key, to }: Stretch, from: number): AsyncGenerator<Page> {
  if (from >= to) return

  const all = await pagesOf(db, key, 0, to).primaryKeys()
  const wanted = all.slice(
    Math.max(
      0,
      all.findLastIndex(([, seq]) => seq <= from),
    ),
  )

  for (let index = 0; index < wanted.length; index += PAGES_A_READ) {
    const pages = await db.pages.bulkGet(wanted.slice(index, index + PAGES_A_READ))
    yield* pages.filter((page) => page !== undefined)
  }
}

/** A page's entries before the seq `to`. It is damaged too if it leaves a gap after `next`. */
async function readPage(
  db: Database,
  { from, lines, uses = [] }: Page,
  { next, to }: { readonly next: number; readonly to: number },
): Promise<{ part: Log; damage?: unknown }> {
  const shared = await gather(uses, (ids) => db.shared.bulkGet(ids))
  const part = new Log([], Math.min(from, next))

  try {
    for (const line of lines.split('\n')) {
      if (part.length < to) addTo(part, unpack(fromLine(parseJson(line)), shared))
    }
    return { part }
  } catch (damage) {
    return { part, damage }
  }
}
