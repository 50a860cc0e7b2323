import type { Collection } from 'dexie'
import { fromLine, idsIn, type Packed } from '../formats/shared-values'
import { tryJson } from '../lib/json'
import { eraseOrphanEntries } from './catalog/entries'
import type { Database, Page, SessionRecord } from './database'
import { pagesOf } from './pages'
import { removeExperiment } from './remove-experiment'
import { stretchesOf } from './stretches'

/**
 * Erases the sessions that were deleted before `time`, and frees all that no other session uses.
 * It also erases what an unfinished import has left, so it must not run beside an import.
 */
export async function purgeDeleted(db: Database, time: number): Promise<void> {
  await db.transaction('rw', db.tables, async () => {
    await removeInvestigations(db, time)

    const erased = await sessionsToErase(db, time).toArray()
    const ids = erased.map(({ id }) => id)

    await db.pendingResults.clear()
    await db.sessions.bulkDelete(ids)
    await db.lengths.bulkDelete(ids)
    await eraseOrphanEntries(db)
    if (erased.length === 0) return

    const usedTo = new Map<string, number>()
    for (const { key, to } of (await db.sessions.toArray()).flatMap(stretchesOf)) {
      usedTo.set(key, Math.max(to, usedTo.get(key) ?? 0))
    }

    const released = new Set<string>()
    for (const key of new Set(erased.flatMap(stretchesOf).map((stretch) => stretch.key))) {
      const to = usedTo.get(key) ?? 0
      if (to < Infinity) for (const id of await cutPages(db, key, to)) released.add(id)
    }
    await freeUnused(db, released)
  })
}

function sessionsToErase(db: Database, time: number): Collection<SessionRecord, string> {
  const deleted = db.sessions.where('deletedAt').below(time)
  // Without its record, a session that `stepwell attach` still offers would be copied afresh.
  return deleted.filter(({ attachment }) => attachment === undefined)
}

/** An investigation goes with its session. Its reruns go with it, and they may have investigations too. */
function removeInvestigations(db: Database, time: number): Promise<void> {
  return db.transaction('rw', db.experiments, db.results, db.sessions, async () => {
    for (;;) {
      const sessions = await sessionsToErase(db, time).primaryKeys()
      const ids = await db.experiments.where('marked.session').anyOf(sessions).primaryKeys()
      if (ids.length === 0) return

      for (const id of ids) await removeExperiment(db, id)
    }
  })
}

/** Erases the events under `key` from the seq `to` on. Gives the ids of the shared values that they used. */
async function cutPages(db: Database, key: string, to: number): Promise<string[]> {
  const last = to > 0 ? await pagesOf(db, key, 0, to).last() : undefined
  const later = await pagesOf(db, key, to).toArray()

  await db.pages.bulkDelete(later.map(({ from }): [string, number] => [key, from]))
  if (last) await db.pages.put(cutPage(last, to))

  return [last, ...later].flatMap((page) => page?.uses ?? [])
}

function cutPage(page: Page, to: number): Page {
  const lines = page.lines.split('\n')
  const entries: Packed[] = lines.map((line) => fromLine(tryJson(line)))
  const end = entries.findIndex(({ value }) => Object(value).seq >= to)
  if (end < 0) return page

  const uses = [...new Set(entries.slice(0, end).flatMap(idsIn))]
  return { ...page, lines: lines.slice(0, end).join('\n'), uses }
}

/** Erases those of some shared values that nothing uses, and then likewise those that they used. */
async function freeUnused(db: Database, ids: Set<string>): Promise<void> {
  for (const id of ids) {
    ids.delete(id)

    const users = [db.pages, db.shared].map((table) => table.where('uses').equals(id).count())
    if ((await Promise.all(users)).some(Boolean)) continue

    const value = await db.shared.get(id)
    await db.shared.delete(id)
    for (const used of value?.uses ?? []) ids.add(used)
  }
}
