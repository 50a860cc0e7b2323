import { expect, test } from 'vitest'
import { replay } from '../rerun/replay'
import { replayOptions } from '../runtime/open-agent'
import { testEnvironment } from '../testing/environment'
import { answer, bench, echo } from '../testing/experiment'
import { callTool, refuse } from '../testing/server'
import { Trace } from '../trace/trace'
import { estimate } from './running/estimate'
import { needsOf } from './running/needs'

const user = (content) => ({ role: 'user', content })
const assistant = (content) => ({ role: 'assistant', content })
const called = (text) => [
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'c', type: 'function', function: { name: 'find', arguments: text } }],
  },
  { role: 'tool', tool_call_id: 'c', content: 'Found' },
]

const FIND = { tools: [{ kind: 'mock', name: 'find', result: 'Here' }] }
const PRICE = { input: 1000, output: 1000 }
const isUser = ({ messages }) => messages[0].content.startsWith('You play a user')
const isJudge = ({ messages }) => messages[0].content.startsWith('You grade')

/** Answers the last message, and calls `find` when it is asked to look. */
function agent(response, { messages }) {
  const { content } = messages.at(-1)
  return content === 'Look' ? callTool(response, 'find', {}) : answer(response, `Re: ${content}`)
}

/** An agent, and a simulated user who says these things and then stops. */
const talking =
  (...said) =>
  (response, body) => {
    const place = body.messages.filter(({ role }) => role === 'assistant').length
    return isUser(body) ? answer(response, said[place] ?? '###STOP###') : agent(response, body)
  }

async function expectReplays(logs) {
  for (const log of logs.values())
    expect((await replay(log, replayOptions(testEnvironment()))).difference).toBeUndefined()
}

test('one experiment runs a prompt, a history with turns, and a simulated user', async () => {
  const b = await bench(talking('Cash, please'))
  const { results } = await b.run({
    prompt: '{{question}}',
    cases: [
      { vars: { question: 'Where?' }, assert: [{ type: 'contains', value: 'Where' }], tags: ['a'] },
      { vars: {}, history: [user('Hello'), assistant('Hi')], turns: ['It leaks.', 'A-7.'] },
      { vars: {}, user: { goal: 'Get cash', maxTurns: 6 } },
    ],
  })

  expect(results.map(({ status, output, turns }) => [status, output, turns])).toEqual([
    ['pass', 'Re: Where?', undefined],
    [
      'unscored',
      'Re: A-7.',
      [
        { user: 'It leaks.', reply: 'Re: It leaks.' },
        { user: 'A-7.', reply: 'Re: A-7.' },
      ],
    ],
    [
      'unscored',
      'Re: Cash, please',
      [{ user: 'Cash, please', reply: 'Re: Cash, please', isSimulated: true }],
    ],
  ])
  await expectReplays(b.logs)
})

test('a history is filled and sent before the prompt, and counts for nothing', async () => {
  const b = await bench(echo)
  const history = [user('I am {{who}}'), ...called('{"who":"{{who}}"}'), assistant('\\{{ok}}')]
  const { results } = await b.run({
    agent: FIND,
    prompt: '{{question}}',
    cases: [{ vars: { who: 'A "B"', question: 'And?' }, history }],
    assert: [{ type: 'not-trajectory:tool-used', value: 'find' }],
  })

  expect(b.sent()[0].messages).toMatchObject([
    user('I am A "B"'),
    { tool_calls: [{ id: 'c', function: { arguments: '{"who":"A \\"B\\""}' } }] },
    { role: 'tool', tool_call_id: 'c', content: 'Found' },
    assistant('{{ok}}'),
    user('And?'),
  ])
  expect(results).toMatchObject([{ status: 'pass', steps: 1, calls: [], tokens: 100 }])
  expect(new Trace(b.logs.get(results[0].key)).edits).toEqual([])
})

test.each([
  ['a user message', [user('One'), assistant('Two'), user('Three')], 'One | Two | Three'],
  ['a tool result', [user('One'), ...called('{}')], 'One |  | Found'],
])('with nothing else to send, a run goes on from %s', async (_, history, output) => {
  const b = await bench(echo)
  const file = { agent: FIND, prompt: '{{question}}', cases: [{ vars: {}, history }] }

  for (const mode of ['run', 'reply'])
    expect((await b.run({ ...file, mode })).results).toMatchObject([
      { status: 'unscored', output, steps: 1 },
    ])
  await expectReplays(b.logs)
})

test('the trajectory covers all turns, and a failure names the turn of a call', async () => {
  const { results } = await (await bench(agent)).run({
    agent: FIND,
    cases: [{ vars: {}, turns: ['Hi', 'Look', 'Bye'] }],
    assert: [{ type: 'not-trajectory:tool-used', value: 'find' }],
  })

  expect(results).toMatchObject([
    { output: 'Re: Bye', calls: ['find'], steps: 4, reason: expect.stringMatching(/in turn 2$/) },
  ])
})

test('a turn that does not complete ends the conversation, and is named', async () => {
  const b = await bench((response, body, nth) =>
    nth === 2 ? refuse(response, 400, {}) : agent(response, body),
  )
  const { results } = await b.run({ cases: [{ vars: {}, turns: ['One', 'Two', 'Three'] }] })

  expect([results[0].status, results[0].reason, b.requests.length]).toEqual([
    'error',
    expect.stringMatching(/^Turn 2: /),
    2,
  ])
})

test('the judge sees the whole conversation, also when a stored run is graded again', async () => {
  const b = await bench((response, body) =>
    isJudge(body) ? answer(response, '{"pass": true}') : agent(response, body),
  )
  const cases = [{ vars: {}, history: [user('Old'), assistant('Yes')], turns: ['Look', 'Bye'] }]
  await b.run({ agent: FIND, cases })
  await b.run({ agent: FIND, cases, assert: [{ type: 'llm-rubric', value: 'Looks first' }] })

  expect([b.requests.length, JSON.parse(b.sent().at(-1).messages[1].content)]).toEqual([
    4,
    {
      rubric: 'Looks first',
      conversation: [
        { from: 'user', text: 'Old' },
        { from: 'agent', text: 'Yes' },
        { turn: 1, from: 'user', text: 'Look' },
        { turn: 1, from: 'agent', text: 'Calls find {}' },
        { turn: 1, from: 'tool', text: 'Here' },
        { turn: 1, from: 'agent', text: 'Re: Here' },
        { turn: 2, from: 'user', text: 'Bye' },
        { turn: 2, from: 'agent', text: 'Re: Bye' },
      ],
      request: 'Bye',
      output: 'Re: Bye',
    },
  ])
})

test('a simulated user takes over after the written turns, sees no tools, and keeps to maxTurns', async () => {
  const b = await bench(talking('', 'Two', 'Three', 'Four'))
  const { results } = await b.run({
    agent: FIND,
    cases: [
      { vars: { sum: '{{9}}' }, turns: ['Look'], user: { goal: 'Get {{sum}}', maxTurns: 2 } },
    ],
  })
  const [{ messages, tools }] = b.sent().filter(isUser)
  const labels = b.logs
    .get(results[0].key)
    .events.flatMap(({ type, data }) =>
      type === 'user/message' ? [data.message.source.label] : [],
    )

  expect(results[0].turns.map((turn) => turn.user)).toEqual(['Look', 'Two', 'Three'])
  expect(labels).toEqual([undefined, 'simulated user', 'simulated user'])
  expect([messages[0].content, messages.slice(2), tools]).toEqual([
    expect.stringMatching(/Get \{\{9\}\}$/),
    [assistant('Look'), user('Re: Here')],
    undefined,
  ])
})

test("the judge's model plays the user, unless the case names one", async () => {
  const b = await bench(talking('Hi'))
  const { grid } = await b.run({
    judge: { id: 'judge' },
    concurrency: 1,
    cases: [undefined, { id: 'own' }].map((model) => ({
      vars: {},
      user: { goal: 'Talk', maxTurns: 1, model },
    })),
  })

  expect(b.sent().map(({ model }) => model)).toEqual(['judge', 'm', 'own', 'm'])
  expect(needsOf(grid).models.map(({ id }) => id)).toEqual(['m', 'judge', 'own'])
})

test("a simulated user counts towards the cap and the estimate, and not the agent's cost", async () => {
  const b = await bench(talking('Hi'))
  const file = {
    ...{ agent: { model: { price: PRICE } }, repeats: 9, concurrency: 1, cap: { tokens: 300 } },
    cases: [{ vars: {}, user: { goal: 'Talk', maxTurns: 1 } }],
  }
  await b.run(file)
  const { stopped, results, grid } = await b.run(file)

  expect([stopped, b.results.size]).toEqual([expect.stringMatching(/300 tokens/), 1])
  expect(results[0]).toMatchObject({
    tokens: 100,
    cost: 0.1,
    userSpend: { tokens: 100, cost: 0.1 },
  })
  expect((await estimate(grid, b.results)).text).toBe('8 runs to go, about $1.60.')
})

test.each([
  ['fails', (response) => refuse(response, 400, {}), /^The simulated user failed/],
  ['says nothing', (response) => answer(response, ' '), /reply was empty/],
  ['stops at once', (response) => answer(response, '###STOP###'), /before it had said anything/],
])('a run whose simulated user %s is an error, and no failure', async (_, play, reason) => {
  const { results } = await (await bench(play)).run({
    cases: [{ vars: {}, user: { goal: 'Talk' } }],
    assert: [{ type: 'contains', value: 'x' }],
  })

  expect(results).toMatchObject([
    { status: 'error', isBroken: true, reason: expect.stringMatching(reason) },
  ])
})

test('a cancel while the simulated user is asked records nothing', async () => {
  const stopping = new AbortController()
  const b = await bench((response, body) =>
    isUser(body) ? stopping.abort(new Error('Enough')) : agent(response, body),
  )
  const cases = [{ vars: {}, turns: ['Hi'], user: { goal: 'Talk' } }]

  expect([(await b.run({ cases }, { stopping })).stopped, b.results.size]).toEqual(['Enough', 0])
})

test('a caller can follow each log as it streams', async () => {
  const chunks = new Set()
  const onGrowth = ({ pairing }, log, from) => {
    const isStreaming = log.events.at(-1).type === 'request/start'
    for (const { texts } of isStreaming ? log.runs(from) : []) chunks.add(`${pairing.row} ${texts}`)
  }
  await (await bench(agent)).run({ prompt: '{{n}}', cases: [{ n: 'a' }, { n: 'b' }] }, { onGrowth })

  expect([...chunks].sort()).toEqual(['0 Re: a', '1 Re: b'])
})

test("a hook's follow-up does not take the place of a turn", async () => {
  const code = `export default { 'agent/turn-stopping'(_, agent) { agent.followup('More') } }`
  const { results } = await (await bench(agent)).run({
    agent: { hooks: [{ name: 'eager', code }] },
    cases: [{ vars: {}, turns: ['One', 'Two'] }],
  })

  expect(results[0].turns.map(({ reply }) => reply)).toEqual(['Re: One', 'Re: Two'])
})
