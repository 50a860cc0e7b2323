import { type SharedMocks, sharedMocks } from '../experiments/mocks'
import { toExport } from '../experiments/workbench/to-export'
import {
  type Experiment,
  experimentSchema,
  parseExperiment,
  readExperimentFile,
  writeExperimentFile,
} from '../formats/experiment-file'
import type { Prefix } from '../formats/log-file'
import { mocksSchema } from '../formats/mocks'
import { Start } from '../formats/start'
import { digest } from '../lib/digest'
import { canonicalJson, tryJson } from '../lib/json'
import type { Log } from '../log/log'
import { jsonObjectSchema } from '../log/request'
import type { Database, SavedExperiment } from './database'
import { readLog } from './read-log'
import { addSession } from './sessions'

/** An experiment that is ready to be stored, with the log of its start if that is not stored yet. */
interface Separated {
  readonly saved: SavedExperiment
  readonly log?: Log
}

export function toSaved(experiment: Experiment): Separated {
  const { name, start } = experiment
  const saved = { id: crypto.randomUUID(), name, addedAt: Date.now(), file: fileOf(experiment) }

  return start ? withStart(saved, start) : { saved }
}

/** The file leaves out a start that its stored log gives again. */
function fileOf(experiment: Experiment): string {
  const { start } = experiment
  return writeExperimentFile({
    ...experiment,
    start: start?.text === undefined ? undefined : start,
  })
}

function withStart(saved: SavedExperiment, start: Start): Separated {
  const { log } = start
  const session = crypto.randomUUID()

  return {
    saved: { ...saved, start: { session, length: log.length, digest: start.digestWith([]) } },
    log,
  }
}

/** For an experiment from database 2 or a version 1 backup, which has its start only in its file. */
export function separateStart(saved: SavedExperiment): Separated {
  const { version, ...fields } = fieldsOf(saved)
  if (saved.start || !fields.start) return { saved }

  // An experiment that is damaged stays as it is, and says so when it is opened.
  const { data: experiment } = experimentSchema.safeParse(fields)
  return experiment?.start
    ? withStart({ ...saved, file: fileOf(experiment) }, experiment.start)
    : { saved }
}

function fieldsOf({ file }: SavedExperiment): Record<string, unknown> {
  return jsonObjectSchema.safeParse(tryJson(file)).data ?? { file }
}

export function mocksOf(saved: SavedExperiment): SharedMocks {
  const { mocks, agent } = fieldsOf(saved)
  const simulates = jsonObjectSchema.safeParse(agent).data?.simulate === true
  return sharedMocks(mocksSchema.safeParse(mocks).data, simulates)
}

/** Equal for two experiments that run and grade alike, whatever their pace, their cap, their recorded prompts and what an export leaves out. */
export function identityOf(given: SavedExperiment): string {
  const { saved } = separateStart(given)
  const { concurrency, cap, recorded, suggestions, versions, ...fields } = fieldsOf(saved)
  const { data } = experimentSchema.safeParse({
    variants: fields.variants,
    versions,
    cases: fields.cases,
  })
  const exported = data && toExport(data)
  const kept = { versions: exported?.versions, cases: exported?.cases ?? fields.cases }

  return digest(canonicalJson({ ...fields, ...kept, start: saved.start?.digest }) ?? '')
}

/** Stores an experiment, with its start as a session. `source` is stored events that the start begins with. */
export async function putExperiment(
  db: Database,
  { saved, log }: Separated,
  source?: Prefix,
): Promise<SavedExperiment> {
  await db.transaction('rw', db.experiments, db.sessions, db.pages, db.shared, async () => {
    await db.experiments.put(saved)
    if (!log || !saved.start) return

    const base = source && { id: source.id, length: Math.min(source.length, log.length) }
    await addSession(db, { id: saved.start.session, experiment: saved.id }, log, base)
  })
  return saved
}

/** Newest first, and without the investigations. */
export async function listExperiments(db: Database): Promise<SavedExperiment[]> {
  const all = await db.experiments.orderBy('addedAt').reverse().toArray()
  return all.filter(({ marked }) => !marked)
}

export function prefixOfStart({ start }: SavedExperiment): Prefix | undefined {
  return start && { id: start.session, length: start.length }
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
    const separated = separateStart(saved)
    return separated.log ? putExperiment(db, separated) : saved
  })
}

export async function readExperiment(db: Database, saved: SavedExperiment): Promise<Experiment> {
  const { marked } = saved
  const experiment = { ...readExperimentFile(saved.file), ...(marked && { marked }) }
  if (!saved.start || experiment.start !== undefined) return experiment

  return parseExperiment({
    ...experiment,
    start: new Start(await readLog(db, saved.start.session)),
  })
}

/** New values for some of an experiment's fields. Its start never changes. */
export type ExperimentChanges = Partial<Omit<Experiment, 'start'>>

export async function updateExperiment(
  db: Database,
  id: string,
  changes: ExperimentChanges,
): Promise<void> {
  await db.experiments
    .where(':id')
    .equals(id)
    .modify((saved) => {
      const old = readExperimentFile(saved.file)
      const changed = { ...old, ...changes, start: old.start }
      Object.assign(saved, { name: changed.name, file: writeExperimentFile(changed) })
    })
}
