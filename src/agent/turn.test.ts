import { expect, test } from 'vitest'
import { configure } from '../formats/agent-file'
import { unpack } from '../log/chunks'
import { Log } from '../log/log'
import { pluginMessage, textContent } from '../log/message'
import { calls, error, hook, rig, tool } from '../testing/rig'
import { addInput } from './inbox'

const steering = (text) => (agent) => agent.input(addInput('steer', text))

/** Owes one final step when the turn would first stop. */
const finalStep = {
  name: 'closer',
  nextAction: ({ turn }, core) =>
    core === 'stopping' && turn.steps === 1
      ? {
          name: 'owe',
          perform: () => [
            {
              type: 'step/owe',
              data: { messages: [pluginMessage('closer', 'end', 'Sum up')], final: true },
            },
          ],
        }
      : undefined,
}

test('a turn with one tool call logs its events in the documented order', async () => {
  const r = rig({ main: [calls(['t'])], tools: [tool('t')] })
  await r.send()

  expect(r.agent.log.events.map(({ type }) => type).join(' ')).toBe(
    'session/config inbox/add turn/start inbox/claim step/start user/message request/header ' +
      'request/ready request/start assistant/message tool/call tool/decision tool/start ' +
      'tool/output tool/result step/end inbox/claim step/start request/ready request/start ' +
      'assistant/message step/end turn/stopping turn/end',
  )
})

test('T1: injected context and peer messages wait for something else to wake the agent', async () => {
  const r = rig()
  await r.input(addInput('inject', 'Context'), addInput('peer', 'Psst'))
  expect(r.requests).toEqual([])

  await r.input(addInput('steer', 'Go'))
  expect(r.seen()).toEqual(['Context', '[peer message] Psst', 'Go'])
})

test('T1: a removed item never reaches the model', async () => {
  const r = rig()
  await r.input(addInput('inject', 'Oops'), { type: 'inbox/remove', data: { id: 1 } })
  await r.send()

  expect(r.seen()).toEqual(['Hi'])
})

test('T2: a turn takes one queued message, and its later claims take only steering', async () => {
  const r = rig({ main: [{ text: 'One', during: steering('Left') }, 'Two', 'Three'] })
  await r.input(addInput('followup', 'A'), addInput('followup', 'B'))

  expect(r.seen(1)).toEqual(['A', 'One', 'Left'])
  expect(r.seen(2).at(-1)).toBe('B')
  expect(r.ends()).toEqual(['completed', 'completed'])
})

test('T3: waterfall listeners wrap one another in registration order', async () => {
  const adding = (word) => ({
    ...hook('agent/request', (header, next) => next({ ...header, system: header.system + word })),
    name: word,
  })
  const r = rig({ plugins: [adding('a'), adding('b')] })
  await r.send()

  expect(r.requests[0].system).toBe('ab')
})

test('T3: a listener that neither delegates nor answers is an error that names its plugin', async () => {
  const r = rig({ plugins: [hook('agent/request', () => {})] })
  await r.send()

  const [{ reason }] = r.data('turn/end')
  expect(reason).toMatchObject({ kind: 'error', plugin: 'probe' })
  expect(reason.message).toContain('neither called next() nor returned a value')
})

test('T3: a stream listener can rewrite the chunks', async () => {
  const shout = hook('llm/stream', ({ request, emit }, next) =>
    next({
      request,
      emit: (chunks) => emit(chunks.map((c) => ({ ...c, text: c.text.toUpperCase() }))),
    }),
  )
  const r = rig({ plugins: [shout], main: ['so quiet'] })
  await r.send()

  expect(r.data('assistant/message')[0].message.content).toEqual(textContent('SO QUIET'))
})

test('T3: disposing a plugin removes all that it and its children registered', async () => {
  const r = rig()
  const child = { name: 'child', tools: () => [tool('t')], sections: () => ['Child'] }
  const dispose = r.agent.use({ name: 'parent', sections: () => ['Parent'], children: [child] })
  await r.send()
  dispose()
  await r.send()

  expect(r.requests.map(({ system, tools }) => [system, tools.length])).toEqual([
    ['Parent\n\nChild', 1],
    ['', 0],
  ])
})

test('T4: pre-step can rewrite what was claimed', async () => {
  const redact = hook('agent/pre-step', ({ messages }, next) =>
    next({ messages: messages.map((m) => ({ ...m, content: textContent('***') })) }),
  )
  const r = rig({ plugins: [redact] })
  await r.input(addInput('inject', 'secret'), addInput('followup', 'secret'))

  expect(r.seen()).toEqual(['***', '***'])
})

test.each([
  ['blocked', { kind: 'reject', reason: 'No' }, ['inject']],
  ['completed', { kind: 'enter', messages: [] }, []],
])(
  'T4: a claim that admits nothing ends the turn %s with no request',
  async (kind, verdict, left) => {
    const r = rig({ file: { strategy: 'plan' }, plugins: [hook('agent/pre-step', () => verdict)] })
    await r.input(addInput('inject', 'Context'), addInput('followup', 'Hi'))

    expect(r.ends()).toEqual([kind])
    expect([r.requests, r.data('step/start')]).toEqual([[], []])
    expect(r.agent.state.inbox.items.map((item) => item.kind)).toEqual(left)
  },
)

test('T5: a change to the agent applies from the next request', async () => {
  const during = (agent) => agent.input(configure({ system: 'New' }))
  const r = rig({
    file: { system: 'Old' },
    main: [{ ...calls(['t']), during }],
    tools: [tool('t')],
  })
  await r.send()

  expect(r.requests.map(({ system }) => system)).toEqual(['Old', 'New'])
})

test('T5: only a known {{name}} in a prompt is filled, and only once', async () => {
  const system = '{{a}} {{ a }} \\{{a}} {"x": {"y": 1}} {{1}}'
  const r = rig({ file: { system, variables: { a: '{{b}}$&' } } })
  await r.send('{{nope}}')

  expect(r.requests[0].system).toBe('{{b}}$& {{b}}$& {{a}} {"x": {"y": 1}} {{1}}')
  expect(r.seen()).toEqual(['{{nope}}'])
})

test.each(['react', 'plan'])(
  'T5: an unknown variable fails before any request (%s)',
  async (strategy) => {
    const r = rig({ file: { strategy, system: 'Hi {{constructor}}' } })
    await r.send()

    expect(r.requests).toEqual([])
    expect(r.data('turn/end')[0].reason.message).toContain('{{constructor}}')
  },
)

test('T6: the header is logged when new, changed or resumed, and its reason is never sent', async () => {
  const r = rig()
  await r.send()
  await r.send()
  await r.input(configure({ system: 'New' }))
  await r.send()

  const again = rig({ log: new Log(r.agent.log.entries()) })
  await again.send()
  await again.send()

  expect(again.data('request/header').map(({ reason }) => reason)).toEqual([
    'initial',
    'change',
    'resume',
  ])
  expect(again.bodies[0]).not.toContain('resume')
})

test('T6: preparing a request freezes its retry policy', async () => {
  const during = (agent) => agent.input(configure({ retry: { maxRetries: 0 } }))
  const r = rig({ main: [{ ...error('server'), during }, error('server')] })
  await r.send()

  expect([r.requests.length, r.ends()]).toEqual([2, ['error']])
})

test('T7: a message lists exactly the chunks of its own attempt', async () => {
  const r = rig({ main: [{ text: 'Lost words', ...error('dropped') }, 'Kept words'] })
  await r.send()

  const chunks = r.agent.log.runs(0).flatMap(unpack)
  expect(chunks.map(({ data }) => data.text)).toEqual(['Lost', ' words', 'Kept', ' words'])
  expect(r.data('assistant/message')[0].sourceEventSeqs).toEqual([chunks[2].seq, chunks[3].seq])
})

test('T7: an empty message is logged with no sources, and stays off the surface', async () => {
  const r = rig({ main: ['', ''] })
  await r.send()

  expect(r.data('assistant/message')).toMatchObject([
    { message: { content: [] }, sourceEventSeqs: [] },
  ])
  expect(r.agent.state.surface.items).toHaveLength(1)
})

test('T8: a cut-off reply loses its calls, and marks the turn even if it goes on', async () => {
  const cut = { text: 'So', ...calls(['t']), finish: 'length', during: steering('Go on') }
  const r = rig({ main: [cut, 'Fine'], tools: [tool('t')] })
  await r.send()

  expect(r.data('tool/call')).toEqual([])
  expect([r.requests.length, r.ends()]).toEqual([2, ['max-tokens']])
})

test('T9: a listener that steers at turn-stopping keeps the turn going', async () => {
  const nag = hook('agent/turn-stopping', (_, agent) => {
    if (agent.state.turn.steps < 3) agent.steer('More')
  })
  const r = rig({ plugins: [nag] })
  await r.send()

  expect([r.requests.length, r.ends()]).toEqual([3, ['completed']])
})

test('T10: a turn ends once, for the first reason that came', async () => {
  const twice = hook('agent/turn-stopping', (_, agent) => {
    agent.halt({ kind: 'blocked', message: 'First' })
    agent.cancel('Second')
  })
  const r = rig({ plugins: [twice] })
  await r.send()

  expect(r.data('turn/end')).toEqual([
    { turn: 1, reason: { kind: 'blocked', message: 'First', plugin: 'probe' } },
  ])
})

test('T12: owed messages skip pre-step, and a final step keeps its schemas but runs no call', async () => {
  const offered = []
  const spy = hook('agent/pre-step', ({ messages }, next) => {
    offered.push(...messages)
    return next()
  })
  const r = rig({ main: ['One', calls(['t'])], tools: [tool('t')], plugins: [finalStep, spy] })
  await r.send()

  expect(offered).toHaveLength(1)
  expect(r.seen()).toEqual(['Hi', 'One', 'Sum up'])
  expect(JSON.parse(r.bodies[1])).toMatchObject({
    tool_choice: 'none',
    tools: [{ type: 'function' }],
  })
  expect(r.results()).toEqual(['Tools are off in this step. Answer in words.'])
  expect(r.requests).toHaveLength(2)
})

test("T12: the user's steering makes a final step an ordinary one", async () => {
  const observers = {
    'session/event': ({ type }) => type === 'step/owe' && steering('Use t')(r.agent),
  }
  const r = rig({
    main: ['One', calls(['t'])],
    tools: [tool('t')],
    plugins: [{ ...finalStep, observers }],
  })
  await r.send()

  expect([r.results(), r.requests.length]).toEqual([['t ran'], 3])
})
