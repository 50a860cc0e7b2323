/** Two tabs writing one log would corrupt it, so a session is run by the tab that has its lock. */
const lockName = (id: string): string => `stepwell:${id}`

/** Waits for a session's lock until `signal` aborts. Gives the function that releases it. */
export function acquire(id: string, signal: AbortSignal): Promise<(() => void) | undefined> {
  return new Promise((granted) => {
    navigator.locks
      .request(lockName(id), { signal }, () => new Promise<void>((release) => granted(release)))
      .catch(() => granted(undefined))
  })
}

export async function isLocked(id: string): Promise<boolean> {
  const { held = [] } = await navigator.locks.query()
  return held.some(({ name }) => name === lockName(id))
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
