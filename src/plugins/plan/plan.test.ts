import { expect, test } from 'vitest'
import { addInput, cancel } from '../../agent/inbox'
import { success } from '../../agent/tool'
import { controls } from '../../debugger/state'
import { configure } from '../../formats/agent-file'
import { calls, dag, error, hook, node, rig, SIMPLE, tool } from '../../testing/rig'
import { StepAbortError } from './hooks'
import { planSlice } from './state'

const TWO = dag(node('a'), node('b', 'a'))

async function run({ plan = TWO, ...options } = {}) {
  const r = rig({ file: { strategy: 'plan' }, decompose: [plan], tools: [tool('t')], ...options })
  await r.send()

  const leaves = r.data('plan/leave').map(({ nodeId, outcome }) => `${nodeId} ${outcome}`)
  return { ...r, leaves, order: r.data('plan/intro').map(({ nodeId }) => nodeId) }
}

const sending = (kind, text) => (agent) => agent.input(addInput(kind, text))

const abort = () => {
  throw new StepAbortError()
}

test('a turn is decomposed, walked and answered', async () => {
  const r = await run()

  expect(r.purposes()).toEqual(['decompose', 'main', 'summary', 'main', 'summary', 'main'])
  expect(r.seen(0)).toEqual(['Hi'])
  expect(r.requests.at(-1).toolChoice).toBe('none')
  expect(r.ends()).toEqual(['completed'])
})

test.each([
  ['a fence', `\`\`\`json\n${TWO}\n\`\`\``],
  ['prose with braces', `Let me think {carefully. Here: ${TWO} Good {luck}!`],
  ['a draft before it', `<think>${SIMPLE}</think>${TWO}`],
])('P1: a plan inside %s is accepted', async (_, plan) => {
  expect((await run({ plan })).order).toEqual(['a', 'b'])
})

test('P1: numbered nodes and missing dependency lists are accepted', async () => {
  const plan = dag({ id: 2, description: 'x', depends_on: [1] }, { id: 1, description: 'y' })
  expect((await run({ plan })).order).toEqual(['1', '2'])
})

test.each([
  ['no JSON', 'Sure!'],
  ['a cycle: a → b → a', dag(node('a', 'b'), node('b', 'a'))],
  ['two nodes have the id', dag(node('a'), node('a'))],
  ['not in the plan', dag(node('a', 'z'))],
  ['over the limit of 200', dag(...Array.from({ length: 201 }, (_, i) => node(`n${i}`)))],
])('P1: a bad plan is retried once with the reason (%s), then falls back', async (reason, bad) => {
  const r = await run({ decompose: [bad, bad] })

  expect(r.purposes()).toEqual(['decompose', 'decompose', 'main'])
  expect(r.seen(1).at(-1)).toContain(reason)
  expect(r.data('plan/decompose')).toMatchObject([
    { decision: 'fallback', reason: expect.stringContaining(reason) },
  ])
  expect(r.order).toEqual(['execute'])
})

test('P1: a plan lives for one turn, and the planner sees the turn before', async () => {
  const r = await run({ decompose: [TWO, SIMPLE], main: ['A', 'B', 'Answer'] })
  await r.send('And now?')

  expect(r.seen(-2)).toEqual(['Hi', 'Answer', 'And now?'])
  expect(planSlice.of(r.agent.state).plan.nodes).toHaveLength(1)
})

test('P1: a planning request that waits is made anew when the agent changes', async () => {
  const r = rig({ file: { strategy: 'plan' }, decompose: [SIMPLE] })
  await r.input(controls.pause, addInput('followup', 'Hi'))
  await r.input(configure({ plan: { decomposePrompt: 'Mine' } }), controls.continue)

  expect(r.requests.map(({ system }) => system)).toEqual(['Mine', ''])
})

test('P2: nodes run in topological order, ties in plan order, each told where it stands', async () => {
  const r = await run({
    plan: dag(node('join', 'y', 'x'), node('y', 'root'), node('x', 'root'), node('root')),
  })

  expect(r.order).toEqual(['root', 'y', 'x', 'join'])
  expect(r.seen(3).at(-1)).toMatch(/node "y".*Do y.*- root \(done\): Did it/s)
})

test('P2: in a big plan, a node is told only of its neighbours', async () => {
  const chain = Array.from({ length: 20 }, (_, i) => node(`n${i}`, ...(i ? [`n${i - 1}`] : [])))
  const r = await run({ plan: dag(...chain) })

  expect(
    r
      .seen(11)
      .at(-1)
      .match(/^- \w+/gm),
  ).toEqual(['- n4', '- n5', '- n6', '- n7', '- and'])
  expect(r.seen().at(-1).match(/^- n/gm)).toHaveLength(20)
})

test('P2: a peer message waits for the next intro, and passes through pre-step', async () => {
  const offered = []
  const spy = hook('agent/pre-step', ({ messages }, next) => {
    offered.push(...messages.map(({ source }) => source.via))
    return next()
  })
  const r = await run({
    main: [{ ...calls(['t']), during: sending('peer', 'Psst') }],
    plugins: [spy],
  })

  expect(r.seen(2).join()).not.toContain('Psst')
  expect(r.seen(4).at(-1)).toBe('[peer message] Psst')
  expect(offered).toEqual(['followup', 'peer'])
})

test.each([[['agent_stop']], [['update_step', { action: 'mark_done' }]]])(
  'P3: %j ends the node with no further step',
  async (call) => {
    const r = await run({ main: [calls(call)] })

    expect(r.purposes().slice(0, 3)).toEqual(['decompose', 'main', 'summary'])
    expect(r.leaves).toEqual(['a done', 'b done'])
  },
)

test('P3: steering keeps the running node open', async () => {
  const r = await run({ main: [{ ...calls(['agent_stop']), during: sending('steer', 'Wait') }] })

  expect(r.purposes().slice(0, 4)).toEqual(['decompose', 'main', 'main', 'summary'])
  expect(r.seen(2).at(-1)).toBe('Wait')
})

test('P3: steering that comes during the summary goes to the next node', async () => {
  const r = await run({ summary: [{ text: '{}', during: sending('steer', 'Late') }] })

  expect(r.seen(3).slice(-2)).toEqual([expect.stringContaining('node "b"'), 'Late'])
})

test("P4: a node gets the model's summary, or a default if that fails", async () => {
  const r = await run({ summary: ['So: {"verb": "Read", "object": "files"}', error('key')] })

  expect(r.data('plan/leave').map(({ verb, object }) => `${verb} ${object}`)).toEqual([
    'Read files',
    'Finished b',
  ])
  expect(r.ends()).toEqual(['completed'])
})

test.each([
  ['a cancel', { during: (agent) => agent.input(cancel('Stop')) }],
  ['an error', error('key')],
])('P4: %s leaves the node interrupted, without hooks', async (_, reply) => {
  const fired = []
  const r = await run({
    main: [reply],
    plugins: [hook('agent.step_leave', (event) => void fired.push(event))],
  })

  expect([r.leaves, fired]).toEqual([['a interrupted'], []])
})

test("P5: in simple mode the node's reply is the answer, if it ended with one", async () => {
  const replied = await run({ plan: SIMPLE })
  const stopped = await run({ plan: SIMPLE, main: [calls(['agent_stop'])] })

  expect(replied.purposes()).toEqual(['decompose', 'main'])
  expect(stopped.requests.map(({ toolChoice }) => toolChoice)).toEqual([
    undefined,
    undefined,
    'none',
  ])
})

test.each([
  ['max-tokens', { text: 'Cut', finish: 'length' }],
  ['completed', calls(['end'])],
])('P5: a turn that ends early (%s) skips the other nodes and the answer', async (kind, reply) => {
  const tools = [tool('end', { run: () => ({ ...success('Bye'), concludes: true }) })]
  const r = await run({ main: [reply], tools })

  expect([r.order, r.data('step/start').length, r.ends()]).toEqual([['a'], 1, [kind]])
})

test.each([
  [{ action: 'add_step', id: 'c', description: 'C', depends_on: ['b'] }, ['a', 'b', 'c']],
  [{ action: 'remove_step', id: 'b' }, ['a']],
  [{ action: 'mark_done', id: 'b' }, ['a']],
  [{ action: 'replan', dag: [node('a'), node('z', 'a')] }, ['a', 'z']],
])('P7: update_step %j revises the plan', async (update, order) => {
  const r = await run({
    main: [calls(['think_and_reason', { thought: 'Hm' }], ['update_step', update])],
  })

  expect(r.order).toEqual(order)
  expect(r.data('plan/revise')).toMatchObject([{ revision: 1 }])
})

test.each([
  [{ action: 'remove_step', id: 'a' }, 'running node'],
  [{ action: 'replan', dag: [node('z')] }, 'running node'],
  [{ action: 'replan', dag: [node('a', 'b'), node('b', 'a')] }, 'cycle'],
  [{ action: 'add_step', id: 'b', description: 'B' }, 'two nodes'],
  [{ action: 'mark_done', id: 'z' }, 'no node'],
])('P7: update_step %j is refused and changes nothing', async (update, reason) => {
  const r = await run({ main: [calls(['update_step', update])] })

  expect(r.data('tool/result')[0].isError).toBe(true)
  expect(r.results()[0]).toContain(reason)
  expect([r.order, r.data('plan/revise')]).toEqual([['a', 'b'], []])
})

test('P7: a replan keeps the nodes that are over', async () => {
  const r = await run({
    main: [
      'A',
      calls(['update_step', { action: 'replan', dag: [node('b', 'a'), node('c', 'a')] }]),
    ],
  })
  expect(r.order).toEqual(['a', 'b', 'c'])
})

test('P8: listeners can relabel a node and reword its summary', async () => {
  const hooks = {
    'agent.step_intro': (event) => void Object.assign(event, { overridePhase: 'Label' }),
    'agent.step_leave': (event) =>
      void Object.assign(event, { overrideVerb: 'V', overrideObject: 'O' }),
  }
  const r = await run({ plugins: [{ name: 'p', hooks }] })

  expect(r.data('plan/leave')[0]).toMatchObject({
    nodeId: 'a',
    phase: 'Label',
    verb: 'V',
    object: 'O',
  })
  expect(r.data('hook/change')[0]).toEqual({
    plugin: 'p',
    hook: 'agent.step_intro',
    fields: ['overridePhase'],
  })
})

test('P8: an abort at intro skips the node, and its dependents still run', async () => {
  const r = await run({
    plugins: [hook('agent.step_intro', ({ nodeId }) => nodeId === 'a' && abort())],
  })

  expect(r.leaves).toEqual(['a skipped', 'b done'])
  expect(r.purposes()).toEqual(['decompose', 'main', 'summary', 'main'])
})

test('P8: an abort at leave skips the remaining nodes, but not the answer', async () => {
  const r = await run({ plugins: [hook('agent.step_leave', abort)] })
  expect([r.order, r.requests.at(-1).toolChoice]).toEqual([['a'], 'none'])
})

test.each([
  ['endStep', (event) => void Object.assign(event, { endStep: true })],
  ['an abort', abort],
])('P8: %s after a step ends the node', async (_, listener) => {
  const r = await run({ main: [calls(['t'])], plugins: [hook('agent.step_iteration', listener)] })
  expect(r.purposes().slice(0, 3)).toEqual(['decompose', 'main', 'summary'])
})

test.each([
  ['agent.tool_call', { arguments: { n: 2 } }, '{"n":2}'],
  ['agent.tool_call', { cancel: true }, 'A hook cancelled this call.'],
  ['agent.tool_call', 'abort', 'A hook cancelled this call.'],
  ['agent.tool_return', { result: 'Mine' }, 'Mine'],
  ['agent.tool_return', { skipAppend: true }, '[result hidden]'],
  ['agent.tool_return', 'abort', '[result hidden]'],
])('P8: %s with %j changes a regular tool, and no built-in one', async (name, change, result) => {
  const r = await run({
    main: [calls(['echo', { n: 1 }], ['think_and_reason', { thought: 'Hm' }])],
    tools: [tool('echo', { run: (input) => success(JSON.stringify(input)) })],
    plugins: [
      hook(name, (event) => void (change === 'abort' ? abort() : Object.assign(event, change))),
    ],
  })
  expect(r.results()).toEqual([result, 'Noted.'])
})

test('P9: the plan events carry their documented fields', async () => {
  const r = await run()

  expect(r.data('plan/decompose')).toEqual([
    { decision: 'dag', dag: [node('a'), node('b', 'a')], reason: 'r' },
  ])
  expect(r.data('plan/intro')[1]).toEqual({
    nodeId: 'b',
    phase: 'b',
    index: 2,
    simple: false,
    description: 'Do b',
  })
  expect(r.data('plan/leave')[1]).toEqual({
    nodeId: 'b',
    phase: 'b',
    outcome: 'done',
    verb: 'Did',
    object: 'it',
  })
})
