import { expect, test } from 'vitest'
import { BLANK_FORM } from '../../../experiments/workbench/assertion-form'
import { rowsFor, savedIn } from './rows'

const [A, B] = [
  { type: 'cost', threshold: '$1' },
  { type: 'trajectory:tool-used', value: '["a"]' },
]
const DRAFT = { id: 9, form: { ...BLANK_FORM, type: 'regex', text: '(' } }

test('rows that were not edited hold their assertions as written', () => {
  expect(savedIn(rowsFor([A, B], []))).toEqual([A, B])
})

test('a half-filled row outlives any change to the list, and is never saved', () => {
  const typed = [DRAFT, ...rowsFor([A], [])]

  for (const list of [[A], [B], [], [A, B]]) {
    const rows = rowsFor(list, typed)

    expect([savedIn(rows), rows.includes(DRAFT)]).toEqual([list, true])
    expect(new Set(rows.map(({ id }) => id)).size).toBe(list.length + 1)
  }
})
