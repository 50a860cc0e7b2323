import { expect, test } from 'vitest'
import { textContent } from '../log/message'
import { calls, error, hook, never, rig, tool } from '../testing/rig'
import { addInput, cancel } from './inbox'

const cancelling = (options) => (agent) =>
  agent.input(addInput('followup', 'Queued'), cancel('First', options), cancel('Second', options))

const boom = () => {
  throw new Error('Boom')
}

test('E1: a cancel ends the turn with its first cause, and clears the inbox', async () => {
  const r = rig({ main: [{ during: cancelling() }] })
  await r.send()

  expect(r.data('turn/end')[0].reason).toEqual({ kind: 'aborted', message: 'First' })
  expect(r.agent.state.inbox.items).toEqual([])
})

test('E1: a kept inbox is parked until the next wake', async () => {
  const r = rig({ main: [{ during: cancelling({ keepInbox: true }) }] })
  await r.send()
  expect(r.requests).toHaveLength(1)

  await r.send('Next')
  expect([r.seen(1).at(-1), r.seen(2).at(-1)]).toEqual(['Queued', 'Next'])
})

test('E1: a cancel aborts tools in flight, and every call still gets a result', async () => {
  let aborted
  const run = (_, { signal }) => {
    aborted = signal
    setImmediate(() => r.agent.input(cancel('Stop')))
    return never()
  }
  const tools = [
    tool('hangs', { parallel: true, run }),
    tool('quick', { parallel: true }),
    tool('last'),
  ]
  const r = rig({ main: [calls(['hangs'], ['quick'], ['last'])], tools })
  await r.send()

  expect(aborted.aborted).toBe(true)
  expect(r.results()).toEqual([
    expect.stringContaining('outcome unknown'),
    'quick ran',
    expect.stringContaining('not started'),
  ])
})

test('E1: a cancel frees the agent from a hook that never returns', async () => {
  const hangs = hook('agent/request', () => {
    r.agent.input(cancel('Stop'))
    return never()
  })
  const r = rig({ plugins: [hangs] })
  await r.send()

  expect(r.ends()).toEqual(['aborted'])
})

test("E2: a retry stays in its step, and leaves the failed attempt's text off the surface", async () => {
  const retry = hook('agent/request-error', () => ({ kind: 'retry' }))
  const r = rig({ main: [{ text: 'Half', ...error('key') }, 'Whole'], plugins: [retry] })
  await r.send()

  expect(r.data('step/start')).toHaveLength(1)
  expect(r.agent.state.surface.items.at(-1).message.content).toEqual(textContent('Whole'))
})

test("E2: with no retry, the turn ends with the provider's own words", async () => {
  const r = rig({ main: [{ text: 'Half', ...error('key', { message: 'Bad key' }) }] })
  await r.send()

  expect(r.data('turn/end')[0].reason).toEqual({ kind: 'error', message: 'Bad key' })
  expect(r.data('assistant/message')).toEqual([])
})

test.each([
  'agent/pre-step',
  'agent/request',
  'llm/stream',
  'agent/step-ending',
  'agent/turn-stopping',
])('E4: a throw in %s ends the turn, names the plugin, and the next turn runs', async (name) => {
  const r = rig()
  const dispose = r.agent.use(hook(name, boom))
  await r.send()
  dispose()
  await r.send()

  expect(r.data('turn/end')[0].reason.message).toBe(`Plugin "probe" failed in ${name}: Boom`)
  expect(r.ends()).toEqual(['error', 'completed'])
})

test.each(['tools/pre-execute', 'tools/execute', 'tools/post-execute'])(
  'E4: a throw in %s is an error result',
  async (name) => {
    const r = rig({ main: [calls(['t'])], tools: [tool('t')], plugins: [hook(name, boom)] })
    await r.send()

    expect(r.results()).toEqual([`Plugin "probe" failed in ${name}: Boom`])
    expect(r.ends()).toEqual(['completed'])
  },
)

test('E4: the blame goes to the plugin that threw, not to one that delegated to it', async () => {
  const outer = { ...hook('agent/request', (_, next) => next()), name: 'outer' }
  const r = rig({ plugins: [outer, hook('agent/request', boom)] })
  await r.send()

  expect(r.data('turn/end')[0].reason.plugin).toBe('probe')
})

test('E4: an observer that throws ends the turn too', async () => {
  const observers = { 'session/event': ({ type }) => type === 'step/start' && boom() }
  const r = rig({ plugins: [{ name: 'watcher', observers }] })
  await r.send()

  expect(r.data('turn/end')[0].reason).toMatchObject({ kind: 'error', plugin: 'watcher' })
})

test('E5: opening a log that ends inside a turn closes it, and runs nothing', async () => {
  const first = rig()
  await first.input(addInput('followup', 'A'), addInput('followup', 'B'))

  const r = rig({ log: first.cutAfter('request/start') })
  await r.input()

  expect([r.ends(), r.requests]).toEqual([['interrupted'], []])
  expect(r.agent.state.inbox).toMatchObject({ awake: false, items: [{ kind: 'followup' }] })
})

test('E6: a cancel keeps streamed text and drops a half-streamed call', async () => {
  const during = (agent) => agent.input(cancel('Stop'))
  const r = rig({ main: [{ text: 'So far', ...calls(['t', '{"a']), during }] })
  await r.send()

  expect(r.data('assistant/message')).toMatchObject([
    { message: { content: textContent('So far') }, finish: 'interrupted' },
  ])
})

test.each([
  ['inbox/claim', []],
  ['assistant/message', ['not started']],
  ['tool/call', ['not started']],
  ['tool/start', ['outcome unknown']],
])(
  'E6: a crash after %s keeps the admitted message and answers open calls',
  async (type, results) => {
    const first = rig({ main: [calls(['t'])], tools: [tool('t')] })
    await first.send('Keep me')

    const r = rig({ log: first.cutAfter(type) })
    await r.input()
    await r.send()

    expect(r.seen()[0]).toBe('Keep me')
    expect(r.results()).toEqual(results.map((text) => expect.stringContaining(text)))
  },
)
