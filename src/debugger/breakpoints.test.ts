import { expect, test } from 'vitest'
import { addInput } from '../agent/inbox'
import { sandbox } from '../testing/environment'
import { calls, dag, node, rig, tool } from '../testing/rig'
import { searchStops, testCondition } from './condition'
import { controls, debugSlice, resume, setBreakpoints } from './state'
import { describeStop } from './stops'

const evaluate = async (main, input) => (await sandbox.run({ main, input })).value

function planned() {
  const r = rig({
    file: { strategy: 'plan' },
    decompose: [dag(node('a'), node('b'), node('c'))],
    main: [
      calls(['t', { n: 1 }], ['u', { n: 2 }]),
      { text: 'Big', usage: { inputTokens: 9000, outputTokens: 1 } },
    ],
    tools: [tool('t', { parallel: true }), tool('u', { parallel: true })],
  })
  const paused = () => debugSlice.of(r.agent.state).pausedAt
  return { ...r, paused, where: () => paused() && describeStop(paused()) }
}

const on = (kind, value, enabled = true) => setBreakpoints([{ kind, value, enabled }])

test.each([
  ['stop', 'after decompose', 'after decompose'],
  ['tool', 't', 'before tool · t, u'],
  ['node', 'b', 'node intro · b'],
  ['condition', 'tool === "t" && args.n === 1 && result', 'after tool · u'],
  ['condition', 'stop === "after step" && (reply === "Big" || args.deep.er)', 'after step · a'],
])('D7: a %s breakpoint on %s pauses once, at %s', async (kind, value, where) => {
  const r = planned()
  await r.input(on(kind, value), addInput('followup', 'Hi'))
  expect([r.where(), r.paused().because]).toEqual([where, `Breakpoint: ${value}`])

  await r.input(controls.continue)
  expect(r.ends()).toEqual(['completed'])
})

test('a breakpoint that is off does nothing', async () => {
  const r = planned()
  await r.input(on('tool', 't', false), addInput('followup', 'Hi'))
  expect(r.ends()).toEqual(['completed'])
})

test('D7: a condition that throws pauses, and says why', async () => {
  const r = planned()
  await r.input(on('condition', 'nope > 1'), addInput('followup', 'Hi'))
  expect(r.paused().because).toContain("'nope' is not defined")
})

test('D2: over, out and run to node each go their own distance', async () => {
  const r = planned()
  await r.input(controls.pause, addInput('followup', 'Hi'))
  const places = []

  for (const control of [
    controls.over,
    controls.out,
    resume({ node: 'c' }),
    controls.out,
    controls.out,
  ]) {
    await r.input(control)
    places.push(r.where())
  }
  expect(places).toEqual([
    'after step · a',
    'node leave',
    'node intro · c',
    'node leave',
    'turn stopping',
  ])
})

test('D7: the condition of a breakpoint finds the same stop in the past', async () => {
  const condition = 'promptTokens > 8000'
  const r = planned()
  await r.input(on('condition', condition), addInput('followup', 'Hi'))
  const [where, { length }] = [r.where(), r.agent.log]
  await r.input(setBreakpoints([]), controls.continue)

  const [first] = await searchStops(sandbox, condition, r.agent.log.events)
  expect([describeStop(first), first.seq]).toEqual([where, length + 2])
})

test('a condition that parses a result is false where that is not JSON', async () => {
  const facts = ['', '21 °C', '{oops', '{"n":2}'].map((result) => ({ result }))

  expect(await testCondition(sandbox, 'JSON.parse(result).n > 1', facts)).toEqual([
    false,
    false,
    false,
    true,
  ])
  await expect(testCondition(sandbox, 'RegExp("(")', facts)).rejects.toThrow('SyntaxError')
})

test('a condition with bad syntax is refused before it meets any stop', async () => {
  await expect(testCondition(sandbox, 'step >', [])).rejects.toThrow('SyntaxError')
})

test('user code has no network, storage or host, and keeps nothing between calls', async () => {
  const probe =
    '() => [typeof fetch, typeof indexedDB, typeof process, typeof kept, globalThis.kept = 1]'
  await evaluate(probe)
  expect(await evaluate(probe)).toEqual(['undefined', 'undefined', 'undefined', 'undefined', 1])
})

test.each([
  ['deep recursion', 'function f() { return f() + 1 }', /stack/],
  [
    'a memory bomb',
    '() => { const all = []; for (;;) all.push(new Uint8Array(1 << 24)) }',
    /memory/,
  ],
])('%s is an error, and the sandbox carries on', async (_, code, message) => {
  await expect(evaluate(code)).rejects.toThrow(message)
  expect(await evaluate('(n) => n + 1', 1)).toBe(2)
})
