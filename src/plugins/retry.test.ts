import { expect, test } from 'vitest'
import { configure } from '../formats/agent-file'
import { calls, error, rig, tool } from '../testing/rig'

test.each(['server', 'timeout', 'dropped'])('E3: %s is retried five times', async (kind) => {
  const r = rig({ main: () => error(kind) })
  await r.send()

  expect([r.requests.length, r.ends()]).toEqual([6, ['error']])
  expect(r.data('request/retry').map(({ delayMs }) => delayMs)).toEqual(r.waits)
  r.waits.forEach((wait, n) => {
    expect(wait / (500 * 2 ** n)).toBeGreaterThanOrEqual(0.75)
    expect(wait / (500 * 2 ** n)).toBeLessThan(1.25)
  })
})

test.each(['key', 'bad-request', 'bad-reply', 'quota', 'network'])(
  'E3: %s is not retried',
  async (kind) => {
    const r = rig({ main: () => error(kind) })
    await r.send()

    expect(r.requests).toHaveLength(1)
  },
)

test('E3: a rate limit that names no wait is retried for over a minute, and soon at first', async () => {
  const r = rig({ main: () => error('rate-limit') })
  await r.send()

  expect(r.requests).toHaveLength(6)
  expect(r.waits[0]).toBeLessThan(1000)
  expect(r.waits.reduce((sum, wait) => sum + wait)).toBeGreaterThan(75_000)
})

test('D6: a log with no rateLimitGrowth keeps the waits that it was made with', async () => {
  const r = rig({ main: () => error('rate-limit') })
  r.agent.input(configure({ retry: { maxRetries: 5, firstDelayMs: 500, maxDelayMs: 120_000 } }))
  await r.send()

  expect(r.waits.at(-1)).toBeLessThan(10_000)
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
