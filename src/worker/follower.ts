import { liveQuery } from 'dexie'
import pLimit from 'p-limit'
import { Log } from '../log/log'
import type { Database } from '../storage/database'
import { pagesOf } from '../storage/pages'
import { readOn } from '../storage/read-log'
import { ownKeyOf } from '../storage/stretches'
import { Feed, type Watcher } from './feed'

/** Shows a session that another tab runs, as that tab stores it. Resolves once it has been sent. */
export async function follow(
  db: Database,
  id: string,
  watcher: Watcher,
  signal: AbortSignal,
): Promise<void> {
  const key = ownKeyOf((await db.sessions.get(id)) ?? { id })
  const log = new Log()
  const feed = new Feed(log, watcher)
  const inOrder = pLimit(1)

  const sendNew = async (): Promise<void> => {
    await readOn(db, id, log)
    if (!signal.aborted) feed.send({ kind: 'elsewhere' })
  }

  return new Promise((resolve, reject) => {
    // The last page changes with every write.
    const following = liveQuery(() => pagesOf(db, key).last()).subscribe(() => {
      if (inOrder.pendingCount === 0) inOrder(sendNew).then(resolve, reject)
    }, reject)

    const stop = (): void => {
      following.unsubscribe()
      resolve()
    }
    if (signal.aborted) stop()
    else signal.addEventListener('abort', stop)
  })
}
