import { expect, test } from 'vitest'
import { mergeChanges } from './merge-changes'

test('a change keeps the fields that changed meanwhile, and those that were removed stay removed', () => {
  const seen = { limits: { a: 1, b: 1, c: 1, d: 1 }, list: [1] }
  const current = { limits: { a: 2, b: 1, d: 1, e: 2 }, list: [2] }
  const changes = { limits: { a: 1, b: 3, c: 1 }, list: [3] }

  expect(mergeChanges(seen, changes, current)).toStrictEqual({
    limits: { a: 2, b: 3, e: 2 },
    list: [3],
  })
})

test('two quick changes inside one nested object are both kept', () => {
  const withParams = (params) => ({ model: { params } })

  expect(mergeChanges(withParams({}), withParams({ b: 2 }), withParams({ a: 1 }))).toEqual(
    withParams({ a: 1, b: 2 }),
  )
})
