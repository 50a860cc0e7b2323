import { expect, test } from 'vitest'
import { descriptionOf, scriptOf, tagsOf, toLongCase } from './case'

test('a row in the long form keeps its values, and has its assertions as a list', () => {
  expect(toLongCase({ city: 'Graz', tags: 'a', __expected: 'contains: Graz' })).toEqual({
    vars: { city: 'Graz', tags: 'a' },
    assert: [{ type: 'contains', value: 'Graz' }],
  })
})

test('a long case loses nothing by being read, not even a field that is refused', () => {
  const written = { vars: {}, turns: ['Hi'], tags: ['a'], description: 'b', metadata: 1, other: 2 }

  expect(toLongCase(written)).toEqual(written)
})

test("a row's columns are never taken for fields of the long form", () => {
  const row = { user: 'Ada', turns: 3, tags: 'a', description: 'b' }

  expect([scriptOf(row), tagsOf(row), descriptionOf(row)]).toEqual([{}, [], undefined])
})

test('a single tag is a list of one, and a turn that is a number is a text', () => {
  const written = { vars: {}, tags: 'late', turns: [42] }

  expect([tagsOf(written), scriptOf(written)]).toEqual([['late'], { turns: ['42'] }])
})
