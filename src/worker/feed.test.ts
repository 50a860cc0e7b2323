import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Log } from '../log/log'
import { Feed } from './feed'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const SAVED = { kind: 'saved' }

function grow(log, events) {
  for (let n = 0; n < events; n++)
    log.add({ type: 'inbox/wake', data: {}, seq: log.length, time: 0 })
}

test('each event is sent once, and a long log in slices of which only the last is drawn', () => {
  const [log, updates] = [new Log(), []]
  const feed = new Feed(log, async (update) => void updates.push(update))

  for (const events of [4500, 2, 0]) {
    grow(log, events)
    feed.send(SAVED)
  }

  expect(updates.flatMap(({ entries }) => entries)).toEqual(log.entries())
  expect(updates.map(({ isPartial }) => isPartial)).toEqual([true, true, false, false, false])
})

/** How long the page rests after each update, when they take this long to draw. */
async function restsAfter(drawTimes) {
  const rests = []
  const feed = new Feed(
    new Log(),
    () => new Promise((drawn) => setTimeout(drawn, drawTimes[rests.length])),
  )

  for (const ms of drawTimes) {
    const began = Date.now()
    const wake = () => rests.push(Date.now() - began - ms)

    feed.send(SAVED)
    feed.whenRested(wake)
    feed.whenRested(wake)
    await vi.runAllTimersAsync()
  }
  return rests
}

test('the page rests longer the slower it draws, but not after one slow update, and never past half a second', async () => {
  expect(await restsAfter([100, 4, 4, 100, 100])).toEqual([16, 100, 100, 100, 500])
})
