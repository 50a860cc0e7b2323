import type { Experiment, Marked } from '../formats/experiment-file'
import type { Prefix } from '../formats/log-file'
import type { Database, SavedExperiment, SearchState } from './database'
import { putExperiment, toSaved } from './experiments'

/** A place that has an investigation, with that investigation's id. */
export interface Mark extends Marked {
  readonly id: string
}

/** Oldest first. */
export async function listMarks(db: Database): Promise<Mark[]> {
  const all = await db.experiments.orderBy('marked.session').sortBy('addedAt')
  return all.flatMap(({ id, marked }) => (marked ? { id, ...marked } : []))
}

/**
 * Stores an investigation, unless its place has one already. Gives the one that is stored.
 * `source` is the stored events of its session.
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
      (other) => other.marked?.step === marked.step && other.marked.callId === marked.callId,
    )
    return same ?? putExperiment(db, { saved: { ...saved, marked }, log }, source)
  })
}

export async function updateSearch(db: Database, id: string, changes: SearchState): Promise<void> {
  await db.experiments.update(id, (saved) => {
    Object.assign(saved, { search: { ...saved.search, ...changes } })
  })
}
