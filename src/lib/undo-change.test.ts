import { expect, test } from 'vitest'
import { undoChange } from './undo-change'

const named = (names) => [...names].map((name) => ({ name }))

test.each([
  ['a removed item goes back to its place', 'abc', 'ac', 'acd', 'abcd'],
  ['a later removal stays', 'abc', 'ac', 'c', 'bc'],
  ['a later order stays', 'abc', 'ac', 'ca', 'cab'],
  ['several items keep their order', 'abcd', 'c', 'ce', 'abcde'],
  ['an added item goes', 'a', 'ab', 'abc', 'ac'],
])('%s', (_, before, after, now, expected) => {
  expect(undoChange(named(before), named(after), named(now))).toEqual(named(expected))
})

test('a field that was changed again keeps its later value, and the others go back', () => {
  const [before, after, now] = [
    { a: 1, b: 1, c: 1, tools: [{ name: 't' }] },
    { a: 2, b: 2, tools: [{ name: 't', cases: ['x'] }] },
    { a: 2, b: 3, d: 3, tools: [{ name: 't', cases: ['y', 'x'], ask: true }] },
  ]

  expect(undoChange(before, after, now)).toEqual({
    ...{ a: 1, b: 3, c: 1, d: 3 },
    tools: [{ name: 't', cases: ['y'], ask: true }],
  })
})

test('an undo that would overwrite something, or do nothing, says so', () => {
  const newer = [{ name: 'a', ask: true }]

  expect(() => undoChange(named('a'), [], newer)).toThrow('the name a is in use again')
  expect(() => undoChange({ a: 1 }, { a: 2 }, { a: 3 })).toThrow('it has changed again')
})
