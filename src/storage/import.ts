import type { FilePart } from '../formats/file-parts'
import { isSubAgent, withKind } from '../formats/sub-agents'
import { sameJson } from '../lib/json'
import { type Entry, Log } from '../log/log'
import { type Added, addImported, type StagedImport } from './add-imported'
import type { Database, Stretch } from './database'
import { separateStart } from './experiments'
import { idsFor } from './new-sessions'
import { entriesIn } from './read-log'
import { type StagedLog, Staging, stretchesOfStaged } from './staging'
import { stretchesOf } from './stretches'

export interface ImportReport extends Added {
  readonly isBackup: boolean
  /** How many of the file's sessions are sub-agents, and how many of its records are unread. */
  readonly subAgents: number
  readonly unread: number
  readonly warning: string | undefined
}

/**
 * Stores all of an import or none of it, in little memory. Its logs are stored as they are read, out of
 * sight, and one last transaction makes them sessions. Follow it with a purge, whether or not it succeeds.
 */
export async function storeImported(
  db: Database,
  parts: AsyncIterable<FilePart> | Iterable<FilePart>,
): Promise<ImportReport> {
  const staging = new Staging(db)
  const staged: StagedImport = {
    staging,
    agents: [],
    experiments: [],
    runs: new Map(),
    unchanged: new Map(),
  }
  let isBackup = false
  let unread = 0
  const warnings: string[] = []

  await db.pendingResults.clear()

  for await (const part of parts) {
    if (part.type === 'entries') unread += unreadIn(part.entries)

    if (part.type === 'backup') isBackup = true
    else if (part.type === 'warning') warnings.push(part.text)
    else await stage(part, staged)
  }
  await staging.end()

  for (const log of isBackup ? staging.logs.filter(({ info }) => !staged.runs.has(info.id)) : []) {
    for (const id of idsFor(log)) if (await isStored(db, id, log)) staged.unchanged.set(log, id)
  }

  const added = await db.transaction('rw', db.tables, async () => addImported(db, staged, isBackup))
  const subAgents = staging.logs.filter(({ info }) => isSubAgent(info)).length

  return { ...added, isBackup, subAgents, unread, warning: warnings.join(' ') || undefined }
}

function unreadIn(entries: readonly Entry[]): number {
  return entries.filter((entry) => entry.type === 'import/record' && entry.data.unread).length
}

async function stage(
  part: FilePart,
  { staging, agents, experiments, runs }: StagedImport,
): Promise<void> {
  switch (part.type) {
    case 'session':
      return staging.begin(withKind(part.info), part.base)
    case 'entries':
      return staging.addEntries(part.entries)
    case 'backup/result':
      return staging.addResult(part)
    case 'backup/run':
      runs.set(part.session, part.experiment)
      return
    case 'backup/agent':
      agents.push({ name: part.name, savedAt: part.savedAt, file: part.file })
      return
    case 'backup/experiment': {
      const { type, name, ...given } = part
      const { saved, log } = separateStart({ ...given, name })

      experiments.push(saved)
      if (saved.start) runs.set(saved.start.session, saved.id)
      if (saved.start && log) await staging.begin({ id: saved.start.session })
      if (log) await staging.addEntries(log.entries())
    }
  }
}

/** The session `id` is here, and ends where and as the imported one does. */
async function isStored(db: Database, id: string, log: StagedLog): Promise<boolean> {
  const record = await db.sessions.get(id)
  if (!record || record.deletedAt !== undefined) return false

  const eventsFromLast = async (stretches: readonly Stretch[]): Promise<Entry[]> => {
    const tail = new Log([], Math.max(0, log.length - 1))

    for await (const entries of entriesIn(db, stretches, tail.length)) {
      for (const entry of entries) tail.add(entry)
      if (tail.length > log.length) break
    }
    return tail.entries()
  }

  // A session that is damaged here is restored beside itself.
  const here = await eventsFromLast(stretchesOf(record)).catch(() => undefined)
  return sameJson(here, await eventsFromLast(stretchesOfStaged(log)))
}
