import type { Database } from '../storage/database'
import { purgeDeleted } from '../storage/purge'
import { withStorageLock } from './lock'

/** Longer than the page offers to undo a deletion. */
export const PURGE_AFTER_MS = 60_000

/** Frees the storage of what can no longer be brought back, and of any import that did not finish. */
export function purge(db: Database): Promise<void> {
  return withStorageLock(() => purgeDeleted(db, Date.now() - PURGE_AFTER_MS))
}
