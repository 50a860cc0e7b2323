import { createHash } from 'node:crypto'
import { expect } from 'vitest'
import { apply, fold } from '../agent/fold'
import { addInput, cancel } from '../agent/inbox'
import { bodyText } from '../agent/provider'
import { buildRequest } from '../agent/request'
import { heldCalls, initialState } from '../agent/state'
import { controls, debugSlice } from '../debugger/state'
import { configure } from '../formats/agent-file'
import { readLogFile, writeEntry, writeHeader } from '../formats/log-file'
import { Log } from '../log/log'
import { textOf } from '../log/message'
import { pairCalls } from '../log/surface'
import { duePolicy, roundsSlice } from '../plugins/rounds/state'
import { isUserHook } from '../plugins/user-hooks/state'
import { openAiChatFormat } from '../providers/openai-chat/encode'
import { forkLog } from '../rerun/fork'
import { replay } from '../rerun/replay'
import { law } from '../testing/law'
import { expectPaired } from '../testing/paired'
import { playScript } from '../testing/random-run'

/** Rebuilds every body from the exported file alone. The surface must need no mending. */
function rebuildBodies({ log, plugins }) {
  const file = writeHeader({ id: 'x' }) + log.entries().map(writeEntry).join('')
  const state = initialState()
  const bodies = []

  for (const event of readLogFile(file).log.events) {
    if (event.type === 'request/start') {
      const body = bodyText(openAiChatFormat, buildRequest(state))
      expect(createHash('sha256').update(body).digest('hex')).toBe(event.data.bodyHash)
      bodies.push(body)

      // The simulator is asked while a call is open, and is sent none of the surface.
      const messages = state.surface.items.map(({ message }) => message)
      if (event.data.purpose !== 'simulation') expect(pairCalls(messages)).toEqual(messages)
    }
    apply(state, event, plugins)
  }
  return bodies
}

/** A length at which storage can leave a log: an action's closing events are stored together. */
function stoppingPlace({ agent }, pick) {
  const places = agent.log.events.filter(
    ({ type, end, input }) => end || input || type === 'request/start',
  )
  return places[pick % places.length].seq + 1
}

function expectBalanced(run) {
  const pairs = [
    'turn/start turn/end',
    'step/start step/end',
    'plan/intro plan/leave',
    'tool/call tool/result',
  ]
  for (const [opens, closes] of pairs.map((pair) => pair.split(' '))) {
    expect(run.data(closes).length, closes).toBe(run.data(opens).length)
  }
}

law(
  'L3 and X4: every body is rebuilt from the log, with each call followed by its result',
  (run) => {
    expect(rebuildBodies(run.agent)).toEqual(run.bodies)
    run.bodies.forEach(expectPaired)
    expectBalanced(run)
  },
)

law(
  'E5 and E6: a crash after any event is closed, and the session goes on',
  async (run, script) => {
    for (const pick of script.picks) {
      const log = new Log(run.agent.log.entries(0, 1 + (pick % run.agent.log.length)))
      const reopened = playScript(script, { log, fed: Infinity })
      // A call that waits for the user outlasts a crash, and its answer would set the turn going.
      const isHeld = heldCalls(reopened.agent.state).length > 0
      await reopened.input(...(isHeld ? [cancel('Stop', { keepInbox: true })] : []))
      expect(reopened.bodies).toEqual([])

      await reopened.input(addInput('followup', 'After the crash'))
      rebuildBodies(reopened.agent).forEach(expectPaired)
      expectBalanced(reopened)
    }
  },
)

law('D5: a fork from any stop sends the bodies that its parent sent', async (run, script) => {
  const { log, plugins } = run.agent
  const ends = log.events.filter(({ end }) => end)

  for (const pick of ends.length > 0 ? script.picks : []) {
    const actions = pick % ends.length
    const { from } = ends[actions].end
    const state = fold(log.eventsIn(0, from), plugins)
    // Between turns a fork is idle, like any log that is opened, so there is nothing to compare.
    if (!state.turn) continue

    const fork = playScript(script, { log: forkLog(log, from, 0), fed: actions })
    const isActive = duePolicy(roundsSlice.of(state)) !== undefined
    await fork.input(...(isActive ? [{ type: 'round/resume', data: {} }] : []), controls.continue)

    const sentBefore = run.events('request/start').filter(({ seq }) => seq < from).length
    expect(fork.bodies).toEqual(run.bodies.slice(sentBefore))
  }
})

law('D6: a run replays from its log, also after a crash', async (run, script) => {
  const log = new Log(run.agent.log.entries(0, stoppingPlace(run, script.picks[0])))
  const reopened = playScript(script, { log, fed: Infinity })
  await reopened.input()
  await reopened.input(addInput('followup', 'After the crash'))

  for (const { agent, data } of [run, reopened]) {
    const result = await replay(agent.log, {
      plugins: agent.plugins.filter(({ name }) => !isUserHook(name)),
      format: () => openAiChatFormat,
    })
    expect(result).toEqual({ requests: data('request/start').length })
  }
})

law('D5: a single-stepped run sends the bodies of an uninterrupted one', async (run, script) => {
  const stepped = playScript(script)
  await stepped.input(controls.pause, script.opening)
  while (debugSlice.of(stepped.agent.state).pausedAt) await stepped.input(controls.step)

  expect(stepped.bodies).toEqual(run.bodies)
})

/** The texts that were sent in, but for those that the user took back while they waited. */
function standingInput({ log, plugins }) {
  const state = initialState()
  const texts = new Set()
  const waiting = () => [
    ...state.inbox.items.map(({ message }) => textOf(message.content)),
    ...roundsSlice.of(state).policies.map(({ goal }) => goal),
  ]

  for (const event of log.events) {
    const { type, data, input } = event
    const isRemoval = input && ['inbox/remove', 'agent/cancel', 'round/end'].includes(type)
    const before = isRemoval ? waiting() : []
    apply(state, event, plugins)

    for (const text of before) if (!waiting().includes(text)) texts.delete(text)
    if (type === 'round/begin') texts.add(data.goal)
    if (type === 'inbox/add' && input) texts.add(textOf(data.message.content))
  }
  return [...texts]
}

law(
  'T1: all input reaches a request, still waits, or was removed by the user',
  async (_, script) => {
    // A Stop soon after a steer leaves it on its way to the model, which chance alone seldom does.
    const at = script.picks[0] % 20
    const hurried = [
      [at, addInput('steer', 'A late steer')],
      [at + 1 + (script.picks[1] % 3), cancel('Stop', { keepInbox: true })],
    ]
    // An edit may reword a message, delete it or answer it, so there are none.
    const run = playScript({ ...script, edits: [], inputs: [...script.inputs, ...hurried] })
    await run.input(script.opening)

    // What still waits shows that it does by arriving, once the agent is set going and nothing fails.
    const calm = {
      ...script,
      scripted: false,
      main: [],
      decompose: [],
      summary: [],
      compaction: [],
    }
    const later = playScript(calm, { log: new Log(run.agent.log.entries()), fed: Infinity })
    await later.input(configure({ hooks: [] }))
    for (const _ of [...roundsSlice.of(later.agent.state).policies]) {
      await later.input({ type: 'round/resume', data: {} })
    }
    await later.input(addInput('followup', 'Anything else?'))

    const sent = [...run.requests, ...later.requests]
      .filter(({ purpose }) => purpose === 'main')
      .flatMap(({ messages }) => messages.map(({ content }) => textOf(content)))
      .join('\n')
    expect(standingInput(run.agent).filter((text) => !sent.includes(text))).toEqual([])
  },
)

law('a result is marked as simulated just if the simulator made it up', (run, script) => {
  // A hook may put other words in a result's place.
  if (script.scripted) return

  for (const { content, simulated = false } of run.data('tool/result')) {
    expect(simulated).toBe(textOf(content) === 'Made up')
  }
})
