/** Two tabs writing one session or experiment would corrupt it, so only the tab that has its lock does. */
const lockName = (id: string): string => `stepwell:${id}`

/** A tab holds this lock while it waits to take something over, so that tabs ahead of it in the queue give way. */
const demandOf = (id: string): string => `${id}:demand`

/** The owner may only just have got the lock, or may not be able to let go yet. */
const ASK_EVERY_MS = 1000

export type Release = () => void

/** Waits for a lock until `signal` aborts. */
export function acquire(id: string, signal: AbortSignal): Promise<Release | undefined> {
  return new Promise((granted) => {
    navigator.locks
      .request(lockName(id), { signal }, () => new Promise<void>((release) => granted(release)))
      .catch(() => granted(undefined))
  })
}

/** As `acquire`, but lets a tab that demands the lock go first. */
export async function acquireInTurn(id: string, signal: AbortSignal): Promise<Release | undefined> {
  const release = await acquire(id, signal)
  if (!release || !(await isLocked(demandOf(id)))) return release
  release()

  const endDemand = await acquire(demandOf(id), signal)
  endDemand?.()
  return acquireInTurn(id, signal)
}

/** As `acquire`, but goes ahead of the tabs that wait their turn, and calls `ask` until the owner lets go. */
export async function demand(
  id: string,
  signal: AbortSignal,
  ask: () => void,
): Promise<Release | undefined> {
  const endDemand = await acquire(demandOf(id), signal)
  if (!endDemand) return undefined

  const acquiring = acquire(id, signal)
  const asking = setInterval(ask, ASK_EVERY_MS)
  ask()

  return acquiring.finally(() => {
    clearInterval(asking)
    endDemand()
  })
}

export async function isLocked(id: string): Promise<boolean> {
  return (await lockedAmong([id])).length > 0
}

export async function lockedAmong(ids: readonly string[]): Promise<string[]> {
  const { held = [] } = await navigator.locks.query()
  const names = new Set(held.map(({ name }) => name))
  return ids.filter((id) => names.has(lockName(id)))
}

export async function holdForLife(): Promise<string> {
  const id = crypto.randomUUID()
  await acquire(id, new AbortController().signal)
  return lockName(id)
}

/** Imports, backups and purges take turns, in all tabs, since a purge erases what the other two may be using. */
export function withStorageLock<T>(work: () => Promise<T>): Promise<T> {
  return navigator.locks.request('stepwell.storage', work)
}
