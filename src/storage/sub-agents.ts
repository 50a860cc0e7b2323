import { subAgentsIn } from '../formats/sub-agents'
import type { Log } from '../log/log'
import type { Database, SessionRecord } from './database'
import { listSessions, mended } from './sessions'

/** The ids of the sub-agents that the first `length` events of a session started, which a fork there shares. */
export async function subAgentsStartedBy(
  db: Database,
  id: string,
  log: Log,
  length: number,
): Promise<string[] | undefined> {
  const all = subAgentsIn(await listSessions(db)).get(id) ?? []
  if (all.length === 0) return undefined

  const calls = new Set(
    log.eventsIn(0, length).flatMap(({ type, data }) => (type === 'tool/call' ? data.callId : [])),
  )
  // One that names no call could have been started anywhere.
  const started = all.filter(({ parent }) =>
    parent?.callId === undefined ? length >= log.length : calls.has(parent.callId),
  )
  return started.length > 0 ? started.map((record) => record.id) : undefined
}

/** Marks sessions as deleted, and with them the sub-agents that no other session has. Gives their ids. */
export function markDeleted(
  db: Database,
  ids: readonly string[],
  deletedAt: number,
): Promise<string[]> {
  return db.transaction('rw', db.sessions, async () => {
    const subAgents = subAgentsIn(await listSessions(db))
    const keepers = new Map<SessionRecord, number>()
    for (const record of [...subAgents.values()].flat())
      keepers.set(record, (keepers.get(record) ?? 0) + 1)

    const chosen = new Set(ids)
    const gone = new Set(ids)
    for (const record of recordsUnder(gone, subAgents)) {
      keepers.set(record, (keepers.get(record) ?? 0) - 1)
      if (keepers.get(record) === 0) gone.add(record.id)
    }

    await db.sessions.bulkUpdate(
      Array.from(gone, (key) => ({
        key,
        changes: { deletedAt, wentWithParent: !chosen.has(key) || undefined },
      })),
    )
    return [...gone].slice(chosen.size)
  })
}

/** Undoes a deletion. A sub-agent that the user had deleted by itself stays deleted. */
export function unmarkDeleted(db: Database, ids: readonly string[]): Promise<void> {
  return db.transaction('rw', db.sessions, async () => {
    const subAgents = subAgentsIn((await db.sessions.toArray()).map(mended))
    const back = new Set(ids)

    for (const record of recordsUnder(back, subAgents))
      if (record.wentWithParent) back.add(record.id)

    const changes = { deletedAt: undefined, wentWithParent: undefined }
    await db.sessions.bulkUpdate(Array.from(back, (key) => ({ key, changes })))
  })
}

/** The sub-agents of each id, also of those that are added meanwhile. */
function* recordsUnder(
  ids: ReadonlySet<string>,
  subAgents: ReadonlyMap<string, readonly SessionRecord[]>,
): Generator<SessionRecord> {
  for (const id of ids) yield* subAgents.get(id) ?? []
}

/** Some sessions, followed by their sub-agents at any depth. One whose parent is not among them gets the fork that shares it. */
export function withSubAgents(
  chosen: readonly SessionRecord[],
  all: readonly SessionRecord[],
): SessionRecord[] {
  const subAgents = subAgentsIn(all)
  const taken = new Map(chosen.map((record) => [record.id, record]))

  for (const { id } of taken.values()) {
    for (const record of subAgents.get(id) ?? []) {
      const { parent } = record
      if (!parent || taken.has(record.id)) continue

      taken.set(record.id, taken.has(parent.id) ? record : { ...record, parent: { ...parent, id } })
    }
  }
  return [...taken.values()]
}
