import type { Database } from '../database'
import type { BlockFilter, CatalogEntry, TextBlock } from './rows'

/** Stores a session's entry in place of any earlier one, with those of its blocks that are not stored yet. */
export async function putEntry(
  db: Database,
  entry: CatalogEntry,
  blocks: readonly (TextBlock & BlockFilter)[],
): Promise<void> {
  // The table of sessions is left out, since a running agent's next write would wait for this one.
  await db.transaction('rw', db.catalog, db.textBlocks, db.blockFilters, async () => {
    const earlier = await db.catalog.get(entry.id)
    const stored = await db.blockFilters.bulkGet(blocks.map(({ id }) => id))
    const missing = blocks.filter((_, index) => !stored[index])
    const kept = new Set(entry.blocks)

    await Promise.all([
      db.catalog.put(entry),
      db.textBlocks.bulkPut(missing.map(({ filter, ...block }) => block)),
      db.blockFilters.bulkPut(missing.map(({ id, filter }) => ({ id, filter }))),
    ])
    await freeBlocks(db, earlier?.blocks.filter((id) => !kept.has(id)) ?? [])
  })

  // A purge may have erased the session while its log was being read.
  if (!(await db.sessions.get(entry.id))) await eraseEntries(db, [entry.id])
}

/** Erases the entries whose sessions are gone. Call it in a transaction that has every table. */
export async function eraseOrphanEntries(db: Database): Promise<void> {
  const sessions = new Set(await db.sessions.toCollection().primaryKeys())
  const ids = await db.catalog.toCollection().primaryKeys()

  await eraseEntries(
    db,
    ids.filter((id) => !sessions.has(id)),
  )
}

/** Erases some sessions' entries, and the text that no other session has. */
function eraseEntries(db: Database, ids: string[]): Promise<void> {
  return db.transaction('rw', db.catalog, db.textBlocks, db.blockFilters, async () => {
    const entries = await db.catalog.bulkGet(ids)

    await db.catalog.bulkDelete(ids)
    await freeBlocks(db, [...new Set(entries.flatMap((entry) => entry?.blocks ?? []))])
  })
}

async function freeBlocks(db: Database, ids: readonly string[]): Promise<void> {
  const users = await Promise.all(ids.map((id) => db.catalog.where('blocks').equals(id).count()))
  const unused = ids.filter((_, index) => users[index] === 0)

  await db.textBlocks.bulkDelete(unused)
  await db.blockFilters.bulkDelete(unused)
}
