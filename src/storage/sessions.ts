import { type SessionInfo, sessionInfoSchema } from '../formats/log-file'
import type { Log } from '../log/log'
import type { Database, SessionRecord } from './database'
import { pagesOf, toPages } from './pages'

/** Stores a whole session or none of it. A fork gets its own copy of its parent's events. */
export async function addSession(db: Database, info: SessionInfo, log: Log): Promise<void> {
  const pages = toPages(info.id, log.entries())

  await db.transaction('rw', db.sessions, db.pages, async () => {
    await db.sessions.add({ ...info, addedAt: Date.now() })
    await db.pages.bulkAdd(pages)
  })
}

/** Newest first. */
export async function listSessions(db: Database): Promise<SessionRecord[]> {
  const records = await db.sessions.orderBy('addedAt').reverse().toArray()
  return records.filter(({ deletedAt }) => deletedAt === undefined).map(mended)
}

/** A record that is damaged still names its log. */
export function mended(record: SessionRecord): SessionRecord {
  const { id, addedAt } = record
  return sessionInfoSchema.safeParse(record).success
    ? record
    : { id: String(id), addedAt, name: 'Damaged record' }
}

/** Erases the sessions that were deleted before `time`. */
export async function purgeDeleted(db: Database, time: number): Promise<void> {
  await db.transaction('rw', db.sessions, db.pages, async () => {
    for (const id of await db.sessions.where('deletedAt').below(time).primaryKeys()) {
      await pagesOf(db, id).delete()
      await db.sessions.delete(id)
    }
  })
}
