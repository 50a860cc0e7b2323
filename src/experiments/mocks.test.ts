import { expect, test } from 'vitest'
import { importSessions } from '../formats/import'
import { withMock } from '../formats/mocks'
import { Start } from '../formats/start'
import { forkLog } from '../rerun/fork'
import { replay } from '../rerun/replay'
import { replayOptions } from '../runtime/open-agent'
import { testEnvironment } from '../testing/environment'
import { answer, bench, echo } from '../testing/experiment'
import { callTools } from '../testing/server'
import { Trace } from '../trace/trace'
import { estimate } from './running/estimate'

const MANUAL = { tools: [{ kind: 'manual', name: 'find', parallel: true }] }
const FILE = { agent: MANUAL, prompt: '{{id}}', cases: [{ id: 'A' }] }
const find = (id) => ({ name: 'find', arguments: JSON.stringify({ id }) })
const mock = (id, result) => ({ tool: 'find', when: { id }, result })

/** Looks up each word of the user's message, and then replies with the results. */
function finder(response, { messages }) {
  const { role, content } = messages.at(-1)
  if (role === 'user')
    return callTools(response, ...content.split(' ').map((id) => ['find', { id }]))

  const results = messages.filter((message) => message.role === 'tool')
  answer(response, results.map((result) => result.content).join())
}

test("a case's mock answers in place of the tool, and only in that case", async () => {
  const { results } = await (await bench(finder)).run({
    agent: { tools: [{ kind: 'mock', name: 'find', result: 'Real' }] },
    prompt: '{{id}}',
    mocks: [mock('A', 'Shared'), mock('B', 'Shared')],
    cases: [{ vars: { id: 'A B' }, mocks: [mock('A', { own: 1 })] }, { id: 'A B' }],
  })

  expect(results.map(({ output }) => output)).toEqual(['{"own":1},Real', 'Real,Real'])
})

test("a call that would wait gets the case's mock, else the experiment's, else the fallback", async () => {
  const { results } = await (await bench(finder)).run({
    ...FILE,
    cases: [{ vars: { id: 'A B C' }, mocks: [mock('A', 'Own')] }],
    mocks: [mock('A', 'Shared'), mock('B', 'Shared')],
    fallback: 'Fallback',
  })

  expect(results[0].output).toBe('Own,Shared,Fallback')
})

test('a manual tool that is not called blocks nothing', async () => {
  expect((await (await bench(echo)).run(FILE)).results).toMatchObject([{ status: 'unscored' }])
})

test('a call with no result parks its runs, and a mock lets them all go on with no request repeated', async () => {
  const b = await bench(finder)
  const file = { ...FILE, variants: [{ name: 'a' }, { name: 'b' }], repeats: 15 }
  const first = await b.run(file)

  expect([first.stopped, b.results.size]).toEqual([undefined, 30])
  expect(first.results[0]).toMatchObject({
    ...{ status: 'error', waitsFor: find('A') },
    reason:
      'The call find {"id":"A"} has no result. Give it one under "mocks", or set a "fallback".',
  })

  const { grid } = await b.run({ ...file, mocks: [mock('B', 'Other')] })
  expect([b.requests.length, (await estimate(grid, b.results)).text]).toEqual([
    30,
    "30 runs waiting for a tool's result.",
  ])

  const { results } = await b.run({ ...file, mocks: withMock([], find('A'), { text: 'Typed' }) })
  expect(b.requests).toHaveLength(60)
  for (const { output, steps, waitsFor } of results)
    expect([output, steps, waitsFor]).toEqual(['Typed', 2, undefined])
  expect(await replay(b.logs.get(results[0].key), replayOptions(testEnvironment()))).toEqual({
    requests: 2,
  })
})

test('a conversation can park at one call after another, and goes on with its next turn', async () => {
  const b = await bench(finder)
  const file = { ...FILE, cases: [{ vars: {}, turns: ['A B', 'C'] }] }
  let mocks = []

  for (const id of ['A', 'B', 'C']) {
    const [{ waitsFor }] = (await b.run({ ...file, mocks })).results
    expect(waitsFor).toEqual(find(id))
    mocks = withMock(mocks, waitsFor, { text: id.toLowerCase() })
  }
  const [{ turns, usedMocks }] = (await b.run({ ...file, mocks })).results

  expect([turns.map(({ reply }) => reply), usedMocks.length, b.requests.length]).toEqual([
    ['a,b', 'a,b,c'],
    3,
    4,
  ])
})

test('only a run whose mock was changed or removed runs again', async () => {
  const b = await bench(finder)
  const file = { ...FILE, cases: [{ id: 'A' }, { id: 'B' }] }
  const outputs = async (mocks, assert) =>
    (await b.run({ ...file, mocks, assert })).results.map((run) => run.waitsFor ?? run.output)

  await outputs([mock('A', 'a'), mock('B', 'b')])
  const added = [{ tool: 'find', result: 'Any' }, mock('A', 'a'), mock('B', 'b')]
  expect([await outputs(added, [{ type: 'is-json' }]), b.requests.length]).toEqual([['a', 'b'], 4])
  expect([await outputs([mock('A', 'new'), mock('B', 'b')]), b.requests.length]).toEqual([
    ['new', 'b'],
    6,
  ])
  expect(await outputs([mock('A', 'new')])).toEqual(['new', find('B')])
})

test('a parked run starts afresh if a mock that it has used is changed', async () => {
  const b = await bench(finder)
  const file = { ...FILE, cases: [{ id: 'A B' }] }
  await b.run({ ...file, mocks: [mock('A', 'old')] })
  const { results } = await b.run({ ...file, mocks: [mock('A', 'new'), mock('B', 'b')] })

  expect(results[0].output).toBe('new,b')
})

test("an imported log's tool is answered from its recording, and otherwise by a mock", async () => {
  const messages = [
    { role: 'user', content: 'A B' },
    { role: 'assistant', tool_calls: [{ id: 'c', type: 'function', function: find('A') }] },
    { role: 'tool', tool_call_id: 'c', content: 'Recorded' },
    { role: 'assistant', content: 'Done' },
  ]
  const [{ log }] = (await importSessions(Buffer.from(JSON.stringify(messages)))).sessions
  const { seq } = new Trace(log).stops.find(({ name }) => name === 'before request')
  const file = { start: new Start(forkLog(log, seq, 0)), prompt: '' }
  const b = await bench(finder)

  expect((await b.run(file)).results[0].waitsFor).toEqual(find('B'))
  const { results } = await b.run({ ...file, mocks: [{ tool: 'find', result: 'Typed' }] })
  expect([results[0].output, b.requests.length]).toEqual(['Recorded,Typed', 2])
})

test('a typed result replaces the one for the same call, and one for any call comes last', () => {
  const any = withMock([], find('A'), { text: 'Any', isForAnyCall: true })
  const first = withMock(any, find('A'), { text: 'First' })

  expect(withMock(first, find('A'), { text: 'No', isError: true })).toEqual([
    { tool: 'find', when: { id: 'A' }, exact: true, result: 'No', isError: true },
    { tool: 'find', result: 'Any' },
  ])
})
