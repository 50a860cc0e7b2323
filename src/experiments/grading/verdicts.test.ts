import { expect, test } from 'vitest'
import { answer, bench, echo } from '../../testing/experiment'
import { callTool } from '../../testing/server'

/** The statuses of a run under an assertion, and under its negation. */
async function verdicts(assertion, { handle = echo, ...file } = {}) {
  const b = await bench(handle)
  const statuses = []

  for (const type of [assertion.type, `not-${assertion.type}`]) {
    const { results } = await b.run({
      prompt: '{{q}}',
      cases: [{ q: 'It is Paris.', n: 12, 'Expected Answer': 'Paris', 'Price, net': 'is' }],
      assert: [{ ...assertion, type }],
      ...file,
    })
    statuses.push(results[0].status)
  }
  return statuses
}

const HOLDS = ['pass', 'fail']
const FAILS = ['fail', 'pass']
const NEITHER = ['fail', 'fail']

test.each([
  ['output.length / 100', 0.5, FAILS],
  ['output.length / 100', 0.12, HOLDS],
  ['0', 0, HOLDS],
  ['-1', undefined, FAILS],
  ['0 / 0', undefined, FAILS],
  ['false', 0, FAILS],
  ['({ pass: false })', undefined, FAILS],
  ['{ pass: true, score: 0, reason: "" }', 0.5, HOLDS],
  ['Promise.resolve(false)', undefined, FAILS],
  ['output.length === context.vars.n && context.prompt === output;', undefined, HOLDS],
  ['vars.n === "12"', undefined, HOLDS],
  ['const end = output.at(-1); end === ";"', undefined, FAILS],
  ['const result = output.length\nreturn result === 12', undefined, HOLDS],
  ['try { JSON.parse(output) } catch (error) { return !error }\nreturn true', undefined, FAILS],
  ['output.length > 1 &&\n  step === 1', undefined, HOLDS],
  ['({ pass: stop === "nowhere" })', undefined, FAILS],
  ['args.a.b', undefined, FAILS],
  ['JSON.parse(output).ok', undefined, NEITHER],
  ['output.match(/x/)[1] === "y"', undefined, NEITHER],
  ['stop.nothing()', undefined, NEITHER],
  ['"false"', undefined, NEITHER],
  ['output.match(/Paris/)', undefined, NEITHER],
  ['output.includes', undefined, NEITHER],
])('javascript %j with the threshold %s gives %j', async (value, threshold, expected) => {
  expect(await verdicts({ type: 'javascript', value, threshold })).toEqual(expected)
})

test("a failure has the reason that the script's result gives", async () => {
  const value = '({ pass: false, score: 0, reason: "no wren" })'
  const { results } = await (await bench(echo)).run({ assert: [{ type: 'javascript', value }] })

  expect(results[0].reason).toMatch(/it says: no wren$/)
})

test.each([
  [{ pass: true, score: 0.7 }, 0.8, FAILS],
  [{ pass: true, score: '0.8' }, 0.8, HOLDS],
  [{ pass: false, score: 0.9 }, 0.8, FAILS],
  [{ pass: 'yes' }, 0.8, HOLDS],
  [{ score: 0.9 }, 0.8, HOLDS],
  [{ pass: true, score: 0 }, undefined, HOLDS],
  [{ score: 0.9 }, undefined, ['error', 'error']],
])('a judge that says %j under the threshold %s gives %j', async (said, threshold, expected) => {
  const handle = (response, { messages }) =>
    answer(
      response,
      messages.at(-1).content.includes('"rubric": "A city"') ? JSON.stringify(said) : '',
    )

  expect(
    await verdicts({ type: 'llm-rubric', value: 'A city', threshold }, { handle: judging(handle) }),
  ).toEqual(expected)
})

test.each([
  ['{"reason": "One.\nTwo.", "pass": true}', HOLDS],
  ['{\n  "reason": "See http://a.test", // a 5" nail }\n  /* so */ "pass": false,\n}', FAILS],
  ["```json\n{'pass': true, 'reason': 'Fine'}\n```", HOLDS],
  ['{"reason": "one sentence", "pass": true or false}', ['error', 'error']],
])('a judge that writes %j gives %j', async (said, expected) => {
  const handle = judging((response) => answer(response, said))

  expect(await verdicts({ type: 'llm-rubric', value: 'A city' }, { handle })).toEqual(expected)
})

function judging(handle) {
  return (response, body) => (body.messages.length > 1 ? handle : echo)(response, body)
}

test.each([
  [{ type: 'contains', value: '{{Expected Answer}}' }, HOLDS],
  [{ type: 'contains', value: '{{ expected answer }}' }, HOLDS],
  [{ type: 'contains', value: '{{Price, net}}' }, HOLDS],
  [{ type: 'contains', value: 'Rome', threshold: 'Paris' }, FAILS],
  [{ type: 'regex', value: '/Paris/' }, HOLDS],
  [{ type: 'regex', value: '/paris/' }, FAILS],
  [{ type: 'regex', value: '/{{Expected Answer}}\\.$/' }, HOLDS],
])('%j gives %j', async (assertion, expected) => {
  expect(await verdicts(assertion)).toEqual(expected)
})

test.each([
  [{ type: 'equals', value: '{ "id": 1, "to": "{{to}}" }' }, HOLDS],
  [{ type: 'equals', value: '{"id": {{id}}, "to": "\\"A\\""}' }, HOLDS],
  [{ type: 'equals', value: '{ "id": 1 }' }, FAILS],
  [{ type: 'is-json', value: '{ "required": ["id"] }' }, HOLDS],
  [{ type: 'is-json', value: '{ "required": ["from"] }' }, FAILS],
])('JSON that is given as text, as in %j, gives %j', async (assertion, expected) => {
  const cases = [{ q: '{"to":"\\"A\\"","id":1}', to: '"A"', id: 1 }]
  expect(await verdicts(assertion, { cases })).toEqual(expected)
})

test('long numbers that differ are not equal', async () => {
  const assertion = { type: 'equals', value: '{"id":1234567890123456789}' }
  expect(await verdicts(assertion, { cases: [{ q: '{"id":1234567890123456788}' }] })).toEqual(FAILS)
  expect(await verdicts(assertion, { cases: [{ q: '{ "id": 1234567890123456789 }' }] })).toEqual([
    'pass',
    'fail',
  ])

  const decimal = { type: 'equals', value: '[0.12345678901234567891]' }
  expect(await verdicts(decimal, { cases: [{ q: '[0.12345678901234567892]' }] })).toEqual(FAILS)
})

test.each([
  ['tool-used', 'GET_*', HOLDS],
  ['tool-used', { name: 'get_weathe?', type: 'tool' }, HOLDS],
  ['tool-used', { name: 'search', pattern: 'get_*' }, HOLDS],
  ['tool-used', { name: 'search', max: 2 }, FAILS],
  ['tool-used', { name: 'search', min: 0, max: 0 }, HOLDS],
  ['tool-args-match', { name: 'get_*', args: { days: 2 } }, HOLDS],
  ['tool-args-match', { name: 'get_*', args: { days: '2' } }, FAILS],
  ['step-count', { name: 'Get_Weather', min: 1 }, HOLDS],
])('trajectory:%s %j gives %j', async (type, value, expected) => {
  const agent = { tools: ['get_weather', 'search'].map((name) => ({ kind: 'mock', name })) }
  const handle = (response, { messages }) =>
    messages.length > 1 ? answer(response, 'Done') : callTool(response, 'get_weather', { days: 2 })

  expect(await verdicts({ type: `trajectory:${type}`, value }, { agent, handle })).toEqual(expected)
})

const WREN = [{ type: 'contains', value: 'wren' }]

test.each([
  [(q) => ({ q, assert: WREN })],
  [(q) => ({ q, Assert: JSON.stringify(WREN) })],
  [(q) => ({ vars: { q }, assert: WREN, tags: ['birds'], description: 'A bird' })],
  [(q) => ({ q, __expected: 'contains: wren' })],
  [(q) => ({ q, __expected: 'A wren' })],
  [(q) => ({ q, __expected1: '', __expected2: 'not-regex: t.t' })],
  [(q) => ({ q, __expected: 'javascript(0.6): output.length / 10' })],
  [(q) => ({ q, __expected: 'fn: output.endsWith("n")' })],
])("a case's own assertion is checked on top of the experiment's: %#", async (caseOf) => {
  const { results } = await (await bench(echo)).run({
    prompt: '{{q}}',
    cases: [caseOf('A wren'), caseOf('A tit'), caseOf('The wren')],
    assert: [{ type: 'regex', value: '^A' }],
  })

  expect(results.map(({ status }) => status)).toEqual(['pass', 'fail', 'fail'])
})

test('a column of several words fills the prompt and the system prompt', async () => {
  const { results } = await (await bench(echo)).run({
    agent: { system: 'For {{First Name}}, not {{Some One}}' },
    prompt: '{{user question}} {{"a": 1}} \\{{two words}}',
    cases: [{ first_name: 'Ada', 'User Question': 'Why?' }],
  })

  expect(results[0].output).toBe('For Ada, not {{Some One}} | Why? {{"a": 1}} {{two words}}')
})
