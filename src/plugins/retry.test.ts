import { expect, test } from 'vitest'
import { calls, error, rig, tool } from '../testing/rig'

test.each(['rate-limit', 'server', 'timeout', 'dropped'])(
  'E3: %s is retried five times',
  async (kind) => {
    const r = rig({ main: () => error(kind) })
    await r.send()

    expect([r.requests.length, r.ends()]).toEqual([6, ['error']])
    expect(r.data('request/retry').map(({ delayMs }) => delayMs)).toEqual(r.waits)
    r.waits.forEach((wait, n) => {
      expect(wait / (500 * 2 ** n)).toBeGreaterThanOrEqual(0.75)
      expect(wait / (500 * 2 ** n)).toBeLessThan(1.25)
    })
  },
)

test.each(['key', 'bad-request', 'quota', 'network'])('E3: %s is not retried', async (kind) => {
  const r = rig({ main: () => error(kind) })
  await r.send()

  expect(r.requests).toHaveLength(1)
})

test('E3: a lost connection is retried once the server has answered in this turn', async () => {
  const r = rig({ main: [calls(['t']), error('network')], tools: [tool('t')] })
  await r.send()

  expect(r.ends()).toEqual(['completed'])
})

test("E3: the provider's delay is honoured, unless it is too long to wait for", async () => {
  const r = rig({
    main: [7000, 3_600_000].map((retryAfterMs) => error('rate-limit', { retryAfterMs })),
  })
  await r.send()

  expect([r.waits, r.ends()]).toEqual([[7000], ['error']])
})

test('E3: an empty reply is retried once', async () => {
  const r = rig({ main: () => '' })
  await r.send()

  expect([r.requests.length, r.ends()]).toEqual([2, ['completed']])
})
