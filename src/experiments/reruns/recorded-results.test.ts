import { expect, onTestFinished, test } from 'vitest'
import { findCause } from '../../cause/search/find-cause'
import { Trials } from '../../cause/trials'
import { textOf } from '../../log/message'
import { investigate, runOnce, runOptions } from '../../testing/investigation'
import { calls } from '../../testing/rig'
import { serve } from '../../testing/server'
import { Budget, Pace } from '../running/pace'
import { runUnattended } from '../running/unattended'

const lastResult = ({ messages }) => messages.findLast(({ role }) => role === 'tool')

/** Makes one call, and then says what came of it. */
const calling = (name, input) => (request) => {
  if (request.purpose !== 'main') return '<result>Made up</result>'
  return lastResult(request) ? textOf(lastResult(request).content) : calls([name, input])
}

/** A recording with one real payment of 1. `served` lists what the shop has been sent since. */
async function shop(pay = {}, more = {}) {
  const server = await serve((response, _, nth) => response.end(`Receipt ${nth}`))
  onTestFinished(server.close)

  const parameters = { type: 'object', properties: { amount: { type: 'number' } } }
  const http = { kind: 'http', url: server.origin, parameters }
  const { experiment } = await investigate({
    file: {
      tools: [
        { ...http, name: 'pay', method: 'POST', ...pay },
        { ...http, name: 'look', method: 'GET' },
      ],
      ...more,
    },
    model: calling('pay', { amount: 1 }),
    assert: [{ type: 'not-contains', value: 'Receipt 1' }],
  })
  return { experiment, served: () => server.requests.slice(1).map(({ method }) => method) }
}

const OTHER_PAYMENT = calling('pay', { amount: 2 })

test.each([false, true])(
  'a call that the recording has gets its result and does not run (approved: %s)',
  async (isApproved) => {
    const { experiment, served } = await shop()
    const options = runOptions(calling('pay', '{ "amount": 1 }'), { isApproved })

    expect((await runOnce(experiment, options)).result.output).toContain('Receipt 1')
    expect(served()).toEqual([])
  },
)

test('a harmless call that the recording lacks runs', async () => {
  const { experiment, served } = await shop()
  const { result } = await runOnce(experiment, runOptions(calling('look', {})))

  expect(result.status).toBe('pass')
  expect(served()).toEqual(['GET'])
})

const ALLOWING = {
  name: 'allow',
  code: "export default { 'tools/pre-execute': () => ({ kind: 'allow' }) }",
}

test.each([
  ['asks first', {}, {}],
  ['is set not to ask', { ask: false }, {}],
  ['a hook allows', {}, { hooks: [ALLOWING] }],
])('a new call that may change the world parks, with a tool that %s', async (_, pay, more) => {
  const { experiment, served } = await shop(pay, more)
  const { result } = await runOnce(experiment, runOptions(OTHER_PAYMENT))

  expect(result).toMatchObject({
    ...{ status: 'error', awaitsApproval: true },
    waitsFor: { name: 'pay', arguments: '{"amount":2}' },
  })
  expect(served()).toEqual([])
})

test('a parked call runs once when it is approved, and the rerun goes on from there', async () => {
  const { experiment, served } = await shop()
  const options = runOptions(OTHER_PAYMENT)
  await runOnce(experiment, options)

  await runOnce(experiment, { ...options, isApproved: true })
  const { result } = await runOnce(experiment, { ...options, isApproved: true })

  expect(result).toMatchObject({ status: 'pass', steps: 2 })
  expect(served()).toEqual(['POST'])
})

test('a recorded call beside a parked one does not run when the debugger goes on', async () => {
  const { experiment, served } = await shop({ parallel: true })
  const both = calls(['pay', { amount: 1 }], ['pay', { amount: 2 }])
  const model = (request) => (lastResult(request) ? 'Done' : both)
  const { log } = await runOnce(experiment, runOptions(model))

  // With no guide, as in the debugger, the parked call is denied and the turn goes on.
  const shared = { ...runOptions(model), pace: new Pace(1), budget: new Budget({}) }
  const { trace } = await runUnattended({ log, inputs: [] }, shared)
  const results = trace.head.surface.items.filter(({ message }) => message.role === 'tool')

  expect(served()).toEqual([])
  expect(results.map(({ message }) => textOf(message.content))).toEqual([
    expect.stringContaining('Receipt 1'),
    'The user denied this call.',
  ])
})

test('a search that waits for approval goes on once it has it', async () => {
  const { experiment } = await shop()
  const options = runOptions(OTHER_PAYMENT)
  const waiting = () => [...options.store.results.values()].filter(({ waitsFor }) => waitsFor)

  await findCause(experiment, new Trials(experiment, options))
  expect(waiting()).not.toEqual([])

  const approved = new Trials(experiment, { ...options, isApproved: true })
  expect(await findCause(experiment, approved)).toMatchObject({ verdict: 'step', step: 1 })
  expect(waiting()).toEqual([])
})

test.each([
  ['a mock', { mocks: [{ tool: 'pay', result: 'Made up' }] }, false],
  ['the simulator, even if it is approved', { agent: { simulate: true } }, true],
])('a parked call can be answered by %s', async (_, changes, isApproved) => {
  const { experiment, served } = await shop()
  const options = runOptions(OTHER_PAYMENT)
  await runOnce(experiment, options)

  const { result } = await runOnce({ ...experiment, ...changes }, { ...options, isApproved })

  expect(result.output).toBe('Made up')
  expect(served()).toEqual([])
})
