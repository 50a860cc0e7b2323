/** Settles with `work`, or rejects as soon as `signal` aborts, whether or not the work heeds it. */
export function unlessAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()

    signal.addEventListener('abort', abort)
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort))
  })
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, ms)
  })

  await unlessAborted(elapsed, signal).finally(() => clearTimeout(timer))
}
