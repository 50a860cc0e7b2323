import { expect, test } from 'vitest'
import { formatCalls } from '../../trace/call-text'
import { indentJson } from './format'

test('calls of one tool in a row are counted', () => {
  expect([[], ['a'], ['a', 'a', 'b', 'a']].map(formatCalls)).toEqual([
    'No tool',
    'a',
    'a ×2 → b → a',
  ])
})

test('JSON is indented only if it then says the same', () => {
  expect(indentJson('{"a": [1]}')).toBe('{\n  "a": [\n    1\n  ]\n}')

  for (const text of ['{"share":0.12345678901234567890}', '{"a":1,"a":2}', 'not JSON'])
    expect(indentJson(text)).toBe(text)
})
