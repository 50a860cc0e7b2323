import { liveQuery } from 'dexie'
import pLimit from 'p-limit'

/**
 * Calls `send` now and whenever what `query` reads has changed, in any tab, until `signal` aborts.
 * Changes that come during a call count as one. Resolves after the first call.
 */
export function followQuery(
  query: () => Promise<unknown>,
  send: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const inOrder = pLimit(1)

  return new Promise((resolve, reject) => {
    const following = liveQuery(query).subscribe(() => {
      if (inOrder.pendingCount === 0) inOrder(send).then(resolve, reject)
    }, reject)

    const stop = (): void => {
      following.unsubscribe()
      resolve()
    }
    if (signal.aborted) stop()
    else signal.addEventListener('abort', stop)
  })
}
