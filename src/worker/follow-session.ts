import { Log } from '../log/log'
import type { Database } from '../storage/database'
import { pagesOf } from '../storage/pages'
import { readOn } from '../storage/read-log'
import { isDeleted } from '../storage/sessions'
import { ownKeyOf } from '../storage/stretches'
import { Feed, type Watcher } from './feed'
import { followQuery } from './follow-query'

/** Shows a session that another tab runs, as that tab stores it. Resolves once it has been sent. */
export async function followSession(
  db: Database,
  id: string,
  watcher: Watcher,
  signal: AbortSignal,
): Promise<void> {
  const key = ownKeyOf((await db.sessions.get(id)) ?? { id })
  const log = new Log()
  const feed = new Feed(log, watcher)

  const sendNew = async (): Promise<void> => {
    const isGone = await isDeleted(db, id)
    if (!isGone) await readOn(db, id, log)
    if (!signal.aborted) feed.send({ kind: isGone ? 'deleted' : 'elsewhere' })
  }

  // The last page changes with every write, and the record with a deletion.
  const changing = (): Promise<unknown> =>
    Promise.all([pagesOf(db, key).last(), db.sessions.get(id)])
  return followQuery(changing, sendNew, signal)
}
