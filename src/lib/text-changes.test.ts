import fc from 'fast-check'
import { expect, test } from 'vitest'
import { textChanges } from './text-changes'

const texts = fc.string({ unit: fc.constantFrom('a', 'to', ' ', '.', '\n', '\r', '\r\n', '😀') })
const SEEDED = { seed: 1, numRuns: 300 }

test('putting back what each change removed gives the earlier text', () => {
  fc.assert(
    fc.property(texts, texts, (before, after) => {
      const undone = textChanges(before, after).reduceRight(
        (text, { from, to, removed }) => text.slice(0, from) + removed + text.slice(to),
        after,
      )
      expect(undone).toBe(before)
    }),
    SEEDED,
  )
})

test('a word that is changed all through a long text is marked alone each time', () => {
  const before = Array.from({ length: 2000 }, (_, rule) => `Rule ${rule} is in euros.`).join(' ')
  const after = before.replaceAll('euros', 'cents')
  const changes = textChanges(before, after)

  expect(changes.map(({ from, to, removed }) => removed + after.slice(from, to))).toEqual(
    Array(2000).fill('euroscents'),
  )
})

test('a long text with no sentences has only its changed words marked', () => {
  const middle = Array.from({ length: 30_000 }, (_, word) => `w${word}`).join(' ')
  const changes = textChanges(`a ${middle} b`, `x ${middle} y`)

  expect(changes.map(({ removed }) => removed)).toEqual(['a', 'b'])
})
