import fc from 'fast-check'
import { expect, test } from 'vitest'
import { canonicalJson } from './json'
import { jsonDiff, rarestFirst, textsOf } from './json-diff'
import { readContainer } from './json-node'

const json = (value) => (typeof value === 'string' ? value : JSON.stringify(value))

function changes(before, after) {
  return jsonDiff(json(before), json(after)).map((change) =>
    change.kind === 'value'
      ? [change.path, change.name, ...Object.values(textsOf(change))]
      : [change.path, change.kind],
  )
}

const tool = (name, description = 'Does it') => ({
  type: 'function',
  function: { name, description },
})

test('a prompt is compared as text, with its own line breaks and quotes', () => {
  const body = (content) => ({ model: 'm', messages: [{ role: 'system', content }] })

  expect(changes(body('Say "euros".\nBe brief.'), body('Say "cents".\nBe brief.'))).toEqual([
    ['messages[0].content', 'system', 'Say "euros".\nBe brief.', 'Say "cents".\nBe brief.'],
  ])
})

test('tools are paired by name, wherever they stand', () => {
  expect(changes([tool('a'), tool('b')], [tool('b', 'Does more')])).toEqual([
    ['[0]', 'a', 'type: function\nfunction:\n  name: a\n  description: Does it', ''],
    ['[0].function.description', 'b', 'Does it', 'Does more'],
  ])
})

test('JSON inside a string is opened, and long numbers keep every digit', () => {
  const call = (id) => ({ arguments: `{"id":${id},"note":"x"}` })

  expect(changes(call('12345678901234567891'), call('12345678901234567892'))).toEqual([
    ['arguments.id', '', '12345678901234567891', '12345678901234567892'],
  ])
})

test.each([
  ['{"a":1,"b":2}', '{"b":2,"a":1}', [['', 'order']]],
  ['{"2":1,"1":2}', '{"1":2,"2":1}', [['', 'order']]],
  ['{"a":[1,2]}', '{"a":[1, 2]}', [['a', 'spelling']]],
  ['{"a":"é"}', '{"a":"\\u00e9"}', [['a', 'spelling']]],
  ['{}', '{}\n', [['', 'spelling']]],
  ['["a","b","c"]', '["b","c","a"]', [['[2]', 'moved']]],
  ['{"a":1}', '{"a":"1"}', [['a', '', '1', '"1"']]],
  [
    '{"a":1,"a":2}',
    '{"a":2}',
    [
      ['a', '', '2', ''],
      ['a', '', '1', '2'],
    ],
  ],
  ['{"__proto__":1}', '{}', [['__proto__', '', '1', '']]],
  [
    '{"a":1}',
    '{"a": 2}',
    [
      ['', 'spelling'],
      ['a', '', '1', '2'],
    ],
  ],
  ['{"a": 1}', '{"z": 0, "a": 1}', [['z', '', '', '0']]],
])('%s against %s', (before, after, expected) => {
  expect(changes(before, after)).toEqual(expected)
})

test('what is not JSON, or is nested too deep, is left to be compared as text', () => {
  expect(jsonDiff('{"a":', '{}')).toBeUndefined()
  expect(jsonDiff('['.repeat(5000) + ']'.repeat(5000), '[]')).toBeUndefined()
})

/** Few keys and values, so that two random texts have much in common. */
const space = fc.constantFrom('', '', '', ' ')
const listOf = (item, open, close) =>
  fc
    .tuple(fc.array(item, { maxLength: 3 }), space)
    .map(([items, gap]) => open + items.join(`,${gap}`) + close)

const { container } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('1', '1.0', '"1"', 'null', '""', '"a"', '"\\u0061"', '"a\\nb"', '"{}"'),
    tie('container'),
    tie('container').map((text) => JSON.stringify(text)),
  ),
  field: fc
    .tuple(fc.constantFrom('"name"', '"b"', '"1"', '"0"'), space, tie('value'))
    .map(([key, gap, value]) => `${key}:${gap}${value}`),
  container: fc.oneof(listOf(tie('value'), '[', ']'), listOf(tie('field'), '{', '}')),
}))

/** Every plain value, with the JSON in strings opened. */
function leavesOf(node) {
  if (!node) return []
  const entries = node.entries ?? (node.kind === 'string' && readContainer(node.text)?.entries)
  if (entries) return ['container', ...entries.flatMap((entry) => leavesOf(entry.node))]

  return [node.kind === 'string' ? `text ${node.text}` : node.source]
}

test('nothing that differs is hidden', () => {
  fc.assert(
    fc.property(container, container, (before, after) => {
      const all = jsonDiff(before, after)
      const values = all.filter(({ kind }) => kind === 'value')
      expect(all.length > 0).toBe(before !== after)

      for (const texts of values.map(textsOf)) expect(texts.before).not.toBe(texts.after)

      // What was there, and what the changes bring, is what is there now and what they took.
      const total = (text, side) =>
        [readContainer(text), ...values.map((change) => change[side])].flatMap(leavesOf).sort()
      expect(total(before, 'after')).toEqual(total(after, 'before'))
    }),
    { numRuns: 3000 },
  )
})

test('a value that is only written another way is said to be so, and no part counts as changed', () => {
  const plain = fc.dictionary(
    fc.string(),
    fc.oneof(fc.integer(), fc.dictionary(fc.string(), fc.string())),
  )

  fc.assert(
    fc.property(plain, fc.nat(2), (value, indent) => {
      const [before, after] = [JSON.stringify(value), canonicalJson(value, indent)]
      const kinds = jsonDiff(before, after).map(({ kind }) => kind)

      expect(kinds).not.toContain('value')
      expect(kinds.length > 0).toBe(before !== after)
    }),
  )
})

test('one changed field can be listed before the many items that were removed ahead of it', () => {
  const changes = jsonDiff('{"messages":[1,2,3],"model":"a"}', '{"messages":[],"model":"b"}')

  expect(rarestFirst(changes).map(({ path }) => path)).toEqual([
    'model',
    'messages[0]',
    'messages[1]',
    'messages[2]',
  ])
})
