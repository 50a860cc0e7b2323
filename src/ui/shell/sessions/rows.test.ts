import { expect, test } from 'vitest'
import { rowsOf, sortRows } from './rows'

const records = ['Free', 'Unknown', 'Dear', 'Unread'].map((name) => ({ id: name, name }))
const catalog = {
  summaries: new Map([
    ['Free', { outcome: 'open', cost: { known: 0, isWhole: true } }],
    ['Unknown', { outcome: 'open', cost: { known: 0, isWhole: false } }],
    ['Dear', { outcome: 'completed', cost: { known: 2, isWhole: true } }],
  ]),
  owned: new Set(['Free', 'Dear']),
  query: 'un',
  hits: new Map([['Dear', { match: 'un' }]]),
}
const namesIn = (rows) => rows.map(({ record }) => record.name)

test('an unknown cost is not sorted as zero, but comes last either way', () => {
  const rows = rowsOf(records, catalog, '')

  expect(namesIn(sortRows(rows, 'cost'))).toEqual(['Free', 'Dear', 'Unknown', 'Unread'])
  expect(namesIn(sortRows(rows, '-cost'))).toEqual(['Dear', 'Free', 'Unknown', 'Unread'])
  expect(sortRows(rows, 'constructor')).toBe(rows)
})

test('an open turn is running only while something has its session', () => {
  const outcomes = rowsOf(records, catalog, '').map(({ outcome }) => outcome)
  expect(outcomes).toEqual(['Running', 'Unfinished', 'Completed', undefined])
})

test('a row is found by its name or its hit, and never by the hit of another query', () => {
  expect(namesIn(rowsOf(records, catalog, 'un'))).toEqual(['Unknown', 'Dear', 'Unread'])
  expect(namesIn(rowsOf(records, catalog, 'UNR'))).toEqual(['Unread'])
})
