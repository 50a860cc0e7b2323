import type { Database } from './database'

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
