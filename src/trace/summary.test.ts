import { expect, test } from 'vitest'
import { failure } from '../agent/tool'
import { call, result, user } from '../testing/claude-code-log'
import { jsonl, read } from '../testing/importing'
import { calls, error, MODEL, rig, tool } from '../testing/rig'
import { summaryOf } from './summary'
import { Trace } from './trace'

const model = { ...MODEL, price: { input: 1e5, output: 2e5 } }

async function summaryAfter(options) {
  const r = rig(options)
  await r.send('Where is\nA-7?')
  return summaryOf(new Trace(r.agent.log))
}

test('a summary says what was asked, what was called, and what came of it', async () => {
  const tools = [tool('get'), tool('pay', { run: () => failure('No') })]
  const main = [calls(['get'], ['get', { n: 2 }]), calls(['pay']), '## In\n**Graz**.']

  expect(await summaryAfter({ file: { model }, tools, main })).toMatchObject({
    input: 'Where is A-7?',
    answer: 'In Graz.',
    toolPath: 'get ×2 → pay',
    outcome: 'completed',
    failedCalls: 1,
    steps: 3,
    tokens: { input: 30, output: 15 },
    cost: { known: 6, isWhole: true },
    source: 'Stepwell',
  })
})

test('tokens that were not counted are unknown, and so is their cost', async () => {
  const { tokens, cost } = await summaryAfter({
    file: { model },
    main: [{ text: 'Hi', usage: null }],
  })
  expect([tokens, cost]).toEqual([undefined, { known: 0, isWhole: false }])
})

test('the outcome tells an error from a limit, a turn under way and no turn', async () => {
  const looping = {
    file: { limits: { maxSteps: 1 } },
    tools: [tool('get')],
    main: () => calls(['get']),
  }
  const r = rig()
  const outcomes = [summaryOf(new Trace(r.agent.log))]

  await r.send()
  outcomes.push(summaryOf(new Trace(r.cutAfter('request/start'))))
  outcomes.push(await summaryAfter({ main: [error('key')] }), await summaryAfter(looping))
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(['empty', 'open', 'error', 'limit'])
})

test('a recording that ends on a result has as many steps as requests', async () => {
  const log = [user('Hi', null), call('a', 'Hi', 'c'), result('b', 'a', 'c')]
  const { sessions } = await read(jsonl(log))

  expect(summaryOf(new Trace(sessions[0].log)).steps).toBe(1)
})

test('an imported log that simply ends is not said to have been stopped', () => {
  expect(
    summaryOf(new Trace(read(jsonl([{ role: 'user', content: 'Go' }])).sessions[0].log)).outcome,
  ).toBe('cut-short')
})
