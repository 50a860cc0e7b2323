import { expect, test, vi } from 'vitest'
import { investigationOf } from '../../cause/investigation'
import { experimentSchema } from '../../formats/experiment-file'
import { textOf } from '../../log/message'
import { record, runOptions } from '../../testing/investigation'
import { memoryStore } from '../../testing/memory-store'
import { calls, error, MODEL } from '../../testing/rig'
import { planGrid } from '../grid'
import { writeCsv, writeJunit } from '../results/exports'
import { writeHtml } from '../results/html'
import { summarise } from '../results/report'
import { needsOf } from './needs'
import { runExperiment } from './runner'

const ORDER = { kind: 'manual', name: 'order' }
const REFUND = { kind: 'http', name: 'refund', method: 'POST', url: 'https://shop.test/refund' }
const SIMULATOR = {
  text: '<result>Made up</result>',
  usage: { inputTokens: 900, outputTokens: 100 },
}
const usage = { inputTokens: 9, outputTokens: 1 }

/** Makes one call, and then answers with its result. */
function agentCalling(name, input, simulator = SIMULATOR) {
  const model = (request) => {
    model.requests.push(request)
    if (request.purpose === 'simulation') return simulator

    const last = request.messages.at(-1)
    return last.role === 'tool'
      ? { text: textOf(last.content), usage }
      : { ...calls([name, input]), usage }
  }
  return Object.assign(model, { requests: [] })
}

const purposesOf = ({ requests }) => requests.splice(0).map(({ purpose }) => purpose)

const experiment = (simulate, more) =>
  experimentSchema.parse({
    agent: { model: MODEL, tools: [ORDER], simulate },
    prompt: 'Go',
    assert: [{ type: 'contains', value: 'Made up' }],
    ...more,
  })

async function run(written, model, more) {
  const grid = planGrid(written)
  const options = runOptions(model, more)
  const stopped = await runExperiment(grid, options)
  const { results } = options.store

  return { grid, stopped, results, result: results.get(grid.cells[0].key) }
}

test("a run counts its simulated results, and keeps the simulator's tokens apart", async () => {
  const { result } = await run(experiment(true), agentCalling('order', { id: 'B' }))

  expect(result).toMatchObject({ status: 'pass', simulated: 1, tokens: 20, steps: 2 })
  expect(result.simulatorSpend.tokens).toBe(1000)
})

test('every report and export of a run says that it had simulated results', async () => {
  const { grid, results } = await run(experiment(true), agentCalling('order', { id: 'B' }))
  const summaries = summarise(grid, results)
  const [header, row] = writeCsv(grid, results).split(/\r?\n/)

  expect(row.split(',')[header.split(',').indexOf('"simulated"')]).toBe('1')
  expect(writeJunit('Orders', summaries)).toContain('1 run with simulated results')
  expect([...writeHtml('Orders', grid, summaries)].join('')).toContain('<mark>1 simulated</mark>')
})

test("the simulator's tokens count toward the cap, also those of stored runs", async () => {
  const capped = experiment(true, { repeats: 3, concurrency: 1, cap: { tokens: 1500 } })
  const [model, store] = [agentCalling('order', { id: 'B' }), memoryStore()]

  expect((await run(capped, model, { store })).stopped).toContain('cap of 1,500 tokens')
  expect(store.results.size).toBe(1)

  purposesOf(model)
  await run({ ...capped, cap: { tokens: 1000 } }, model, { store })
  expect(purposesOf(model)).toEqual([])
})

test('the switch lets a parked run go on, and switching off or a mock makes it run again', async () => {
  const [model, store] = [agentCalling('order', { id: 'B' }), memoryStore()]
  const after = async (written) => ({
    ...(await run(written, model, { store })).result,
    asked: purposesOf(model),
  })

  expect(await after(experiment())).toMatchObject({ waitsFor: { name: 'order' }, asked: ['main'] })
  expect(await after(experiment(true))).toMatchObject({
    simulated: 1,
    asked: ['simulation', 'main'],
  })
  expect(await after(experiment(true))).toMatchObject({ simulated: 1, asked: [] })

  const mocked = await after(experiment(true, { mocks: [{ tool: 'order', result: 'Real' }] }))
  expect([mocked.output, mocked.simulated]).toEqual(['Real', undefined])

  await after(experiment(true))
  const off = await after(experiment())
  expect([off.waitsFor?.name, off.simulated]).toEqual(['order', undefined])
})

test('a mock that holds a simulated result marks the run, with the switch off', async () => {
  const mocks = [{ tool: 'order', result: 'Made up', simulated: true }]
  const { result } = await run(experiment(false, { mocks }), agentCalling('order', {}))

  expect(result).toMatchObject({ status: 'pass', simulated: 1 })
})

test('a simulator that fails is no evidence about the agent', async () => {
  const { result } = await run(experiment(true), agentCalling('order', {}, error('key')))

  expect(result).toMatchObject({ status: 'error', isBroken: true })
  expect(result.reason).toContain('could not be simulated')
})

/** An investigation of a session that has called the first tool of `file` with the id A. */
async function investigation(file, agent) {
  const log = await record(file, agentCalling(file.tools[0].name, { id: 'A' }))
  const found = investigationOf({ info: { id: 'session' }, log }, {}, experiment().assert)
  return { ...found, agent: { ...found.agent, ...agent } }
}

test.each([false, true])(
  'a rerun simulates a tool that changes the world and never runs it, with approval %s',
  async (isApproved) => {
    const fetch = vi.spyOn(globalThis, 'fetch')
    fetch.mockImplementation(async () => new Response('Refunded A'))
    const written = await investigation({ tools: [REFUND] }, { simulate: true })
    expect(fetch).toHaveBeenCalledTimes(1)

    const model = agentCalling('refund', { id: 'B' })
    const { grid, result } = await run(written, model, { isApproved })
    const question = JSON.parse(textOf(model.requests[1].messages[0].content))

    expect(fetch).toHaveBeenCalledTimes(1)
    expect(needsOf(grid).approvals).toEqual([])
    expect(result).toMatchObject({ status: 'pass', fromStep: 1, simulated: 1 })
    expect(question.recorded).toMatchObject([{ result: expect.stringContaining('Refunded A') }])
    fetch.mockRestore()
  },
)

test("a rerun is not ended by what the simulator cost, which is not the agent's", async () => {
  const model = { ...MODEL, price: { input: 1000, output: 1000 } }
  const tools = [{ kind: 'mock', name: 'order', result: 'Real', ask: true }]
  const written = await investigation({ model, tools }, { simulate: true })
  const assert = [
    { type: 'cost', value: 0.5 },
    { type: 'contains', value: 'Real' },
  ]
  const { result } = await run({ ...written, assert }, agentCalling('order', { id: 'B' }))

  expect(result.simulatorSpend.cost).toBeGreaterThan(0.5)
  expect(result).toMatchObject({ status: 'fail', checks: [{ holds: true }, { holds: false }] })
})

test('a rerun takes a recorded result before a simulated one', async () => {
  const tools = [{ kind: 'mock', name: 'pay', result: 'Real', ask: true }]
  const written = await investigation({ tools }, { simulate: true })
  const { result } = await run(written, agentCalling('pay', { id: 'A' }))

  expect([result.output, result.simulated]).toEqual(['Real', undefined])
})

test('a simulated result in the recording stays marked in a rerun, and is no example', async () => {
  const written = await investigation({ tools: [ORDER], simulate: true }, { simulate: false })
  const same = agentCalling('order', { id: 'A' })
  expect((await run(written, same)).result).toMatchObject({ output: 'Made up', simulated: 1 })
  expect(purposesOf(same)).toEqual(['main', 'main'])

  const other = agentCalling('order', { id: 'B' })
  await run({ ...written, agent: { simulate: true } }, other)
  expect(JSON.parse(textOf(other.requests[1].messages[0].content)).recorded).toEqual([])
})

test("an investigation starts with the session's switch, which is off unless it was set", async () => {
  expect((await investigation({ tools: [ORDER], simulate: true })).agent).toEqual({
    simulate: true,
  })
  expect((await investigation({ tools: [ORDER] })).agent).toEqual({})
})
