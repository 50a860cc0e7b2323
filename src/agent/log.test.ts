import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { configure } from '../formats/agent-file'
import { Log } from '../log/log'
import { pluginMessage, textContent } from '../log/message'
import { calls, error, hook, rig, tool } from '../testing/rig'
import { fold } from './fold'
import { addInput } from './inbox'
import { openSideRequest } from './request'

const askOnce = {
  name: 'asker',
  nextAction: (state, core) =>
    core === 'enter' && state.lastAction.name === 'claim' && state.turn.steps === 0
      ? {
          name: 'ask',
          perform: (context) => [
            openSideRequest(context, {
              purpose: 'aside',
              system: 'Aside',
              history: [],
              messages: [{ role: 'user', ...pluginMessage('asker', 'q', 'Well?') }],
            }),
          ],
        }
      : undefined,
}

test('L1: a log refuses an event that is out of order', () => {
  const event = { type: 'inbox/wake', data: {}, seq: 1, time: 0 }
  expect(() => new Log([event])).toThrow('expected event 0 but found 1')
})

test('L1: a replacement is a new event, and advances the generation', async () => {
  const r = rig({ main: ['Old'] })
  await r.send()
  const before = structuredClone(r.agent.log.entries())

  const messages = [{ id: 2, message: { role: 'assistant', content: textContent('New') } }]
  await r.input({ type: 'surface/replace', data: { first: 2, last: 2, messages, reason: 'edit' } })
  await r.send('Again')

  expect(r.agent.log.entries(0, before.at(-1).seq + 1)).toEqual(before)
  expect(r.agent.state.surface.generation).toBe(1)
  expect(r.seen()).toEqual(['Hi', 'New', 'Again'])
})

test('L2: folding the log gives the state of the running agent', async () => {
  const file = { files: { a: '1' }, tools: [{ kind: 'builtin', name: 'write_file' }] }
  const r = rig({ file, main: [calls(['write_file', { path: 'b', content: '2' }])] })
  await r.send()
  await r.input(configure({ system: 'New' }), addInput('inject', 'Later'))

  const state = fold(r.agent.log.events, r.agent.plugins)
  expect(state).toEqual(r.agent.state)
  expect(Object.fromEntries(state.files)).toEqual({ a: '1', b: '2' })
  expect(state.usage).toEqual({ inputTokens: 20, outputTokens: 10 })
})

test('L3: the log holds the hash of each body, and prompts and options as resolved', async () => {
  const r = rig()
  await r.send()

  const bodyHash = createHash('sha256').update(r.bodies[0]).digest('hex')
  expect(r.data('request/start')).toEqual([{ purpose: 'main', bodyHash }])
  expect(r.data('session/config')[0].changes.plan.decomposePrompt).toContain('needs_decomposition')
  expect(r.data('request/header')[0].config.params).toHaveProperty('stream_options')
})

test('L4: every event is published, while status and inbox are only reported', async () => {
  const [seqs, statuses, sizes] = [[], [], []]
  const observers = {
    'session/event': (event) => seqs.push(event.seq),
    'agent/status': (status) => statuses.push(status),
    'agent/inbox': (items) => sizes.push(items.length),
  }
  const r = rig({ main: ['Two words'], plugins: [{ name: 'watcher', observers }] })
  await r.send()

  expect(seqs).toEqual(Array.from({ length: r.agent.log.length - 1 }, (_, i) => i + 1))
  expect(statuses).toEqual(['running', 'idle'])
  expect(sizes).toEqual([1, 0])
})

test('L4: a hook that changes a value leaves a record, and one that does not leaves none', async () => {
  const changes = hook('agent/request', async (_, next) => ({ ...(await next()), system: 'New' }))
  const passes = { ...hook('agent/request', (_, next) => next()), name: 'quiet' }
  const r = rig({ plugins: [passes, changes] })
  await r.send()

  expect(r.data('hook/change')).toEqual([
    { plugin: 'probe', hook: 'agent/request', fields: ['system'] },
  ])
})

test('L5: an action ends with where it began, and input may land inside it', async () => {
  const r = rig({
    main: [{ text: 'A', during: (agent) => agent.input(addInput('followup', 'B')) }],
  })
  await r.send()

  const [start] = r.events('request/start')
  const [message] = r.events('assistant/message')
  const landed = r.events('inbox/add')[1]
  expect(start.end).toBeUndefined()
  expect(message.end).toEqual({ action: 'send', from: start.seq })
  expect([landed.input, landed.seq]).toEqual([true, message.seq - 1])
})

test('L6: a missing or repeated call id is replaced from a counter', async () => {
  const main = [
    calls(['t', {}, 'call_2'], ['t', {}, 'call_2'], ['t', {}]),
    calls(['t', {}, 'call_2']),
  ]
  const r = rig({ main, tools: [tool('t')] })
  await r.send()

  expect(r.data('tool/call').map(({ callId }) => callId)).toEqual([
    'call_2',
    'call_3',
    'call_4',
    'call_5',
  ])
})

test('L7: a side request is retried and counted, but its reply is not history', async () => {
  const r = rig({ plugins: [askOnce], aside: [error('server'), 'Yes'] })
  await r.send()

  expect(r.purposes()).toEqual(['aside', 'aside', 'main'])
  expect(r.data('request/reply')[0].message.content).toEqual(textContent('Yes'))
  expect(r.seen()).toEqual(['Hi'])
  expect(r.agent.state.usage.inputTokens).toBe(20)
})

test('L7: a side request that overflows neither ends the turn nor starts a compaction', async () => {
  const r = rig({ plugins: [askOnce], aside: [error('overflow')] })
  await r.send()

  expect(r.data('request/reply')[0].error.kind).toBe('overflow')
  expect(r.data('plan/compress')).toEqual([])
  expect(r.ends()).toEqual(['completed'])
})

test('L7: side requests go to the side model', async () => {
  const r = rig({
    plugins: [askOnce],
    file: { sideModel: { baseUrl: 'localhost:2', id: 'small' } },
  })
  await r.send()

  expect(r.requests.map(({ config }) => config.id)).toEqual(['small', 'test'])
})
