import { liveQuery } from 'dexie'
import { Log } from '../log/log'
import type { Database } from '../storage/database'
import { addPages, pagesOf } from '../storage/pages'
import { Feed, type Watcher } from './feed'

/** Shows a session that another tab runs, as that tab stores it. Resolves once it has been sent. */
export function follow(
  db: Database,
  id: string,
  watcher: Watcher,
  signal: AbortSignal,
): Promise<void> {
  const log = new Log()
  const feed = new Feed(log, watcher)
  let tail = 0

  return new Promise((resolve, reject) => {
    const following = liveQuery(() => pagesOf(db, id, tail).toArray()).subscribe((pages) => {
      try {
        if (!signal.aborted) {
          addPages(log, pages)
          tail = pages.at(-1)?.from ?? tail
          feed.send({ kind: 'elsewhere' })
        }
        resolve()
      } catch (error) {
        reject(error)
      }
    }, reject)

    const stop = (): void => {
      following.unsubscribe()
      resolve()
    }
    if (signal.aborted) stop()
    else signal.addEventListener('abort', stop)
  })
}
