import { once } from 'node:events'
import { beforeEach, expect, test } from 'vitest'
import { attempt, notify, useNotices } from './notices'

const texts = () => useNotices.getState().notices.map(({ text }) => text)
const undo = async () => {}

/** Resolves once `attempt` has seen how the work ended. */
function attempted(work) {
  attempt(work)
  return work.catch(() => {})
}

beforeEach(() => useNotices.setState({ notices: [] }))

test('no later notice takes an Undo away', () => {
  notify({ text: 'Deleted A', undo })
  notify({ text: 'Copied' })
  notify({ text: 'Deleted B', undo })
  notify({ text: 'Failed', tone: 'error' })

  expect(texts()).toEqual(['Deleted A', 'Deleted B', 'Failed'])
})

test('an error goes when later work succeeds, but not when earlier work does', async () => {
  const earlier = new AbortController()
  const ended = attempted(once(earlier.signal, 'abort'))

  await attempted(Promise.reject(new Error('Failed')))
  earlier.abort()
  await ended
  expect(texts()).toEqual(['Failed'])

  await attempted(Promise.resolve())
  expect(texts()).toEqual([])
})
