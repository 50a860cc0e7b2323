import { expect, test } from 'vitest'
import { nearChanges, wordDiff, wordDiffText } from './word-diff'

test('only the words that changed are marked', () => {
  expect(wordDiffText('Prices are in euros.\nBe brief.', 'Prices are in cents.\nBe brief.')).toBe(
    'Prices are in [-euros-]{+cents+}.\nBe brief.',
  )
})

test('changed words that stand side by side are one change', () => {
  expect(wordDiffText('Pay in whole euros now', 'Pay in exact cents now')).toBe(
    'Pay in [-whole euros-]{+exact cents+} now',
  )
})

test('texts with too little in common are given whole', () => {
  const long = 'word '.repeat(1000)
  expect(wordDiffText('', long)).toBe(`{+${long}+}`)
})

test('a long text is cut down to the words near its changes', () => {
  const far = 'far away '.repeat(100)
  const changes = nearChanges(
    wordDiff(`${far}Pay euros now. ${far}`, `${far}Pay cents now. ${far}`),
  )

  expect(changes.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^… .{60,80}$/),
    'euros',
    'cents',
    expect.stringMatching(/^ now\. .{60,80} …$/),
  ])
})

test('in very long texts, near changes are marked by word, and far ones are one change', () => {
  const long = 'The same words. '.repeat(20_000)
  const changed = (before, after) =>
    wordDiff(before, after).flatMap(({ kind, text }) => (kind === 'same' ? [] : text))

  expect(changed(`${long}in euros, all 😀 ${long}`, `${long}in cents, all 😁 ${long}`)).toEqual([
    'euros',
    'cents',
    '😀',
    '😁',
  ])
  expect(changed(`a ${long}b`, `c ${long}d`)).toEqual([`a ${long}b`, `c ${long}d`])
  expect(changed(long, `${long}More`)).toEqual(['More'])
})
