import { expect, test } from 'vitest'
import { addInput } from '../../agent/inbox'
import { success } from '../../agent/tool'
import { editEvent } from '../../debugger/edits'
import { controls } from '../../debugger/state'
import { baseOf } from '../../experiments/grid'
import { experimentFromStop } from '../../experiments/workbench/from-session'
import { takeStep, takeTurn } from '../../experiments/workbench/from-step'
import { configure, parseAgent } from '../../formats/agent-file'
import { readCaseHistory } from '../../formats/case-history'
import { Log } from '../../log/log'
import { textContent } from '../../log/message'
import { openAiChatFormat } from '../../providers/openai-chat/encode'
import { forkLog } from '../../rerun/fork'
import { replayChanged } from '../../rerun/replay'
import { read } from '../../testing/importing'
import { calls, MODEL, rig } from '../../testing/rig'
import { exportedText } from '../../testing/streams'
import { withCase } from '../../tools/mock'
import { isSimulated } from '../../trace/calls'
import { align } from '../../trace/compare'
import { overviewOf } from '../../trace/overview'
import { headlinesOf } from '../../trace/overview/wording'
import { contentAt } from '../../trace/span'
import { totalsOf } from '../../trace/totals'
import { Trace } from '../../trace/trace'

const ORDER = { kind: 'manual', name: 'order', cases: [{ when: { id: 'A' }, result: 'Real' }] }
const orders = () => [calls(['order', { id: 'A' }]), calls(['order', { id: 'B' }])]

const callsIn = (log) => new Trace(log).spans.filter(({ kind }) => kind === 'call')
const marksIn = (log) => callsIn(log).map((span) => isSimulated(span, Infinity))
const exported = ({ agent }, format) =>
  exportedText([{ info: { id: 'one', name: 'Run' }, log: agent.log }], format)

/** A real result, and then a simulated one. */
async function session() {
  const file = { simulate: true, tools: [ORDER] }
  const r = rig({ file, main: orders(), simulation: ['<result>Made up</result>'] })
  await r.send()
  return r
}

/** Forks before the first request, and has the model make the same calls. */
async function forkAndRun(log) {
  const { seq } = log.events.find(({ type }) => type === 'request/start')
  const r = rig({ log: forkLog(log, seq, 0), main: orders() })
  await r.input(configure({ model: parseAgent({ model: MODEL }).model }), controls.continue)
  return r
}

test.each(['jsonl', 'openai', 'atif', 'otlp'])(
  '%s imports again with its marks',
  async (format) => {
    const [{ log }] = read(await exported(await session(), format)).sessions
    expect(marksIn(log)).toEqual([false, true])
  },
)

test.each([
  ['markdown', /Result \(simulated\):\s+```\nMade up/g],
  ['html', /<mark>simulated<\/mark>/g],
])('%s marks just the simulated result', async (format, mark) => {
  expect((await exported(await session(), format)).match(mark)).toHaveLength(1)
})

test('a fork of an import, and a fork of that, answer from the recording with its marks', async () => {
  const [{ log }] = read(await exported(await session(), 'atif')).sessions
  const fork = await forkAndRun(log)
  const second = await forkAndRun(fork.agent.log)

  for (const r of [fork, second]) {
    expect(r.purposes()).not.toContain('simulation')
    expect([r.results(), marksIn(r.agent.log)]).toEqual([
      ['Real', 'Made up'],
      [false, true],
    ])
  }
})

test('a replay with a changed agent marks what it reuses, and simulates anew after it differs', async () => {
  const { agent } = await session()
  const options = { plugins: agent.plugins, format: () => openAiChatFormat }
  const replayed = (changes) =>
    replayChanged(agent.log, { ...agent.state.config, ...changes }, options)

  expect(marksIn((await replayed({ name: 'Renamed' })).log)).toEqual([false, true])

  const { log } = await replayed({ system: 'Other' })
  const r = rig({ log, main: orders(), simulation: ['<result>Anew</result>'] })
  await r.input(controls.continue)
  expect([r.results()[1], marksIn(r.agent.log)]).toEqual(['Anew', [false, true]])
})

test('a result that is saved as a mock stays marked, also after an edit', async () => {
  const first = await session()
  const { messageId: id } = callsIn(first.agent.log)[1]
  await first.input(
    editEvent(first.agent.state, { kind: 'message', id, content: textContent('Mine') }),
  )

  const output = contentAt(callsIn(first.agent.log)[1], Infinity)
  const tools = [{ ...ORDER, cases: withCase(ORDER.cases, { id: 'B' }, output) }]
  const r = rig({ file: { tools }, main: orders() })
  await r.send()
  expect([r.results()[1], marksIn(r.agent.log)]).toEqual(['Mine', [false, true]])
})

test('a step that becomes a case keeps the marks in its mocks and its history', async () => {
  const r = await session()
  await r.input(addInput('followup', 'More'))
  const { mocks, history } = takeStep(r.agent.log)
  const results = readCaseHistory(history).filter(({ role }) => role === 'tool')

  expect(mocks.map(({ simulated }) => simulated)).toEqual([undefined, true])
  expect(results.map(({ simulated }) => simulated)).toEqual([undefined, true])
})

test('the overview counts them', async () => {
  const overview = overviewOf(new Trace((await session()).agent.log))

  expect(overview.tools).toMatchObject([{ calls: 2, simulated: 1 }])
  expect(headlinesOf(overview)).toContainEqual({ value: '1', label: 'simulated result' })
})

test('a wrong turn that becomes a case keeps the marks in its mocks', async () => {
  const { mocks } = takeTurn((await session()).agent.log, 2, [])
  expect(mocks.map(({ simulated }) => simulated)).toEqual([undefined, true])
})

test('a comparison tells a simulated result from a typed one with the same text', async () => {
  const typed = rig({ file: { tools: [ORDER] }, main: orders() })
  await typed.send()
  const [{ id: callId }] = typed.agent.state.turn.step.calls
  await typed.input(editEvent(typed.agent.state, { kind: 'result', callId, ...success('Made up') }))

  const [a, b] = [typed, await session()].map(({ agent }) => new Trace(agent.log))
  const { shared, pairs } = align(a, b)

  expect(shared).toBeLessThan(align(a, a).shared)
  expect(pairs[0]).toMatchObject({
    left: { label: 'order' },
    right: { label: 'order (simulated)' },
  })
})

test("the time that a result took to make up is the model's, and not the tool's", async () => {
  const file = { simulate: true, tools: [ORDER] }
  const r = rig({ file, main: orders().slice(1), simulation: ['<result>Made up</result>'] })
  await r.send()
  const timed = r.agent.log.entries().map((entry) => ({ ...entry, time: 1000 + entry.seq }))
  const trace = new Trace(new Log(timed))

  expect([totalsOf(trace, Infinity).toolMs, overviewOf(trace).tools[0].ms]).toEqual([0, 0])
})

test('the switch is no edit to test, and holds for an experiment from an earlier stop', async () => {
  const r = rig({ file: { tools: [ORDER] }, main: orders(), simulation: ['<result>One</result>'] })
  await r.send()
  const waiting = r.agent.log.length
  await r.input(configure({ simulate: true }))

  for (const at of [waiting, waiting + 1]) {
    const experiment = experimentFromStop(r.agent.log, at, 'Test')
    expect([baseOf(experiment).simulate, experiment.variants.length]).toEqual([true, 1])
  }
})
