import { expect, test } from 'vitest'
import { toCheck } from '../grading/checks'
import { assertionOf, BLANK_FORM, BLANK_TOOL, formOf } from './assertion-form'
import { problemsIn } from './assertion-problems'
import { describeAssertion } from './assertion-wording'

const [USED, ARGS, STEPS] = ['tool-used', 'tool-args-match', 'step-count'].map(
  (name) => `trajectory:${name}`,
)
const TOOLS = [{ name: 'pay', parameters: { properties: { id: { type: 'string' } } } }]
const VALUES = new Map(Object.entries({ x: '3', tool: 'pay', range: '{"max":2}' }))

const WRITTEN = [
  [{ type: 'contains', value: 7 }, 'The answer contains “7”'],
  [{ type: 'not-icontains', value: 'a\nb' }, 'The answer does not contain “a b”, in any case'],
  [{ type: 'equals', value: { a: [1] } }, 'The answer is “{"a":[1]}”'],
  [{ type: 'regex', value: '/a{{x}}/i' }, 'The answer matches /a{{x}}/i'],
  [{ type: 'is-json' }, 'The answer is JSON'],
  [{ type: 'is-json', value: '{"type":"array"}' }, 'The answer is JSON that fits a schema'],
  [{ type: 'llm-rubric', value: 'Kind', threshold: 0.8 }, 'A judge finds: Kind (least score 0.8)'],
  [{ type: 'javascript', value: '1', threshold: '{{x}}' }, 'A script holds: 1 (least score {{x}})'],
  [{ type: 'cost', threshold: 0.01 }, 'Costs at most $0.01'],
  [{ type: 'not-latency', value: '1500' }, 'Takes more than 1.5 s'],
  [{ type: USED, value: '{{tool}}' }, 'Calls {{tool}}'],
  [{ type: `not-${USED}`, value: ['pay', { pattern: 'x*' }] }, 'Does not call pay or x*'],
  [{ type: USED, value: '{"name":"pay","max":2}' }, 'Calls pay 1 to 2 times'],
  [
    { type: ARGS, value: { name: 'pay', args: { a: 1, b: '1', c: 'x', d: null, e: '' } } },
    'Calls pay with a = 1, b = "1", c = x, d = null, e = ""',
  ],
  [
    { type: ARGS, value: { name: 'pay', args: {}, mode: 'exact' } },
    'Calls pay with exactly no arguments',
  ],
  [{ type: STEPS, value: { min: 2, max: '{{x}}' } }, 'Takes 2 to {{x}} steps'],
  [{ type: STEPS, value: { type: 'tool', max: 1 } }, 'Calls any tool at most 1 time'],
  [{ type: STEPS, value: '{{range}}' }, 'The number of steps is {{range}}'],
]

test.each(WRITTEN)('%j is worded, and means the same after its form', (assertion, words) => {
  const form = formOf(assertion)

  expect(describeAssertion(assertion)).toBe(words)
  expect(problemsIn(form, TOOLS)).toEqual([])
  expect(toCheck(assertionOf(form, TOOLS), VALUES)).toEqual(toCheck(assertion, VALUES))
})

test('a value of any shape opens in the form of any type', () => {
  const values = [undefined, null, 0, '', '{', [], [null], {}, { args: 1, name: {} }]

  for (const [{ type }] of WRITTEN)
    for (const value of values) {
      expect(describeAssertion({ type, value })).not.toMatch(/undefined|NaN/)
      expect(() => problemsIn(formOf({ type, value }), TOOLS)).not.toThrow()
    }
})

test('an argument is a number, unless the tool takes a text there', () => {
  const args = ['id', 'amount'].map((name) => ({ name, value: '7' }))
  const form = { ...BLANK_FORM, type: ARGS, tools: [{ ...BLANK_TOOL, name: 'pay' }], args }

  expect(assertionOf(form, TOOLS).value).toEqual({ name: 'pay', args: { id: '7', amount: 7 } })
})

test.each([
  [{ type: 'contains' }, 'text', undefined],
  [{ type: 'regex', value: '(' }, 'text', /Unterminated group/],
  [{ type: 'cost', value: 'much' }, 'text', /Expected a number/],
  [{ type: 'is-json', value: '{"type":' }, 'text', /./],
  [{ type: 'llm-rubric', value: 'Kind', threshold: 8 }, 'threshold', /from 0 to 1/],
  [{ type: USED, value: ['pay', 'pya'] }, 'tool 1', /No column has a tool "pya"/],
  [{ type: USED, value: { name: 'pay', max: 0 } }, 'range 0', /at least 1 and at most 0/],
  [{ type: STEPS, value: {} }, 'range 0', undefined],
])('%j has its problem at its field', (assertion, field, message) => {
  expect(problemsIn(formOf(assertion), TOOLS)).toEqual([
    { field, message: message && expect.stringMatching(message) },
  ])
})
