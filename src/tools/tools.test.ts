import { expect, test } from 'vitest'
import { calls, rig } from '../testing/rig'

async function results(tools, ...list) {
  const r = rig({ file: { tools, files: { 'a.txt': 'A' } }, main: [calls(...list)] })
  await r.send()
  return r.results()
}

const builtIn = (...names) => names.map((name) => ({ kind: 'builtin', name }))

test.each([
  ['3*118+140-(3*86+175)', '61'],
  ['10 - 4 - 3', '3'],
  ['-2^2', '-4'],
  ['2**3^2', '512'],
  ['2^-1 * 4', '2'],
  ['0.1 + .2', '0.3'],
  ['9007199254740991 - 1', '9007199254740990'],
  ['MAX(1, sqrt(16), 2e0) % 3', '1'],
  ['1/0', '1/0 has no finite value.'],
  ['1,000 + 1', 'Unexpected "," in the expression.'],
  ['round(1.25, 1)', 'Unexpected "," in the expression.'],
  ['(1 +', 'The expression ends too early.'],
  ['constructor', 'Unexpected "constructor" in the expression.'],
])('the calculator gives %s as %s', async (expression, result) => {
  expect(await results(builtIn('calculate'), ['calculate', { expression }])).toEqual([result])
})

test('a written file can be listed and read back, and a missing one is named', async () => {
  expect(
    await results(
      builtIn('list_files', 'read_file', 'write_file'),
      ['write_file', { path: './__proto__', content: 'B' }],
      ['list_files', ''],
      ['read_file', { path: '/__proto__' }],
      ['read_file', { path: 'c.txt' }],
    ),
  ).toEqual([
    'Wrote 1 characters to __proto__.',
    '__proto__\na.txt',
    'B',
    'There is no file "c.txt".',
  ])
})

test('a mock gives its result, as JSON if it is not text, and only listed tools exist', async () => {
  const tools = [
    { kind: 'mock', name: 'text', result: 'sunny' },
    { kind: 'mock', name: 'json', result: { c: 21 } },
  ]
  expect(await results(tools, ['text'], ['json'], ['read_file'])).toEqual([
    'sunny',
    '{"c":21}',
    'There is no tool named "read_file". Tools: text, json.',
  ])
})
