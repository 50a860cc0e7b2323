import { expect, test } from 'vitest'
import { addInput, cancel } from '../agent/inbox'
import { success } from '../agent/tool'
import { recordingSlice } from '../debugger/recording'
import { controls, debugSlice } from '../debugger/state'
import { configure } from '../formats/agent-file'
import { Log } from '../log/log'
import { isUserHook } from '../plugins/user-hooks/state'
import { openAiChatFormat } from '../providers/openai-chat/encode'
import { law } from '../testing/law'
import { calls, dag, never, node, rig, tool } from '../testing/rig'
import { replay, replayChanged } from './replay'

const optionsOf = ({ agent }) => ({ plugins: agent.plugins, format: () => openAiChatFormat })

async function recorded() {
  const runs = []
  const tools = [tool('t', { run: ({ n }) => success(`Output ${runs.push(n)}`) })]
  const r = rig({
    file: { strategy: 'plan' },
    decompose: [dag(node('a'))],
    main: [calls(['t', { n: 1 }]), 'A', 'Answer', calls(['t', { n: 2 }])],
    tools,
  })
  await r.send()
  await r.send('More')
  return { ...r, runs, tools }
}

function tampered({ agent }, types) {
  const change = (entry) => JSON.parse(JSON.stringify(entry).replace('Output 1', 'Changed'))
  return new Log(
    agent.log.entries().map((entry) => (types.includes(entry.type) ? change(entry) : entry)),
  )
}

test('D6: a replay runs no tool and sends nothing', async () => {
  const r = await recorded()
  const sent = r.requests.length

  expect(await replay(r.agent.log, optionsOf(r))).toEqual({ requests: sent })
  expect([r.runs, r.requests.length]).toEqual([[1, 2], sent])
})

test('D6: a changed result is the first difference', async () => {
  const r = await recorded()
  const { difference } = await replay(tampered(r, ['tool/result']), optionsOf(r))

  expect(difference).toEqual({
    seq: r.events('tool/result')[0].seq,
    type: 'tool/result',
    recorded: expect.stringContaining('Changed'),
    replayed: expect.stringContaining('Output 1'),
  })
})

test('D6: a result changed along with its output fails at the hash of the next request', async () => {
  const r = await recorded()
  const result = await replay(tampered(r, ['tool/result', 'tool/output']), optionsOf(r))

  expect(result).toMatchObject({ requests: 2, difference: { type: 'request/start' } })
})

test('D6: a cancel in the middle of a parallel batch replays', async () => {
  const hangs = () => {
    setImmediate(() => r.agent.input(addInput('steer', 'Hey'), cancel('Stop')))
    return never()
  }
  const tools = [tool('hangs', { parallel: true, run: hangs }), tool('quick', { parallel: true })]
  const r = rig({ main: [calls(['hangs'], ['quick'])], tools })
  await r.send()
  await r.send()

  expect(await replay(r.agent.log, optionsOf(r))).toEqual({ requests: 2 })
})

test('D6: a log that ends in the middle of a request replays as far as it goes', async () => {
  const r = await recorded()
  expect(await replay(r.cutAfter('request/start', 1), optionsOf(r))).toEqual({ requests: 2 })
})

test('a changed agent reuses the recording up to the first request that differs', async () => {
  const r = await recorded()
  const { config } = r.agent.state
  const changed = { ...config, plan: { ...config.plan, answerPrompt: 'Be brief.' } }
  const { log, requests, difference } = await replayChanged(r.agent.log, changed, optionsOf(r))

  const next = rig({
    log,
    tools: r.tools,
    main: ['Brief', calls(['t', { n: 2 }], ['t', { n: 2 }])],
  })
  expect([requests, debugSlice.of(next.agent.state).pausedAt.name]).toEqual([4, 'before request'])
  expect(recordingSlice.of(next.agent.state).recordedBody).toBe(r.bodies[4])
  expect(difference.replayed).toContain('Be brief.')

  await next.input(controls.continue)
  await next.send('More')
  expect(next.results()).toEqual(['Output 1', 'Output 2', 'Output 3'])
  expect(r.runs).toEqual([1, 2, 2])
  expect((await replay(next.agent.log, optionsOf(next))).difference).toBeUndefined()
})

test('a change that alters no request replays to the end', async () => {
  const r = await recorded()
  const changed = { ...r.agent.state.config, limits: { maxSteps: 9 } }
  const { requests, difference } = await replayChanged(r.agent.log, changed, optionsOf(r))

  expect([requests, difference]).toEqual([r.requests.length, undefined])
})

test('two like calls side by side each get their own recorded output', async () => {
  let runs = 0
  const tools = [tool('t', { parallel: true, run: () => success(`Output ${++runs}`) })]
  const r = rig({ tools, main: [calls(['t'], ['t'])] })
  await r.send()

  const changed = { ...r.agent.state.config, system: 'Changed' }
  const { log } = await replayChanged(r.agent.log, changed, optionsOf(r))
  const next = rig({ log, tools, main: [calls(['t'], ['t'], ['t'])] })
  await next.input(controls.continue)

  expect([next.results(), runs]).toEqual([['Output 1', 'Output 2', 'Output 3'], 3])
})

const changedWith = (r, changes, log = r.agent.log) =>
  replayChanged(log, { ...r.agent.state.config, ...changes }, optionsOf(r))

test.each(['react', 'plan'])(
  'an agent that was changed at `before request` replays with no difference: %s',
  async (strategy) => {
    const r = rig({ file: { strategy }, decompose: [dag(node('a'))] })
    await r.input(controls.pause, addInput('followup', 'Hi'))
    while (debugSlice.of(r.agent.state).pausedAt.name !== 'before request')
      await r.input(controls.step)
    await r.input(configure({ system: 'Fixed' }), controls.continue)

    const { requests, difference, log } = await changedWith(r, {})
    expect([requests, difference]).toEqual([r.requests.length, undefined])
    expect((await replay(log, optionsOf(r))).difference).toBeUndefined()
  },
)

test('a hook that only watches is no difference', async () => {
  const r = await recorded()
  const code = `export default { 'agent/request'(request, next, agent) {
    console.log('Seen'); agent.memory.seen = true; return next() } }`
  const { difference } = await changedWith(r, { hooks: [{ name: 'watcher', code }] })

  expect(difference).toBeUndefined()
})

test('a difference that is not in a body is kept as two events', async () => {
  const r = await recorded()
  const { log } = await changedWith(r, { limits: { maxSteps: 1 } })
  const { events, recordedBody } = recordingSlice.of(rig({ log }).agent.state)

  expect([recordedBody, events.replayed]).toEqual([undefined, expect.stringContaining('limit')])
})

test('a replay of a replay has one notice, and still answers from the first recording', async () => {
  const r = await recorded()
  let { log } = r.agent
  for (const system of ['One', 'One', 'Two']) ({ log } = await changedWith(r, { system }, log))

  const next = rig({
    log,
    tools: r.tools,
    decompose: [dag(node('a'))],
    main: [calls(['t', { n: 2 }])],
  })
  await next.input(controls.continue)
  expect([next.events('replay/diverge').length, next.results(), r.runs]).toEqual([
    1,
    ['Output 2'],
    [1, 2],
  ])
})

law(
  'D7: an agent that is replayed as it ended sends what it sent since its last change',
  async (run) => {
    const { log, plugins, state } = run.agent
    const { difference } = await replayChanged(log, state.config, {
      plugins: plugins.filter(({ name }) => !isUserHook(name)),
      format: () => openAiChatFormat,
    })

    if (!difference) return
    expect(difference.type).toBe('request/start')
    expect(difference.seq).toBeLessThan(run.events('session/config').at(-1).seq)
  },
)
