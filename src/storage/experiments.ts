import {
  type Experiment,
  readExperimentFile,
  writeExperimentFile,
  writeStart,
} from '../formats/experiment-file'
import { type Prefix, readLogFile } from '../formats/log-file'
import { digest } from '../lib/digest'
import { canonicalJson, tryJson } from '../lib/json'
import type { Log } from '../log/log'
import { jsonObjectSchema } from '../log/request'
import type { Database, SavedExperiment } from './database'
import { readLog } from './read-log'
import { addSession } from './sessions'

/**
 * Takes the start out of an experiment's file, as a log for its runs to share. The keys of results
 * depend on the start's text, so one that the log would not give again exactly also stays in the file.
 */
export function separateStart(saved: SavedExperiment): { saved: SavedExperiment; log?: Log } {
  const { start: text, ...rest } = fieldsOf(saved)
  const log = saved.start || typeof text !== 'string' ? undefined : tryLog(text)
  if (!log) return { saved }

  const file = writeStart(log) === text ? `${JSON.stringify(rest, null, 2)}\n` : saved.file
  const start = { session: crypto.randomUUID(), length: log.length, digest: digest(String(text)) }
  return { saved: { ...saved, file, start }, log }
}

/** An experiment whose start is damaged can be stored and edited. It says so when it is planned. */
function tryLog(text: string): Log | undefined {
  try {
    return readLogFile(text).log
  } catch {
    return undefined
  }
}

function fieldsOf({ file }: SavedExperiment): Record<string, unknown> {
  return jsonObjectSchema.safeParse(tryJson(file)).data ?? { file }
}

/** Equal for two experiments that run and grade alike, whatever their pace and their cap. */
export function identityOf(saved: SavedExperiment): string {
  const { concurrency, cap, start: text, ...fields } = fieldsOf(saved)
  const start = saved.start?.digest ?? (typeof text === 'string' ? digest(text) : undefined)

  return digest(canonicalJson({ ...fields, start }) ?? '')
}

export function toSaved(experiment: Experiment): SavedExperiment {
  const file = writeExperimentFile(experiment)
  return { id: crypto.randomUUID(), name: experiment.name, addedAt: Date.now(), file }
}

/** Stores an experiment, with its start as a session. `source` is stored events that the start begins with. */
export async function putExperiment(
  db: Database,
  given: SavedExperiment,
  source?: Prefix,
): Promise<SavedExperiment> {
  const { saved, log } = separateStart(given)

  await db.transaction('rw', db.experiments, db.sessions, db.pages, db.shared, async () => {
    await db.experiments.put(saved)
    if (!log || !saved.start) return

    const base = source && { id: source.id, length: Math.min(source.length, log.length) }
    await addSession(db, { id: saved.start.session, experiment: saved.id }, log, base)
  })
  return saved
}

export async function savedExperiment(db: Database, id: string): Promise<SavedExperiment> {
  const saved = await db.experiments.get(id)
  if (!saved) throw new Error('That experiment is not in this browser. It may have been deleted.')
  return saved
}

/** An experiment that database 2 stored has its start only in its file, where runs cannot share it. This moves it. */
export function withStartStored(db: Database, id: string): Promise<SavedExperiment> {
  return db.transaction('rw', db.experiments, db.sessions, db.pages, db.shared, async () => {
    const saved = await savedExperiment(db, id)
    return saved.start || !('start' in fieldsOf(saved)) ? saved : putExperiment(db, saved)
  })
}

export async function readExperiment(db: Database, saved: SavedExperiment): Promise<Experiment> {
  const experiment = readExperimentFile(saved.file)
  if (!saved.start || experiment.start !== undefined) return experiment

  return { ...experiment, start: writeStart(await readLog(db, saved.start.session)) }
}

/** Changes all of an experiment but its start. */
export async function updateExperiment(
  db: Database,
  id: string,
  changed: Omit<Experiment, 'start'>,
): Promise<void> {
  await db.experiments
    .where(':id')
    .equals(id)
    .modify((saved) => {
      const { start } = readExperimentFile(saved.file)
      Object.assign(saved, { name: changed.name, file: writeExperimentFile({ ...changed, start }) })
    })
}

/** Erases an experiment's results, and deletes the sessions of its runs. Their forks are the user's, and stay. */
export async function clearResults(db: Database, id: string): Promise<void> {
  await db.transaction('rw', db.experiments, db.results, db.sessions, async () => {
    const start = (await db.experiments.get(id))?.start?.session
    const runs = db.sessions.where('experiment').equals(id)

    await runs.filter((run) => run.id !== start).modify({ deletedAt: 0 })
    await db.results.where('experiment').equals(id).delete()
  })
}

export async function removeExperiment(db: Database, id: string): Promise<void> {
  await db.transaction('rw', db.experiments, db.results, db.sessions, async () => {
    // With the experiment gone, its start is deleted like any of its runs.
    await db.experiments.delete(id)
    await clearResults(db, id)
  })
}
