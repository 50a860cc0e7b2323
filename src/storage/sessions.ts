import { type Prefix, sessionInfoSchema } from '../formats/log-file'
import type { Log } from '../log/log'
import type { Database, SessionRecord, Stretch } from './database'
import { putPages, toPages } from './pages'
import { prefixOf, stretchesOf } from './stretches'

export const NOT_HERE = 'That session is not in this browser. It may have been deleted.'

/**
 * Stores a whole session or none of it, and can be part of a larger transaction. It shares `base`, the
 * stored events that it begins with, so that only the rest of `log` is written.
 */
export function addSession(
  db: Database,
  record: SessionRecord,
  log: Log,
  base?: Prefix,
): Promise<void> {
  const drafts = toPages(record.id, log.entries(base?.length))

  return db.transaction('rw', db.sessions, db.pages, db.shared, async () => {
    const stretches = base && [...(await storedPrefix(db, base)), { key: record.id, to: Infinity }]

    await db.sessions.add({ ...record, stretches })
    await putPages(db, drafts)
  })
}

async function storedPrefix(db: Database, { id, length }: Prefix): Promise<Stretch[]> {
  const record = await db.sessions.get(id)
  if (!record) throw new Error(NOT_HERE)

  return prefixOf(stretchesOf(record), length)
}

/** Newest first. */
export async function listSessions(db: Database): Promise<SessionRecord[]> {
  const records = await db.sessions.orderBy('addedAt').reverse().toArray()
  return records.filter(({ deletedAt }) => deletedAt === undefined).map(mended)
}

/** A record that is damaged still names its log. */
export function mended(record: SessionRecord): SessionRecord {
  const { id, addedAt, stretches } = record
  return sessionInfoSchema.safeParse(record).success
    ? record
    : { id: String(id), addedAt, stretches, name: 'Damaged record' }
}
