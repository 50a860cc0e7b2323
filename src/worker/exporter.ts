import { exportSessions } from '../formats/export'
import type { ExportFormat } from '../formats/export/names'
import type { LogFile } from '../formats/log-file'
import { backupLines } from '../storage/backup'
import type { Database, SessionRecord } from '../storage/database'
import { DamagedLogError } from '../storage/pages'
import { listSessions } from '../storage/sessions'
import type { OpenSessions } from './open-sessions'

export interface ExportOptions {
  readonly format: ExportFormat
  /** Everything, as a session log, is a backup. */
  readonly scope: 'session' | 'family' | 'everything'
  readonly masks: readonly string[]
}

export async function exportFile(
  db: Database,
  open: OpenSessions,
  record: SessionRecord,
  { format, scope, masks }: ExportOptions,
): Promise<Blob> {
  const isBackup = scope === 'everything' && format === 'jsonl'
  const listed = scope === 'session' ? [record] : await listSessions(db)
  const runs = isBackup ? await db.sessions.orderBy('experiment').toArray() : []
  const sessions: LogFile[] = []

  for (const info of [...(scope === 'family' ? familyOf(record, listed) : listed), ...runs])
    sessions.push(...(await readable(open, info)))

  const extras = isBackup ? await backupLines(db) : []
  const leaked = masks.find((secret) => extras.some((line) => line.includes(secret)))
  if (leaked)
    throw new Error(
      'A saved agent or an experiment holds a key or a masked string, and those cannot be masked. Remove it there first.',
    )

  return new Blob([...extras, ...exportSessions(sessions, format, masks)])
}

/** A damaged session goes out as far as it can be read, under a name that says so. */
async function readable(open: OpenSessions, info: SessionRecord): Promise<LogFile[]> {
  try {
    return [{ info, log: await open.log(info.id) }]
  } catch (error) {
    if (!(error instanceof DamagedLogError)) throw error

    const { readable: log } = error
    return log.length > 0
      ? [{ log, info: { ...info, name: `${info.name ?? 'Untitled'} (up to its damage)` } }]
      : []
  }
}

/** A session's oldest ancestor and all that was forked from it, parents first. */
function familyOf(record: SessionRecord, records: readonly SessionRecord[]): SessionRecord[] {
  const byId = new Map([...records, record].map((other) => [other.id, other]))
  const line = new Set([byId.get(record.id)])

  for (const member of line) if (member?.parent) line.add(byId.get(member.parent.id))

  const oldestFirst = [...byId.values()].reverse()
  const family = new Set([[...line].findLast(Boolean) ?? record])
  for (const { id } of family)
    for (const other of oldestFirst) if (other.parent?.id === id) family.add(other)
  return [...family]
}
