import type { Experiment, Marked } from '../formats/experiment-file'
import type { Prefix } from '../formats/log-file'
import type { Database, SavedExperiment, SearchState } from './database'
import { putExperiment, toSaved } from './experiments'
import { isDeleted } from './sessions'
import { prefixOf, stretchesOf } from './stretches'

/**
 * Stores an investigation, unless its place has one already. Gives the one that is stored.
 * A turn that has gone on since is another run to explain, and gets its own. `source` is the stored events of its session.
 */
export function addInvestigation(
  db: Database,
  experiment: Experiment,
  marked: Marked,
  source: Prefix,
): Promise<SavedExperiment> {
  const { saved, log } = toSaved(experiment)

  return db.transaction('rw', db.experiments, db.sessions, db.pages, db.shared, async () => {
    const others = await db.experiments.where('marked.session').equals(marked.session).toArray()
    const same = others.find(
      (other) =>
        other.marked?.step === marked.step &&
        other.marked.callId === marked.callId &&
        other.start?.length === saved.start?.length,
    )
    return same ?? putExperiment(db, { saved: { ...saved, marked }, log }, source)
  })
}

export async function updateSearch(db: Database, id: string, changes: SearchState): Promise<void> {
  await db.experiments.update(id, (saved) => {
    Object.assign(saved, { search: { ...saved.search, ...changes } })
  })
}

/**
 * Puts an imported investigation beside the first of `sessions` that is here, or else beside a new
 * session that is made of its start. Gives that session's id.
 */
export async function placeInvestigation(
  db: Database,
  id: string,
  sessions: readonly string[],
): Promise<string | undefined> {
  const saved = await db.experiments.get(id)
  if (!saved?.marked) return undefined

  let session: string | undefined
  for (const other of sessions) if (!(await isDeleted(db, other))) session ??= other
  session ??= await addSessionOfStart(db, saved)

  await db.experiments.update(id, { marked: session ? { ...saved.marked, session } : undefined })
  return session
}

async function addSessionOfStart(
  db: Database,
  { name, start }: SavedExperiment,
): Promise<string | undefined> {
  const record = start && (await db.sessions.get(start.session))
  if (!start || !record) return undefined

  const id = crypto.randomUUID()
  const stretches = [...prefixOf(stretchesOf(record), start.length), { key: id, to: Infinity }]
  return db.sessions.add({ id, name, addedAt: Date.now(), stretches })
}
