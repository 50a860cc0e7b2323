import type { Marked } from '../formats/experiment-file'
import type { Database } from './database'

/** A place that has an investigation, with that investigation's id. */
export interface Mark extends Marked {
  readonly id: string
}

/** Oldest first. */
export async function listMarks(db: Database): Promise<Mark[]> {
  const all = await db.experiments.orderBy('marked.session').sortBy('addedAt')
  return all.flatMap(({ id, marked }) => (marked ? { id, ...marked } : []))
}
