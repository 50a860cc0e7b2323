import fc from 'fast-check'
import { addInput, cancel } from '../agent/inbox'
import { defineSlice } from '../agent/slice'
import { batchOf, heldCalls } from '../agent/state'
import { success } from '../agent/tool'
import { editEvent } from '../debugger/edits'
import { debugGate } from '../debugger/gate'
import { stopAt } from '../debugger/stops'
import { configure } from '../formats/agent-file'
import { textContent } from '../log/message'
import { StepAbortError } from '../plugins/plan/hooks'
import { beginRounds, dropGoal } from '../plugins/rounds/state'
import { testEnvironment } from './environment'
import { editsArbitrary, pickEdit } from './random-edits'
import { calls, dag, error, MODEL, node, rig, SIMPLE, tool } from './rig'

const call = fc.constantFrom(
  ['safe', { n: 1 }],
  ['safe', { n: 1 }, 'same'],
  ['safe', { n: 2 }],
  ['long'],
  ['next'],
  ['broken'],
  ['safe', '{"n'],
  ['unknown'],
  ['ask', { n: 1 }],
  ['ask', { n: 2 }],
  ['end'],
  ['write_file', { path: 'a', content: 'b' }],
  ['agent_stop'],
  ['update_step', { action: 'add_step', id: 'd', description: 'D' }],
  ['update_step', { action: 'mark_done' }],
  ['update_step', { action: 'remove_step', id: 'c' }],
  ['report_goal', { status: 'complete' }],
)

/** Each has words of its own, by which a law can follow it. */
const message = fc
  .tuple(
    fc.constantFrom('followup', 'steer', 'steer', 'inject', 'peer', 'goal', 'ralph'),
    fc.noBias(fc.nat()),
  )
  .map(([kind, n]) =>
    (kind === 'goal' || kind === 'ralph' ? beginRounds : addInput)(kind, `A ${kind} (${n})`),
  )

const control = fc.constantFrom(
  cancel('Stop'),
  cancel('Stop', { keepInbox: true }),
  cancel('Stop', { keepInbox: true }),
  configure({ system: 'Changed' }),
  configure({ simulate: true }),
  { type: 'round/resume', data: {} },
  { type: 'round/resume', data: {} },
  { type: 'inbox/remove', data: { id: 2 } },
  dropGoal({ id: 1 }),
)

const input = fc.oneof(message, control)

const failure = fc
  .constantFrom('server', 'dropped', 'overflow', 'overflow', 'key')
  .map((kind) => error(kind))

const mainReply = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.array(call, { minLength: 1, maxLength: 4 }).map((list) => calls(...list)),
  },
  { weight: 4, arbitrary: fc.constantFrom({ text: 'Some words' }, { text: 'More words' }, {}) },
  { weight: 3, arbitrary: failure.map((reply) => ({ text: 'Half', ...reply })) },
  { weight: 1, arbitrary: fc.constant({ text: 'Cut', ...calls(['safe']), finish: 'length' }) },
)

const sideReply = (...texts) =>
  fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...texts).map((text) => ({ text })) }, failure)

/** Each reply may come with input that lands while it streams, and with no token counts. */
const replies = (reply) =>
  fc.array(
    fc.tuple(
      reply,
      fc.oneof({ weight: 7, arbitrary: fc.constant(undefined) }, input),
      fc.option(fc.nat(1000), { freq: 30 }),
    ),
    {
      maxLength: 20,
      size: 'max',
    },
  )

const DIAMOND = dag(node('a'), node('b', 'a'), node('c', 'a'))

export const scriptArbitrary = fc.record({
  strategy: fc.constantFrom('react', 'plan'),
  opening: fc.constantFrom(
    addInput('followup', 'Go'),
    addInput('followup', 'Go'),
    beginRounds('goal', 'Win'),
    beginRounds('ralph', 'Win'),
  ),
  hooked: fc.boolean(),
  /** The sandbox is slow beside the loop, so only some runs have a user's hook. */
  scripted: fc.constantFrom(false, false, false, true),
  /** Its listener for every event is slower still. */
  isObserving: fc.constantFrom(false, false, false, false, false, true),
  main: replies(mainReply),
  decompose: replies(sideReply(DIAMOND, DIAMOND, DIAMOND, SIMPLE, 'No JSON')),
  summary: replies(sideReply('{"verb": "Did", "object": "it"}', 'No JSON')),
  compaction: replies(sideReply('Short.', '')),
  simulation: replies(sideReply('<result>Made up</result>', '<error>Made up</error>', 'No tags')),
  /** What becomes of a call that waits: the setting has it simulated, or the user does, or types its result. */
  waiting: fc.constantFrom('setting', 'setting', 'simulate', 'result'),
  /** Input by the number of actions that come before it. */
  inputs: fc.array(fc.tuple(fc.nat(80), input), { maxLength: 5 }),
  edits: editsArbitrary,
  picks: fc.array(fc.nat(), { minLength: 3, maxLength: 3 }),
})

const tools = [
  tool('safe', { parallel: true }),
  tool('long', { parallel: true, run: () => success('x'.repeat(500)) }),
  tool('broken', { run: () => Promise.reject(new Error('Boom')) }),
  tool('end', { run: () => ({ ...success('Bye'), concludes: true }) }),
]

const meddler = {
  name: 'meddler',
  hooks: {
    'tools/post-execute'({ name }, next, agent) {
      if (name === 'long') agent.inject('That was long')
      return name === 'safe' ? { content: textContent('Replaced'), isError: false } : next()
    },
    'agent/turn-stopping'(_, agent) {
      if (agent.state.turn.steps === 1) agent.steer('Check it')
    },
    'agent.step_intro'({ nodeId }) {
      if (nodeId === 'b') throw new StepAbortError()
    },
  },
}

export const PRICE = { input: 1e6, output: 3e6 }

const MANUAL = { kind: 'manual', name: 'unknown' }

const ASKED = { kind: 'manual', name: 'ask', parallel: true }

const SEQUENCE = {
  kind: 'mock',
  name: 'next',
  result: 'Over',
  cases: ['One', 'Two'].map((result) => ({ result, once: true })),
}

const OBSERVER = `'session/event'({ type }, agent) {
    if (type === 'step/end' && Math.random() < 0.3) agent.inject('Step ' + agent.step + ' ended')
  },`

/** Leans on all that could differ between a run and its fork: chance, the clock, memory and observers. */
const gambler = (isObserving) => `export default {
  sections: (agent) => [Date.now() + ' ' + Math.random() + JSON.stringify(agent.memory)],
  async 'llm/stream'(request, next, agent) {
    const luck = Math.random()
    const reply = await next({ buffer: luck < 0.3 })
    console.log(luck)
    if (luck < 0.03) throw new Error('Unlucky')
    agent.memory.requests = (agent.memory.requests ?? 0) + 1
    return luck < 0.1 ? { error: { kind: 'server', message: 'Injected' } } : reply
  },
  async 'tools/execute'(call, next, agent) {
    const output = await next()
    const luck = Math.random()
    if (luck < 0.1) throw new Error('Unlucky')
    if (luck < 0.3) agent.inject('After ' + call.name)
    return luck < 0.5 ? { content: 'Wrapped ' + luck } : output
  },
  'agent/inbox'(items, agent) {
    if (items.some(({ kind }) => kind === 'peer')) agent.memory.sawPeer = true
  },
  ${isObserving ? OBSERVER : ''}
}`

/** Counts from the log, so that a fork goes on in the script where its parent stood. */
const counts = defineSlice(
  () => ({ actions: 0, main: 0, decompose: 0, summary: 0, compaction: 0, simulation: 0 }),
  (count, { type, data, end }) => {
    if (end) count.actions++
    if (type === 'request/start') count[data.purpose]++
  },
)

/** A manual tool's result is the user's to give, so that is no edit. */
const answersManualCall = ({ data }, state) =>
  data.decision?.kind === 'answer' &&
  batchOf(state).some(({ id, manual }) => manual && id === data.callId)

/**
 * An agent that plays `script`. `fed` is the last stop whose input the log already holds.
 * With `isManual`, one tool waits for the user. `edited` lists the seqs of the edits that it made.
 */
export function playScript(script, { log, fed = -1, plugins = [], isManual } = {}) {
  const edited = []

  const reply = ({ purpose }, agent) => {
    const [scripted, during, inputTokens] =
      script[purpose][counts.of(agent.state)[purpose] - 1] ?? []
    const usage = inputTokens === null ? null : { inputTokens, outputTokens: 1 }
    return scripted && { ...scripted, usage, during: () => during && agent.input(during) }
  }

  const gate = (agent) => {
    const { actions } = counts.of(agent.state)
    if (actions > fed) {
      fed = actions
      agent.input(...script.inputs.filter(([at]) => at === actions).map(([, draft]) => draft))

      for (const [at, pick] of script.edits) {
        if (at !== actions || !stopAt(agent.state, agent.plugins)) continue
        const drafts = pickEdit(agent.state, pick)
        if (!answersManualCall(drafts[0], agent.state))
          edited.push(...drafts.map((_, index) => agent.log.length + index))
        agent.input(...drafts)
      }
    }
    for (const { id: callId } of script.waiting === 'setting' ? [] : heldCalls(agent.state)) {
      const kind = script.waiting ?? 'result'
      agent.input(editEvent(agent.state, { kind, callId, ...success('Typed') }))
    }
    return debugGate(testEnvironment())(agent)
  }

  const run = rig({
    log,
    gate,
    tools,
    plugins: [{ name: 'counts', slice: counts }, ...(script.hooked ? [meddler] : []), ...plugins],
    file: {
      strategy: script.strategy,
      model: { ...MODEL, contextWindow: 1000, price: PRICE },
      tools: [
        { kind: 'builtin', name: 'write_file' },
        SEQUENCE,
        ASKED,
        ...(isManual ? [MANUAL] : []),
      ],
      hooks: script.scripted ? [{ name: 'gambler', code: gambler(script.isObserving) }] : [],
      ...(script.waiting === 'setting' && { simulate: true }),
      limits: { maxSteps: 8 },
      stall: { repeats: 3 },
      compaction: { maxResultChars: 300 },
      rounds: { maxRounds: 3 },
    },
    ...{ main: reply, decompose: reply, summary: reply, compaction: reply, simulation: reply },
  })
  return { ...run, edited }
}
