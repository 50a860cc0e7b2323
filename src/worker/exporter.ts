import { exportSessions } from '../formats/export'
import { dialogueOf } from '../formats/export/dialogue'
import { MASKED_NAME, type MaskReport, Masks } from '../formats/export/mask'
import { EXPORT_FORMATS, type ExportFormat } from '../formats/export/names'
import { NO_LINE } from '../formats/export/openai'
import type { LogFile } from '../formats/log-file'
import { groupBy } from '../lib/group-by'
import { count } from '../lib/numbers'
import { Log } from '../log/log'
import { BackupWriter, damagedName } from '../storage/backup'
import type { Database, SessionRecord } from '../storage/database'
import { DamagedLogError } from '../storage/read-log'
import { listSessions } from '../storage/sessions'
import { withSubAgents } from '../storage/sub-agents'
import { withStorageLock } from './lock'
import type { OpenSessions } from './open-sessions'
import { toBlob } from './to-blob'

export interface ExportOptions {
  readonly format: ExportFormat
  /** Everything, as a session log, is a backup. A list has the ids of the sessions to export. */
  readonly scope: 'session' | 'family' | 'everything' | readonly string[]
  readonly masks: readonly string[]
}

export interface ExportedFile {
  readonly file: Blob
  /** What to name the file after. */
  readonly title: string
  readonly extension: string
  readonly report: MaskReport
}

/** `keys` are masked in sessions that were stored before those keys were known. */
export async function exportFile(
  db: Database,
  open: OpenSessions,
  record: SessionRecord,
  { format, scope, masks: strings, keys }: ExportOptions & { readonly keys: readonly string[] },
): Promise<ExportedFile> {
  const masks = new Masks(strings, keys)
  let title = 'Stepwell backup'

  if (scope === 'everything' && format === 'jsonl') {
    const writer = new BackupWriter(db, (id, from) => open.entries(id, from), masks)
    const file = await withStorageLock(() => toBlob(writer.lines()))
    return { file, title, extension: 'jsonl', report: masks.report() }
  }

  // The session on screen can be exported even when storage has gone.
  const listed = await listSessions(db).catch((error: unknown) => {
    if (scope === 'session') return []
    throw error
  })
  const chosen = chosenBy(scope, record, listed)
  const { records, roots } = inTreeOrder(withSubAgents(chosen, listed))

  async function* sessions(): AsyncGenerator<LogFile> {
    for await (const session of readEach(open, records)) {
      if (session.info.id === record.id && scope !== 'everything')
        title = masks.areInSession(session) ? MASKED_NAME : dialogueOf(session).name
      yield session
    }
  }

  const file = await toBlob(exportSessions(sessions(), format, masks))
  if (format === 'openai' && file.size === 0) throw new Error(NO_LINE)

  const isLines = format === 'atif' && roots > 1
  const extension = isLines ? 'jsonl' : EXPORT_FORMATS[format].extension
  if (typeof scope !== 'string' && chosen.length > 1) title = count(chosen.length, 'session')

  return { file, title, extension, report: masks.report() }
}

function chosenBy(
  scope: ExportOptions['scope'],
  record: SessionRecord,
  listed: readonly SessionRecord[],
): readonly SessionRecord[] {
  if (scope === 'session') return [record]
  if (scope === 'family') return familyOf(record, listed)
  if (scope === 'everything') return listed

  // Oldest first, so that a fork follows its parent.
  const ids = new Set(scope)
  return listed.filter(({ id }) => ids.has(id)).reverse()
}

/** A damaged session goes out as far as it can be read, under a name that says so. */
async function* readEach(
  open: OpenSessions,
  records: readonly SessionRecord[],
): AsyncGenerator<LogFile> {
  for (const record of records) {
    const log = new Log()
    let { name } = record

    try {
      for await (const entries of open.entries(record.id, 0))
        for (const entry of entries) log.add(entry)
    } catch (error) {
      if (!(error instanceof DamagedLogError)) throw error
      name = damagedName(record)
    }
    if (log.length > 0) yield { info: { ...record, name }, log }
  }
}

/** A session's oldest ancestor and all that was forked from it or started by it, parents first. */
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

/** Each session followed by its sub-agents. `roots` counts those that are under no other. */
function inTreeOrder(chosen: readonly SessionRecord[]): {
  records: SessionRecord[]
  roots: number
} {
  const starterOf = ({ parent }: SessionRecord): string => (parent?.kind ? parent.id : '')
  const started = groupBy(chosen, starterOf)
  const ids = new Set(chosen.map(({ id }) => id))
  const records = new Map<string, SessionRecord>()
  let roots = 0

  const add = (record: SessionRecord): void => {
    if (records.has(record.id)) return
    records.set(record.id, record)
    started.get(record.id)?.forEach(add)
  }

  // A file can make sessions each other's parents, so those that are left come last.
  for (const record of [...chosen.filter((one) => !ids.has(starterOf(one))), ...chosen]) {
    if (!records.has(record.id)) roots++
    add(record)
  }
  return { records: [...records.values()], roots }
}
