import fc from 'fast-check'
import { addInput, cancel } from '../agent/inbox'
import { heldCalls } from '../agent/state'
import { success } from '../agent/tool'
import { editEvent } from '../debugger/edits'
import { stopAt } from '../debugger/stops'
import { configure } from '../formats/agent-file'
import { digest } from '../lib/digest'
import { beginRounds } from '../plugins/rounds/state'
import { pickEdit } from './random-edits'
import { calls, dag, MODEL, node, rig, SIMPLE } from './rig'
import { seededRandom } from './seeded-random'

const TOOLS = [
  { kind: 'mock', name: 'safe', result: 'ok', parallel: true },
  { kind: 'mock', name: 'long', result: 'x'.repeat(700) },
  { kind: 'mock', name: 'next', result: 'Over', cases: [{ result: 'First', once: true }] },
  { kind: 'builtin', name: 'write_file' },
  { kind: 'builtin', name: 'read_file' },
  { kind: 'manual', name: 'ask' },
]

const CALLS = [
  ...[1, 2, 3].map((n) => ['safe', { n }]),
  ...[['long'], ['next'], ['unknown'], ['agent_stop']],
  ['write_file', { path: 'a', content: 'b' }],
  ['read_file', { path: 'a' }],
  ['report_goal', { status: 'complete' }],
]

const HOOK = `export default {
  'tools/post-execute'({ name }, next, agent) {
    if (name === 'long') agent.inject('That was long')
    return next()
  },
  'agent/turn-stopping'(_, agent) {
    if (!agent.memory.hasChecked) agent.steer('Check it')
    agent.memory.hasChecked = true
  },
}`

/** A model whose reply depends only on `seed` and the request. Only one with an even seed calls the manual tool. */
export function modelOf(seed) {
  return ({ purpose, system, messages }) => {
    const asked = JSON.stringify([seed, system, messages.map(({ content }) => content)])
    const random = seededRandom(
      Buffer.from(digest(asked)).reduce((sum, byte) => (sum * 31 + byte) | 0),
    )
    const choose = (list) => list[Math.floor(random() * list.length)]
    const usage = { inputTokens: Math.ceil(asked.length / 4), outputTokens: 5 }
    const known = seed % 2 === 0 ? [...CALLS, ['ask']] : CALLS

    if (purpose === 'decompose') return choose([SIMPLE, dag(node('a'), node('b', 'a'))])
    if (purpose === 'summary') return '{"verb": "Did", "object": "it"}'
    if (purpose !== 'main' || random() < 0.35) return { text: choose(['Yes', 'No']), usage }
    return { ...calls(...Array.from({ length: choose([1, 1, 2]) }, () => choose(known))), usage }
  }
}

const message = fc
  .tuple(fc.constantFrom('followup', 'steer', 'steer', 'inject', 'peer'), fc.nat(99))
  .map(([kind, n]) => addInput(kind, `A ${kind} (${n})`))

const input = fc.oneof(
  { weight: 3, arbitrary: message },
  fc.constantFrom(
    cancel('Stop'),
    cancel('Stop', { keepInbox: true }),
    configure({ system: 'Changed' }),
    { type: 'file/write', data: { path: 'a', text: 'By hand' } },
  ),
)

const opening = fc.oneof(
  { weight: 5, arbitrary: fc.nat(99).map((n) => addInput('followup', `Go (${n})`)) },
  fc.constantFrom(beginRounds('goal', 'Win'), beginRounds('ralph', 'Win')),
)

/** A session whose agent is all in its log, so that it can be rerun. Inputs and edits go by the number of their stop. */
export function sessionArbitrary({ hasEdits }) {
  const atStops = (arbitrary, maxLength) =>
    fc.array(fc.tuple(fc.noBias(fc.nat(90)), arbitrary), { maxLength, size: 'max' })

  return fc.record({
    seed: fc.nat().map((n) => n - (n % 2)),
    strategy: fc.constantFrom('react', 'react', 'plan'),
    isHooked: fc.constantFrom(false, false, false, true),
    openings: fc.array(opening, { minLength: 1, maxLength: 3, size: 'max' }),
    inputs: atStops(input, 5),
    edits: atStops(fc.nat(), hasEdits ? 10 : 0),
  })
}

export async function recordSession({ seed, strategy, isHooked, openings, inputs, edits }) {
  const model = modelOf(seed)
  let stop = 0

  const gate = (agent) => {
    const { state, plugins } = agent
    const due = (list) => list.filter(([at]) => at === stop).map(([, item]) => item)

    for (const draft of due(inputs)) agent.input(draft)
    for (const pick of due(edits)) if (stopAt(state, plugins)) agent.input(...pickEdit(state, pick))
    for (const { id: callId } of heldCalls(state))
      agent.input(editEvent(state, { kind: 'result', callId, ...success(`Typed at ${stop}`) }))

    stop++
    return true
  }

  const run = rig({
    ...{ gate, main: model, decompose: model, summary: model, compaction: model },
    file: {
      ...{ strategy, tools: TOOLS },
      system: 'Be good.',
      model: { ...MODEL, contextWindow: 1500, price: { input: 1, output: 1 } },
      hooks: isHooked ? [{ name: 'meddler', code: HOOK }] : [],
      limits: { maxSteps: 6 },
      rounds: { maxRounds: 2 },
    },
  })
  for (const draft of openings) await run.input(draft)
  return run.agent.log
}

const toolName = fc.constantFrom('safe', 'long', 'next', 'write_file')
const range = fc.oneof(
  fc.record({ min: fc.nat(6) }),
  fc.record({ max: fc.nat(8) }),
  fc.nat(4).map((min) => ({ min, max: min + 2 })),
)
const counted = fc.tuple(toolName, range).map(([name, bounds]) => ({ name, min: 0, ...bounds }))
const either = (type, value) => fc.record({ type: fc.constantFrom(type, `not-${type}`), value })

export const assertionsArbitrary = fc.array(
  fc.oneof(
    either(
      'trajectory:tool-used',
      fc.oneof(toolName, counted, fc.uniqueArray(toolName, { minLength: 1 })),
    ),
    either(
      'trajectory:tool-args-match',
      fc.constantFrom(1, 2, 3).map((n) => ({ name: 'safe', args: { n } })),
    ),
    either('trajectory:step-count', fc.oneof(range, counted)),
    either('contains', fc.constant('Yes')),
  ),
  { minLength: 1, maxLength: 3 },
)
