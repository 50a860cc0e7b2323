import { expect, test } from 'vitest'
import { addInput } from '../../agent/inbox'
import { configure } from '../../formats/agent-file'
import { textOf } from '../../log/message'
import { replay } from '../../rerun/replay'
import { replayOptions } from '../../runtime/open-agent'
import { sandbox, testEnvironment } from '../../testing/environment'
import { calls, dag, error, node, rig } from '../../testing/rig'
import { LISTENERS } from './names'
import { HOOK_TEMPLATES } from './templates'
import { listenersIn } from './user-hook'

const ECHO = { kind: 'script', name: 'echo', code: 'export default (args) => args' }

/** Runs one turn under a hook, and checks that its log replays. */
async function under(code, { file, ...options } = {}) {
  const hooks = [
    { name: 'mine', code: code.includes('export') ? code : `export default { ${code} }` },
  ]
  const r = rig({ file: { hooks, tools: [ECHO], ...file }, ...options })
  await r.send()

  const { difference } = await replay(
    r.agent.log,
    replayOptions(options.environment ?? testEnvironment()),
  )
  expect(difference).toBeUndefined()
  return r
}

const planned = (code, main = [calls(['echo', { n: 1 }])]) =>
  under(code, { file: { strategy: 'plan' }, decompose: [dag(node('a'), node('b'))], main })
const template = (name) => HOOK_TEMPLATES.find((found) => found.name === name).code
const ending = (r) => r.data('turn/end').at(-1).reason

test('every listener is called from a user script', async () => {
  // What `redact` prints is dropped. It has tests of its own.
  const names = Object.keys(LISTENERS).filter((name) => name !== 'redact')
  const listeners = names.map(
    (name) =>
      `'${name}'(first, next) { console.log('${name}'); if (typeof next === 'function') return next() }`,
  )
  const r = await planned(listeners.join(), [error('server'), calls(['echo'])])

  expect(new Set(r.data('hook/console').flatMap(({ lines }) => lines))).toEqual(new Set(names))
  expect([r.ends(), r.data('hook/change').filter(({ plugin }) => plugin === 'hook:mine')]).toEqual([
    ['completed'],
    [],
  ])
})

test('sections follow the system prompt, as a list or from a function', async () => {
  const fixed = await under(`sections: ['One', 'Two']`, { file: { system: 'Base' } })
  const computed = await under(template('hook'))

  expect([fixed.requests[0].system, computed.requests[0].system]).toEqual([
    'Base\n\nOne\n\nTwo',
    'This is turn 1.',
  ])
})

test('agent/pre-step rewrites or rejects input', async () => {
  const rewritten = await under(
    `'agent/pre-step': ({ messages }, next) => next({ messages: [...messages, { content: 'P.S.' }] })`,
  )
  const rejected = await under(`'agent/pre-step': () => ({ kind: 'reject', reason: 'No' })`)

  expect(rewritten.seen()).toEqual(['Hi', 'P.S.'])
  expect([ending(rejected), rejected.requests]).toMatchObject([
    { kind: 'blocked', message: 'No' },
    [],
  ])
})

test('agent/request changes the request, and the log says which hook changed what', async () => {
  const r = await under(`'agent/request': (request, next) => next({ ...request, tools: [] })`)

  expect(r.requests[0].tools).toEqual([])
  expect(r.data('hook/change')).toEqual([
    { plugin: 'hook:mine', hook: 'agent/request', fields: ['tools'] },
  ])
})

test('a hook cannot send the conversation to another address', async () => {
  const r = await under(
    `'agent/request': (request) => ({ ...request, config: { ...request.config, baseUrl: 'http://localhost:2/v1' } })`,
  )

  expect([r.requests, ending(r).message]).toEqual([
    [],
    expect.stringMatching(/only at the address/),
  ])
})

test.each([
  ['answers for the model', `() => ({ content: 'Mine' })`, 'Mine', 0],
  [
    'rewrites a buffered reply',
    `async (_, next) => ({ content: (await next({ buffer: true })).content[0].text + '!' })`,
    'Done.!',
    1,
  ],
  ['passes a buffered reply on', `(_, next) => next({ buffer: true })`, 'Done.', 1],
])('llm/stream %s', async (_, listener, reply, requests) => {
  const r = await under(`'llm/stream': ${listener}`)

  expect([textOf(r.data('assistant/message')[0].message.content), r.requests.length]).toEqual([
    reply,
    requests,
  ])
})

test("an error that a wrapper passes on is still the provider's, and is retried", async () => {
  const r = await under(`'llm/stream': async (_, next) => await next()`, {
    main: [error('server')],
  })

  expect([r.ends(), r.requests.length, r.data('hook/error')]).toEqual([['completed'], 2, []])
})

test('the three tool hooks change the arguments, the output and the result', async () => {
  const r = await under(
    `'tools/pre-execute': (call, next) => next({ arguments: { n: call.arguments.n + 1 } }),
     'tools/execute': async (call, next) => ({ content: (await next()).content[0].text + ' ran' }),
     'tools/post-execute': ({ output }) => ({ content: [...output.content, { type: 'text', text: '!' }], isError: true })`,
    { main: [calls(['echo', { n: 1 }])] },
  )

  expect([r.results(), r.data('tool/result')[0].isError]).toEqual([['{"n":2} ran!'], true])
})

test("arguments that a hook leaves alone keep the model's bytes", async () => {
  const r = await under(
    `'tools/pre-execute': async (call, next) => ({ ...(await next({ ...call })) })`,
    { main: [calls(['echo', '{ "n" : 1.0 }'])] },
  )

  expect(r.data('tool/decision')[0].decision.arguments).toBe('{ "n" : 1.0 }')
})

test('the lifecycle hooks set their fields', async () => {
  const r = await planned(`
    'agent.step_intro'(event) { event.overridePhase = 'Phase ' + event.nodeId },
    'agent.tool_call'(event) { event.arguments.n = 7 },
    'agent.tool_return'(event) { event.result += '?' },
    'agent.step_iteration'(event) { event.endStep = true },
    'agent.step_leave'(event) { event.overrideVerb = 'Won'; event.overrideObject = 'all' }`)

  expect(r.results()).toEqual(['{"n":7}?'])
  expect(r.purposes().slice(0, 3)).toEqual(['decompose', 'main', 'summary'])
  expect(r.data('plan/leave')[0]).toMatchObject({ phase: 'Phase a', verb: 'Won', object: 'all' })
})

test.each([
  [
    'agent.step_intro',
    (r) => r.data('plan/leave').map(({ outcome }) => outcome),
    ['skipped', 'skipped'],
  ],
  ['agent.step_iteration', (r) => r.purposes()[2], 'summary'],
  ['agent.step_leave', (r) => r.data('plan/intro').length, 1],
  ['agent.tool_call', (r) => r.results(), ['A hook cancelled this call.']],
  ['agent.tool_return', (r) => r.results(), ['[result hidden]']],
])('StepAbortError in %s cuts short what it is about', async (hook, read, expected) => {
  expect(read(await planned(`'${hook}'() { throw new StepAbortError() }`))).toEqual(expected)
})

test.each(['inject', 'steer', 'peer'])('agent.%s reaches the next step', async (kind) => {
  const r = await under(
    `'agent/step-ending'({ ranTools }, agent) { if (ranTools) agent.${kind}('Note') }`,
    { main: [calls(['echo'])] },
  )

  expect(r.seen().at(-1)).toContain('Note')
})

test.each([
  ['cancel', { kind: 'aborted', message: 'Enough' }],
  ['halt', { kind: 'blocked', message: 'Enough', plugin: 'hook:mine' }],
])('agent.%s ends the turn, also from an observer', async (method, reason) => {
  const r = await under(
    `'session/event'({ type }, agent) { if (type === 'tool/result') agent.${method}('Enough') }`,
    { main: [calls(['echo'])] },
  )

  expect([ending(r), r.requests.length]).toEqual([reason, 1])
})

test('a hook reads the agent, and keeps state only in its memory', async () => {
  const r = await under(
    `let fresh = 0
     export default { async 'tools/pre-execute'(call, next, agent) {
       agent.memory.calls = (agent.memory.calls ?? 0) + 1
       console.log(++fresh, agent.memory.calls, agent.files.a, agent.variables.v, (await agent.messages()).length)
       return next()
     } }`,
    {
      file: { files: { a: 'A' }, variables: { v: 'V' }, tools: [{ ...ECHO, parallel: true }] },
      main: [calls(['echo'], ['echo'])],
    },
  )

  expect(r.data('hook/console').flatMap(({ lines }) => lines)).toEqual(['1 1 A V 2', '1 2 A V 2'])
})

test.each([
  ['throws', `'agent/request'() {\n\n null.x }`, /hook:mine.*agent\/request.*TypeError.*line 3/],
  ['does not parse', 'export default {\n oops( }', /SyntaxError.*line 2/],
  ['names no real hook', `\n'agent/reqest'() {}`, /no hook "agent\/reqest" \(line 2\)/],
  ['exports no object', 'export default 5', /Export an object/],
  ['neither delegates nor answers', `'agent/request'() {}`, /neither called next/],
  [
    'returns nonsense',
    `'agent/request': () => ({ system: 5 })`,
    /cannot be used\. system: Expected text/,
  ],
  ['waits for ever', `'agent/request': () => new Promise(() => {})`, /nothing can settle/],
  [
    'steers with no text',
    `'agent/turn-stopping': (_, agent) => agent.steer({})`,
    /agent\.steer\(\) got/,
  ],
])(
  'a hook that %s ends the turn with the cause, and the agent goes on once it is off',
  async (_, code, message) => {
    const r = await under(code)
    expect(ending(r)).toMatchObject({
      kind: 'error',
      plugin: 'hook:mine',
      message: expect.stringMatching(message),
    })

    await r.input(
      configure({ hooks: [{ name: 'mine', code, enabled: false }] }),
      addInput('followup', 'Again'),
    )
    expect(r.ends()).toEqual(['error', 'completed'])
  },
)

test('a hook cannot retry or start turns for ever', async () => {
  const retrying = await under(`'agent/request-error': () => ({ kind: 'retry' })`, {
    main: () => error('key'),
  })
  const restless = await under(
    `'agent/status'(status, agent) { if (status === 'idle') agent.followup('More') }`,
  )
  const eager = await under(
    `'agent/turn-stopping'(_, agent) { agent.followup('More'); agent.followup('More') }`,
  )

  expect([retrying.requests.length, restless.ends().length]).toEqual([20, 21])
  expect(eager.ends().length).toBeLessThan(25)
})

test('a hook that is not enabled does not run', async () => {
  const environment = testEnvironment(
    {},
    { assertEnabled: () => expect.unreachable('Not enabled') },
  )
  const r = await under(`'agent/status': () => console.log('Ran')`, { environment })

  expect([r.data('hook/console'), r.requests, ending(r).message]).toEqual([
    [],
    [],
    expect.stringMatching(/Not enabled/),
  ])
})

test('each template loads', async () => {
  for (const { code } of HOOK_TEMPLATES) expect(await listenersIn(sandbox, code)).not.toEqual([])
})

test('the deny template denies one tool', async () => {
  const r = await under(template('deny'), { main: [calls(['write_file'], ['echo'])] })

  expect(r.results()).toEqual(['Files are read-only.', '{}'])
})

test('the fallback template switches model for the rest of the turn', async () => {
  const r = await under(template('fallback'), { main: [error('quota')] })
  await r.send()

  expect(r.requests.map(({ config }) => config.id)).toEqual([
    'test',
    'name-of-another-model',
    'test',
  ])
})

test('the check template steers until the check passes', async () => {
  const file = { tools: [{ kind: 'builtin', name: 'write_file' }] }
  const r = await under(template('check'), {
    file,
    main: ['Done?', calls(['write_file', { path: 'report.md', content: '' }])],
  })

  expect([r.ends(), r.seen(1).at(-1)]).toEqual([['completed'], expect.stringMatching(/missing/)])
})

test('the faults template fails some requests and some calls', async () => {
  const r = await under(template('faults'), {
    main: Array.from({ length: 20 }, (_, n) => calls(['echo', { n }])),
  })

  expect(new Set(r.data('tool/result').map(({ isError }) => isError)).size).toBe(2)
  expect(r.data('request/retry').length).toBeGreaterThan(0)
})
