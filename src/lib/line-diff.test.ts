import fc from 'fast-check'
import { expect, test } from 'vitest'
import { diffRows, lineDiff } from './line-diff'

const SIGNS = { same: ' ', removed: '-', added: '+' }
const rowsOf = (before, after, isWhole = false) => [...diffRows(lineDiff(before, after), isWhole)]
const written = ({ kind, text }) => (kind === 'same' || !text ? text : `[${text}]`)

function shown(before, after) {
  return rowsOf(before, after).map((row) =>
    row.kind === 'gap' ? row.lines : SIGNS[row.kind] + row.words.map(written).join(''),
  )
}

const numbered = (length, word) => Array.from({ length }, (_, place) => `${word}${place}`)

test('two changed words in a paragraph of 3,000 show as those words and their neighbours', () => {
  const paragraph = numbered(3000, 'w').join(' ')

  expect(shown(paragraph, paragraph.replace('w1500 w1501', 'in cents'))).toEqual([
    expect.stringMatching(/^-… .{60,80}\[w1500 w1501\].{60,80} …$/),
    expect.stringMatching(/^\+… .{60,80}\[in cents\].{60,80} …$/),
  ])
})

test('where words were only added, the old line is cut to the same place', () => {
  const paragraph = numbered(3000, 'w').join(' ')
  const [removed] = shown(paragraph, paragraph.replace('w1500', 'w1500 never'))

  expect(removed).toMatch(/^-… .{60,80}w1501.{60,80} …$/)
})

test('lines far from a change are counted, and unlike lines have no marks', () => {
  const lines = numbered(20, 'line').join('\n')

  expect(shown(lines, lines.replace('line10', 'other'))).toEqual([
    ...[7, ' line7', ' line8', ' line9', '-line10', '+other'],
    ...[' line11', ' line12', ' line13', 6],
  ])
})

test('a new text has only added lines', () => {
  expect(shown('', 'a\nb\n')).toEqual(['+a', '+b'])
})

test('thousands of scattered changes are each found', () => {
  const lines = numbered(20_000, 'line ')
  const changed = lines.map((line, place) => (place % 4 === 0 ? `${line}!` : line))
  const rows = rowsOf(lines.join('\n'), changed.join('\n'))

  expect(rows.filter(({ kind }) => kind === 'added')).toHaveLength(5000)
})

test('texts too unlike to be lined up are still shown whole', () => {
  const lines = numbered(20_000, 'line ')
  expect(rowsOf(lines.join('\n'), lines.toReversed().join('\n'))).toHaveLength(40_000)
})

test('the rows hold both texts, and texts that differ have a changed row', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'bc', ' ', '\n', '\r', '.', '語', '😀') })

  fc.assert(
    fc.property(text, text, (before, after) => {
      const rows = rowsOf(before, after, true)
      const without = (other) =>
        rows
          .filter(({ kind }) => kind !== other)
          .map(({ words }) => words.map((word) => word.text).join(''))
          .join('\n')

      expect([without('added'), `${without('added')}\n`]).toContain(before)
      expect([without('removed'), `${without('removed')}\n`]).toContain(after)
      expect(rows.some(({ kind }) => kind !== 'same')).toBe(before !== after)
    }),
    { numRuns: 1000 },
  )
})
