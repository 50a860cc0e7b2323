import { beforeEach, expect, test } from 'vitest'
import { useLocks } from '../testing/locks'
import { acquire, isLocked, withStorageLock } from './lock'

beforeEach(useLocks)

const patient = () => new AbortController().signal

test("a session's lock goes to the next tab only once it is released", async () => {
  const order = []
  const release = await acquire('a', patient())
  const second = acquire('a', patient()).finally(() => order.push('granted'))

  expect([await isLocked('a'), await isLocked('b')]).toEqual([true, false])
  order.push('released')
  release()
  await second
  expect(order).toEqual(['released', 'granted'])
})

test('a tab that gives up waiting gets nothing, and holds up no other', async () => {
  const release = await acquire('a', patient())
  const giveUp = new AbortController()
  const [second, third] = [acquire('a', giveUp.signal), acquire('a', patient())]
  giveUp.abort()

  expect(await second).toBeUndefined()
  release()
  expect(await third).toBeTypeOf('function')
})

test('work on all of storage takes turns, also after a failure', async () => {
  const order = []
  const work = (name) => async () => {
    order.push(`${name} begins`)
    await isLocked('a')
    order.push(`${name} ends`)
    throw new Error(name)
  }
  await Promise.allSettled([withStorageLock(work('import')), withStorageLock(work('purge'))])

  expect(order).toEqual(['import begins', 'import ends', 'purge begins', 'purge ends'])
})
