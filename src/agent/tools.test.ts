import { expect, test } from 'vitest'
import { Log } from '../log/log'
import { textContent } from '../log/message'
import { calls, hook, never, rig, tool } from '../testing/rig'
import { addInput } from './inbox'
import { success } from './tool'

const echo = tool('echo', {
  parameters: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
  run: ({ n }) => success(`n is ${n}`),
})

const thrower = tool('thrower', {
  run() {
    throw new Error('Boom')
  },
})

const answer = (approved) => ({ type: 'approval/answer', data: { callId: 'call_1', approved } })

test.each([
  ['invalid JSON', ['echo', '{"n":'], /not valid JSON/],
  ['a schema miss', ['echo', { n: 'one' }], /at #\/n.*number/],
  ['an unknown tool', ['nope'], /no tool named "nope". Tools: echo/],
  ['a throw', ['thrower'], /Boom/],
  ['a timeout', ['slow'], /timed out after 1 ms/],
  ['a schema that cannot be used', ['broken'], /schema of broken cannot be used/],
])('X1: %s is an error result that the model sees', async (_, call, message) => {
  const slow = tool('slow', { run: never, timeoutMs: 1 })
  const broken = tool('broken', { parameters: { $ref: '#/nowhere' } })
  const r = rig({ main: [calls(call)], tools: [echo, thrower, slow, broken] })
  await r.send()

  expect(r.data('tool/result')[0].isError).toBe(true)
  expect(r.seen().at(-1)).toMatch(message)
  expect(r.ends()).toEqual(['completed'])
})

test("X2: the log keeps the model's arguments and the rewritten ones", async () => {
  const rewrite = hook('tools/pre-execute', (use, next) => next({ ...use, arguments: '{"n":2}' }))
  const r = rig({ main: [calls(['echo', { n: 1 }])], tools: [echo], plugins: [rewrite] })
  await r.send()

  expect(r.data('tool/call')[0].arguments).toBe('{"n":1}')
  expect(r.data('tool/decision')[0].decision.arguments).toBe('{"n":2}')
  expect(r.results()).toEqual(['n is 2'])
})

test('X2: a denied call does not run', async () => {
  const deny = hook('tools/pre-execute', () => ({ kind: 'deny', reason: 'Not today' }))
  const r = rig({ main: [calls(['thrower'])], tools: [thrower], plugins: [deny] })
  await r.send()

  expect([r.results(), r.data('tool/start')]).toEqual([['Not today'], []])
})

test.each([
  [true, 't ran'],
  [false, 'The user denied this call.'],
])('X2: a call that asks waits across a reload, for the answer %s', async (approved, result) => {
  const tools = [tool('t', { hold: () => 'ask' })]
  const first = rig({ main: [calls(['t'])], tools })
  await first.send()

  const r = rig({ log: new Log(first.agent.log.entries()), tools })
  await r.input()
  expect([r.results(), r.ends()]).toEqual([[], []])

  await r.input(answer(approved))
  expect([r.results(), r.ends()]).toEqual([[result], ['completed']])
})

test('X2: the raw output is logged, and post-execute can replace it and add context', async () => {
  const hooks = {
    'tools/execute': async (_, next) => ({ ...(await next()), content: textContent('wrapped') }),
    'tools/post-execute'(_, __, agent) {
      agent.inject('Context')
      return success('replaced')
    },
  }
  const r = rig({
    main: [calls(['t'], ['t'])],
    tools: [tool('t')],
    plugins: [{ name: 'p', hooks }],
  })
  await r.send()

  expect(r.data('tool/output')[0].content).toEqual(textContent('wrapped'))
  expect(r.seen().slice(2)).toEqual(['replaced', 'replaced', 'Context', 'Context'])
})

test('X2: a call with outside effects is stored before it runs', async () => {
  const order = []
  const commit = async () => void order.push(r.agent.log.events.at(-1).type)
  const run = () => success(String(order.push('run')))
  const r = rig({
    commit,
    main: [calls(['in'], ['out'])],
    tools: [tool('in'), tool('out', { external: true, run })],
  })
  await r.send()

  expect(order).toEqual(['tool/start', 'run'])
})

test('X3: parallel calls run together, ten at most, and any other call is a barrier', async () => {
  const safe = (n) => Array.from({ length: n }, (_, i) => ['safe', { i, n }])
  const r = rig({
    main: [calls(...safe(12), ['alone'], ...safe(1))],
    tools: [tool('safe', { parallel: true }), tool('alone')],
  })
  await r.send()

  const batches = r.agent.log.events.filter(({ end }) => end?.action === 'announce')
  expect(batches.map(({ seq, end }) => seq - end.from + 1)).toEqual([10, 2, 1, 1])
})

test("X3: results are logged in the model's order, whichever finishes first", async () => {
  let release
  const slow = tool('slow', {
    parallel: true,
    run: () =>
      new Promise((resolve) => {
        release = resolve
      }),
  })
  const fast = tool('fast', {
    parallel: true,
    run() {
      setImmediate(() => release(success('slow')))
      return success('fast')
    },
  })
  const r = rig({ main: [calls(['slow'], ['fast'])], tools: [slow, fast] })
  await r.send()

  expect(r.results()).toEqual(['slow', 'fast'])
})

test('X4: a message that arrives between calls comes after their results', async () => {
  const run = () => {
    r.agent.input(addInput('steer', 'Wait'))
    return success('first')
  }
  const r = rig({ main: [calls(['a'], ['b'])], tools: [tool('a', { run }), tool('b')] })
  await r.send()

  expect(r.seen()).toEqual(['Hi', '', 'first', 'b ran', 'Wait'])
})

test.each([
  ['call', 2, ['user', 'assistant', 'user']],
  ['result', 3, ['user', 'assistant', 'tool', 'assistant', 'user']],
])('X4: deleting a %s leaves no half of a pair', async (_, id, roles) => {
  const r = rig({ main: [calls(['t'])], tools: [tool('t')] })
  await r.send()
  await r.input({
    type: 'surface/replace',
    data: { first: id, last: id, messages: [], reason: 'edit' },
  })
  await r.send()

  expect(r.requests.at(-1).messages.map(({ role }) => role)).toEqual(roles)
})

test('X5: a tool that concludes the turn leaves no request owed', async () => {
  const r = rig({
    main: [calls(['t'])],
    tools: [tool('t', { run: () => ({ ...success(''), concludes: true }) })],
  })
  await r.send()

  expect([r.requests.length, r.ends()]).toEqual([1, ['completed']])
})
