import { expect, test } from 'vitest'
import { firstShown } from './parts'

const parts = Array.from({ length: 1000 }, (_, place) => ({ group: place < 2 ? 'prompt' : 'tool' }))

test('a long request lists its prompt and its latest messages', () => {
  expect(firstShown(parts, 998)).toEqual({ prompt: 2, start: 992, end: 1000 })
  expect(firstShown(parts.slice(0, 3))).toEqual({ prompt: 2, start: 2, end: 3 })
})

test('a request that breaks caching early lists a few parts from there, and not all the rest', () => {
  expect(firstShown(parts, 40)).toEqual({ prompt: 2, start: 40, end: 60 })
  expect(firstShown(parts, 0)).toEqual({ prompt: 2, start: 2, end: 22 })
})
