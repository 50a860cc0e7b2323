import type { Database } from '../storage/database'
import { resultsOf } from '../storage/results'
import { followQuery } from './follow-query'
import type { ExperimentWatcher } from './live-experiment'

/** Shows an experiment that another tab owns, as that tab stores it. */
export function followExperiment(
  db: Database,
  id: string,
  watcher: ExperimentWatcher,
  signal: AbortSignal,
): Promise<void> {
  let sentFile: string | undefined

  const send = async (): Promise<void> => {
    const saved = await db.experiments.get(id)
    const isChanged = sentFile === undefined || (saved !== undefined && saved.file !== sentFile)
    const access = saved ? 'elsewhere' : 'deleted'

    sentFile = saved?.file ?? ''
    if (!signal.aborted) watcher({ access, isChanged, isRunning: false })
  }

  const changing = (): Promise<unknown> => Promise.all([db.experiments.get(id), resultsOf(db, id)])
  return followQuery(changing, send, signal)
}
