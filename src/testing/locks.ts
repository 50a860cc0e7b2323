import { onTestFinished, vi } from 'vitest'
import { unlessAborted } from '../lib/abort'

/** Gives this test the part of Web Locks that the worker uses: exclusive locks, first come first served. */
export function useLocks() {
  const [held, queues] = [new Set(), new Map()]

  async function request(name, ...args) {
    const [work, { signal } = {}] = args.toReversed()
    const before = queues.get(name)
    let leave
    const left = new Promise((resolve) => {
      leave = resolve
    })
    queues.set(name, Promise.all([before, left]))

    try {
      await unlessAborted(before, signal ?? new AbortController().signal)
      held.add(name)
      return await Promise.resolve(work()).finally(() => held.delete(name))
    } finally {
      leave()
    }
  }

  const query = async () => ({ held: Array.from(held, (name) => ({ name })) })
  vi.stubGlobal('navigator', { locks: { request, query } })
  onTestFinished(() => vi.unstubAllGlobals())
}
