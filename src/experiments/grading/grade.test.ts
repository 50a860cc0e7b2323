import { expect, test } from 'vitest'
import { answer, bench, USAGE } from '../../testing/experiment'
import { DONE, delta, refuse, stream } from '../../testing/server'

const OUTPUT = '{"city": "O\'Hare (IL)", "degrees": 21}'
const CALL = {
  index: 0,
  function: {
    name: 'get_weather',
    arguments: '{"city": "O\'Hare (IL)", "days": 2, "at": {"h": 1, "m": 2}}',
  },
}
const AGENT = {
  tools: ['get_weather', 'search', 'delete'].map((name) => ({
    kind: 'mock',
    name,
    result: 'Sunny',
  })),
  model: { price: { input: 100, output: 100 } },
}

/** Calls one tool and answers, or as a judge passes a rubric that says "polite". */
function model(response, { messages }) {
  const last = messages.at(-1)

  if (last.content.includes('"rubric"'))
    return answer(
      response,
      `\`\`\`json\n{"reason": "So", "pass": ${last.content.includes('polite')}}\n\`\`\``,
    )
  return last.role === 'tool'
    ? answer(response, OUTPUT)
    : stream(response).end(delta({ tool_calls: [CALL] }) + USAGE + DONE)
}

async function graded(assertion, more = {}, handle = model) {
  const cases = [{ City: "O'Hare (IL)", days: 2, pattern: '\\d+' }]
  const { results } = await (await bench(handle)).run({
    agent: AGENT,
    cases,
    assert: [assertion],
    ...more,
  })
  return results[0]
}

test.each([
  ['equals', `${OUTPUT}\n`, '21'],
  ['equals', { degrees: 21, city: '{{city}}' }, { degrees: 21 }],
  ['contains', '{{city}}', "o'hare"],
  ['icontains', "o'hare", 'Graz'],
  ['regex', '"{{city}}", .*\\d', '^{{city}}'],
  ['regex', '{{pattern}}', 'x{2}'],
  ['is-json', { type: 'object', required: ['city'] }, { type: 'array' }],
  [
    'javascript',
    "output.includes('{{city}}') && !output.includes('error') && vars.days == 2",
    'step < 2',
  ],
  ['javascript', 'reply.includes("21") && tokens == 200', '!reply.includes("21")'],
  ['javascript', "tool == 'get_weather' && result == 'Sunny'", 'isError'],
  ['llm-rubric', 'It is polite', 'It rhymes'],
  ['cost', 0.021, 0.019],
  ['latency', 600_000, 0],
  ['trajectory:tool-used', 'get_weather', 'search'],
  ['trajectory:tool-used', { pattern: 'get_*', max: 1 }, { pattern: 'get_*', min: 2 }],
  [
    'trajectory:tool-args-match',
    { name: 'get_weather', args: { days: '{{days}}', at: { h: 1 } } },
    { name: 'get_weather', args: { days: 2 }, mode: 'exact' },
  ],
  ['trajectory:step-count', { min: 2, max: 2 }, { max: 1 }],
  ['trajectory:step-count', { type: 'tool', max: 1 }, { type: 'tool', min: 2 }],
])('%s passes on %j and fails on %j, and not- turns both round', async (type, holding, failing) => {
  const statusOf = async (prefix, value) => (await graded({ type: prefix + type, value })).status
  const statuses = await Promise.all(
    ['', 'not-'].flatMap((prefix) => [statusOf(prefix, holding), statusOf(prefix, failing)]),
  )

  expect(statuses).toEqual(['pass', 'fail', 'fail', 'pass'])
})

test('a failure says what was found', async () => {
  expect((await graded({ type: 'cost', threshold: 0.01 })).reason).toBe(
    'cost 0.01, but it cost $0.02',
  )
})

test('a negated list of tools fails if any one was used', async () => {
  expect(
    (await graded({ type: 'not-trajectory:tool-used', value: ['delete', 'get_weather'] })).status,
  ).toBe('fail')
})

test.each([
  [
    'the provider refuses',
    { type: 'not-contains', value: 'x' },
    {},
    (response) => refuse(response, 401, {}),
    /API key/,
  ],
  [
    'the cost is unknown',
    { type: 'not-cost', threshold: 1 },
    { agent: { tools: AGENT.tools } },
    model,
    /cost is unknown/,
  ],
  [
    'the judge gives no verdict',
    { type: 'not-llm-rubric', value: 'x' },
    {},
    (response) => answer(response, 'Hm.'),
    /no verdict/,
  ],
  ['the condition throws', { type: 'javascript', value: 'nothing' }, {}, model, /not defined/],
  [
    "a tool's server is down",
    { type: 'contains', value: 'Sunny' },
    { agent: { tools: [{ kind: 'http', name: 'get_weather', url: 'http://127.0.0.1:1' }] } },
    model,
    /tool's server failed/,
  ],
])(
  'a run is an error, never a pass or a fail, when %s',
  async (_, assertion, more, handle, reason) => {
    expect(await graded(assertion, more, handle)).toMatchObject({
      status: 'error',
      reason: expect.stringMatching(reason),
    })
  },
)

test('a run that hits a limit fails, whatever its assertions say', async () => {
  const result = await graded(
    { type: 'not-contains', value: 'x' },
    { agent: { ...AGENT, limits: { maxSteps: 1 } } },
  )

  expect(result).toMatchObject({ status: 'fail', reason: expect.stringMatching(/step limit/) })
})

test.each([
  [{ type: 'contain', value: 'x' }, /"contain" is no assertion/],
  [
    { type: 'contains', value: '{{town}}' },
    /Case 1: \{\{town\}\} is used, but there is no such column/,
  ],
  [{ type: 'contains', value: '' }, /contains: It is empty/],
  [{ type: 'regex', value: '(' }, /Invalid regular expression/],
  [{ type: 'cost' }, /cost: Expected a number/],
  [{ type: 'trajectory:step-count', value: {} }, /min or max/],
])('%j is refused before anything runs', async (assertion, message) => {
  await expect(graded(assertion, {}, expect.unreachable)).rejects.toThrow(message)
})
