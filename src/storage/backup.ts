import * as z from 'zod'
import type { Imported } from '../formats/import'
import { BACKUP_HEADER, type LogFile } from '../formats/log-file'
import { resultSchema } from '../formats/results-file'
import { firstIssue } from '../lib/errors'
import { sameJson } from '../lib/json'
import { freeName } from '../lib/named-list'
import type { Database, Page, SessionRecord } from './database'
import { readLog, toPages } from './pages'

const extraSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('backup') }),
  z.object({
    type: z.literal('backup/agent'),
    name: z.string(),
    savedAt: z.number(),
    file: z.string(),
  }),
  z.object({
    type: z.literal('backup/experiment'),
    id: z.string(),
    name: z.string().optional(),
    addedAt: z.number(),
    file: z.string(),
  }),
  z.object({ type: z.literal('backup/run'), session: z.string(), experiment: z.string() }),
  resultSchema.extend({
    type: z.literal('backup/result'),
    experiment: z.string(),
    session: z.string(),
  }),
])

type Extra = z.infer<typeof extraSchema>

/** The lines that a backup has before its sessions: all else that the database holds. */
export async function backupLines(db: Database): Promise<string[]> {
  const runs = await db.sessions.orderBy('experiment').toArray()
  const lines = [
    BACKUP_HEADER,
    ...(await db.agents.toArray()).map((agent) => ({ type: 'backup/agent', ...agent })),
    ...(await db.experiments.toArray()).map((experiment) => ({
      type: 'backup/experiment',
      ...experiment,
    })),
    ...(await db.results.toArray()).map((result) => ({ type: 'backup/result', ...result })),
    ...runs.map(({ id, experiment }) => ({ type: 'backup/run', session: id, experiment })),
  ]
  return lines.map((line) => `${JSON.stringify(line)}\n`)
}

/**
 * Stores all of an import or none of it, and gives the ids of its sessions. One that is here already
 * may have moved on since, so the import goes beside it. A backup skips what is here unchanged.
 */
export async function storeImported(
  db: Database,
  { sessions, extras: given }: Imported,
): Promise<string[]> {
  const extras = given.map(toExtra)
  const runs = new Map(
    extras.flatMap((extra) =>
      extra.type === 'backup/run' ? [[extra.session, extra.experiment] as const] : [],
    ),
  )
  const ids = new Map<string, string>()
  const fresh: (LogFile & { id: string })[] = []

  for (const session of sessions) {
    const { id: own } = session.info
    const old = await db.sessions.get(own)
    const isHere =
      old && extras.length > 0 && old.deletedAt === undefined && (await isStored(db, session))
    const id = (old && !isHere) || ids.has(own) ? crypto.randomUUID() : own

    if (!ids.has(own)) ids.set(own, id)
    if (!isHere) fresh.push({ ...session, id })
  }

  const idOf = (id: string): string => ids.get(id) ?? id
  const pages: Page[] = fresh.flatMap(({ id, log }) => toPages(id, log.entries()))
  const records = fresh.map(({ id, info }, place): SessionRecord => {
    const experiment = runs.get(info.id)
    const parent = info.parent && { ...info.parent, id: idOf(info.parent.id) }
    // The list is newest first, and should show a file's sessions in their order.
    return {
      ...info,
      id,
      parent,
      ...(experiment ? { experiment } : { addedAt: Date.now() - place }),
    }
  })

  await db.transaction('rw', db.tables, async () => {
    await db.sessions.bulkAdd(records)
    await db.pages.bulkAdd(pages)
    for (const extra of extras) await restore(db, extra, idOf)
  })
  return sessions.filter(({ info }) => !runs.has(info.id)).map(({ info }) => idOf(info.id))
}

function toExtra(value: unknown): Extra {
  const { data, error } = extraSchema.safeParse(value)
  if (error) throw new Error(`The backup is damaged: ${firstIssue(error)}.`)
  return data
}

async function isStored(db: Database, { info, log }: LogFile): Promise<boolean> {
  const stored = await readLog(db, info.id).catch(() => undefined)
  return stored?.length === log.length && sameJson(stored.events.at(-1), log.events.at(-1))
}

/** Nothing that is here is replaced. */
async function restore(db: Database, extra: Extra, idOf: (id: string) => string): Promise<void> {
  if (extra.type === 'backup/agent') {
    const { name, savedAt, file } = extra
    const agents = await db.agents.toArray()
    if (!agents.some((agent) => agent.file === file))
      await db.agents.add({ name: freeName(name, agents, ' '), savedAt, file })
  }

  if (extra.type === 'backup/experiment') {
    const { id, name, addedAt, file } = extra
    const old = await db.experiments.get(id)
    const isHere = old && (await db.experiments.filter((other) => other.file === file).count()) > 0
    if (!isHere)
      await db.experiments.add({ id: old ? crypto.randomUUID() : id, name, addedAt, file })
  }

  if (extra.type === 'backup/result' && !(await db.results.get([extra.experiment, extra.key]))) {
    const { type, ...result } = extra
    await db.results.add({ ...result, session: idOf(result.session) })
  }
}
