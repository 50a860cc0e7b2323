import { expect, test } from 'vitest'
import { readCases } from './case-file'
import { readYaml } from './yaml'

test('a number that is sent or compared stays as it is written', () => {
  const text = `
    agent: { model: { params: { temperature: 1.0, seed: 12345678901234567891 } } }
    cases: [{ zip: 01234, n: 7 }, { vars: { price: 129.00 }, turns: [007] }]
    assert: [{ type: contains, value: 129.50, threshold: 0.80 }]`

  expect(readYaml(text)).toEqual({
    agent: { model: { params: { temperature: 1, seed: 12345678901234567891n } } },
    cases: [
      { zip: '01234', n: 7 },
      { vars: { price: '129.00' }, turns: ['007'] },
    ],
    assert: [{ type: 'contains', value: '129.50', threshold: 0.8 }],
  })
})

test.each([
  ['name: a\nprompt: {{question}}', 'Line 2: a text that starts with {{ needs quotes'],
  ['a: 1\na: 2', 'Not valid YAML: Map keys must be unique at line 2'],
  ['a: !include b.yaml', 'Unresolved tag: !include'],
])('%j is refused with its cause', (text, cause) => {
  expect(() => readYaml(text)).toThrow(cause)
})

test('anchors that multiply are refused, and one that many cases share is not', () => {
  const level = (n) => `l${n + 1}: &l${n + 1} [${Array(10).fill(`*l${n}`)}]`
  const bomb = ['l0: &l0 x', ...Array.from({ length: 9 }, (_, n) => level(n))].join('\n')

  expect(() => readYaml(bomb)).toThrow('Excessive alias count')
  expect(readYaml(`- &a [1]\n${'- *a\n'.repeat(1000)}`)).toHaveLength(1001)
})

const CHECK = { type: 'contains', value: 'x' }

test('a YAML list is read as cases, after any comments', () => {
  const text = '# Mine\r\n\r\n- vars: { q: One }\r\n  assert: [{ type: contains, value: x }]\r\n'

  expect(readCases(text).cases).toEqual([{ vars: { q: 'One' }, assert: [CHECK] }])
})

test("promptfoo's tests get their defaults, and a case for each text of a list", () => {
  const { cases, notes } = readCases(`
prompts: [p.txt]
defaultTest: { vars: { tone: dry }, assert: [{ type: contains, value: x }] }
tests:
  - vars: { language: [fr, de], tone: warm }
  - description: Plain
    assert: [{ type: is-json }]
`)

  expect(cases).toEqual([
    { vars: { tone: 'warm', language: 'fr' }, assert: [CHECK] },
    { vars: { tone: 'warm', language: 'de' }, assert: [CHECK] },
    { vars: { tone: 'dry' }, description: 'Plain', assert: [CHECK, { type: 'is-json' }] },
  ])
  expect(notes).toEqual([expect.stringContaining('there are 3 cases')])
})

test.each([
  ['tests:\n  - file://more.csv', '"file://more.csv" is not read'],
  ['prompts: [a]\ntests: file://more.csv', '"file://more.csv" is not read'],
  ['tests: [{}]\nscenarios: []', 'scenarios: They cannot be run here'],
  [`- vars: {${[...'abcdefghijklmnop'].map((name) => `${name}: [x, y]`)}}`, 'over 50,000 cases'],
])('the tests %j are refused by name', (text, cause) => {
  expect(() => readCases(text)).toThrow(cause)
})

test('a table whose rows start with a dash stays a table', () => {
  expect(readCases('question\n- Is it: so?\n').cases).toEqual([{ question: '- Is it: so?' }])
})

test('any line end gives the same values', () => {
  for (const end of ['\n', '\r\n', '\r'])
    expect(readYaml(['a: |', '  One', '  Two', 'b: 2'].join(end))).toEqual({
      a: 'One\nTwo\n',
      b: 2,
    })
})
