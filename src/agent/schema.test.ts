import { expect, test } from 'vitest'
import { parseJson } from '../lib/json'
import { schemaMiss } from './schema'
import { patternsIn } from './schema-patterns'

const miss = (schema, value) => schemaMiss(parseJson(schema), parseJson(value))

test.each([
  ['{"type": "integer"}', '1234567890123456789', '"1"'],
  ['{"enum": [1234567890123456789]}', '1234567890123456789', '1234567890123456788'],
  ['{"const": 1234567890123456800}', '1234567890123456800', '1234567890123456801'],
  ['{"maximum": 9223372036854775807}', '9223372036854775807', '9223372036854775808'],
  ['{"minimum": -9223372036854775808}', '-9223372036854775808', '-9223372036854775809'],
  [
    '{"uniqueItems": true}',
    '[1234567890123456789, 1234567890123456790]',
    '[1234567890123456789, 1234567890123456789]',
  ],
])('%s holds to the last digit', (schema, good, bad) => {
  expect([miss(schema, good), miss(schema, bad)]).toEqual([undefined, expect.any(String)])
})

test('a miss names a large integer by its own digits', () => {
  expect(miss('{"maximum": 9223372036854775807}', '9223372036854775808')).toBe(
    'at #: 9223372036854775808 is greater than 9223372036854775807.',
  )
})

test.each([
  [String.raw`^\d{4}\-\d{2}$`, '2026-07', '2026/07'],
  [String.raw`^[\w-.]+\@[a\-c]\_\\$`, 'a-b.c@-_\\', 'a@b_\\'],
  [String.raw`^\p{L}+\:$`, 'Öl:', 'p{L}:'],
])('the pattern %s is checked', (pattern, good, bad) => {
  const keyed = { patternProperties: { [pattern]: {} }, additionalProperties: false }

  expect([schemaMiss({ pattern }, good), schemaMiss(keyed, { [good]: 1 })]).toEqual([
    undefined,
    undefined,
  ])
  expect(schemaMiss({ pattern }, bad)).toMatch('does not match')
  expect(schemaMiss(keyed, { [bad]: 1 })).toBeDefined()
  expect(RegExp(patternsIn({ pattern })[0], 'u').test(good)).toBe(true)
})

test.each([String.raw`\A(?P<year>\d+)\Z`, '(?i)^a++$'])(
  "another language's pattern, %s, is left to the tool",
  (pattern) => {
    const keyed = { patternProperties: { [pattern]: {} }, additionalProperties: false }

    expect([schemaMiss({ pattern }, 'a'), schemaMiss(keyed, { a: 1 })]).toEqual([
      undefined,
      undefined,
    ])
    expect(schemaMiss({ type: 'string', pattern }, 1)).toBeDefined()
  },
)
