import { expect, test } from 'vitest'
import { editEvent } from '../debugger/edits'
import { parseAgent } from '../formats/agent-file'
import { Log } from '../log/log'
import { textContent } from '../log/message'
import { testEnvironment } from '../testing/environment'
import { calls, hook, rig } from '../testing/rig'
import { withCase } from './mock'

async function calling(tool, inputs = [{}], options = {}) {
  const main = [calls(...inputs.map((input) => ['t', input]))]
  const r = rig({
    file: { tools: [{ name: 't', ...tool }], files: { 'a.txt': 'A' } },
    main,
    ...options,
  })
  await r.send()
  return r
}

const script = (code, more) => calling({ kind: 'script', code, ...more })

test('a mock chooses by arguments, then in sequence, then falls back', async () => {
  const cases = [
    { when: { city: 'Graz' }, result: { sky: 'clear' } },
    { when: { city: 'Linz' }, exact: true, result: 'Only Linz' },
    { once: true, result: 'Busy', isError: true },
    { once: true, result: 'Busy', isError: true },
    { once: true, result: 'Third' },
  ]
  const inputs = [
    { city: 'Graz', unit: 'C' },
    { city: 'Linz' },
    { city: 'Linz', unit: 'C' },
    {},
    {},
    {},
  ]
  const r = await calling({ kind: 'mock', result: 'Fallback', parallel: true, cases }, inputs)

  expect(r.results()).toEqual(['{"sky":"clear"}', 'Only Linz', 'Busy', 'Busy', 'Third', 'Fallback'])
  expect(r.data('tool/result').map(({ isError }) => Number(isError))).toEqual([0, 0, 1, 1, 0, 0])
})

test("a mock's delay counts against its timeout", async () => {
  const r = await calling({ kind: 'mock', delayMs: 60_000, timeoutMs: 1 })

  expect(r.results()).toEqual(['t timed out after 1 ms.'])
})

test('a saved result answers its arguments, with no approval and no request', async () => {
  const first = withCase([], { q: 1 }, { content: textContent('Old'), isError: false })
  const cases = withCase(first, { q: 1 }, { content: textContent('Saved'), isError: false })
  const r = await calling({ kind: 'http', method: 'POST', url: 'http://localhost:1', cases }, [
    { q: 1 },
    { q: 1, more: 2 },
  ])

  expect([cases.length, r.results()]).toEqual([1, ['Saved']])
  expect(r.data('tool/decision').at(-1).decision.kind).toBe('ask')
})

test('a tool that is switched off is not offered', async () => {
  const r = await calling({ kind: 'mock', enabled: false })

  expect([r.requests[0].tools, r.results()]).toEqual([[], [expect.stringMatching(/no tool named/)]])
})

test('a manual tool waits for its result, also in a reopened log, and hooks see it', async () => {
  const first = await calling({ kind: 'manual' })
  const plugins = [hook('tools/post-execute', ({ output }) => ({ ...output, isError: true }))]
  const r = rig({ log: new Log(first.agent.log.entries()), plugins })
  await r.input()
  expect([r.ends(), r.results()]).toEqual([[], []])

  await r.input(
    editEvent(r.agent.state, {
      kind: 'result',
      callId: 'call_1',
      content: textContent('Typed'),
      isError: false,
    }),
  )
  expect([r.ends(), r.seen().at(-1), r.data('tool/result')[0].isError]).toEqual([
    ['completed'],
    'Typed',
    true,
  ])
})

test('a script may be async, and has the workspace and a console that the model never sees', async () => {
  const r = await script(`export default async (_, { workspace }) => {
    await new Promise((done) => setTimeout(done, 1))
    workspace.write('b.txt', workspace.read('a.txt') + 'B')
    console.log('Files', workspace.list())
    return { length: workspace.read('b.txt').length }
  }`)

  expect([r.results(), r.agent.state.files.get('b.txt')]).toEqual([['{"length":2}'], 'AB'])
  expect(r.data('tool/output')[0].console).toEqual(['Files ["a.txt","b.txt"]'])
  expect(r.bodies.join()).not.toContain('Files')
})

test('a script that throws names its line, keeps its console, and writes nothing', async () => {
  const r = await script(`export default (_, { workspace }) => {
    workspace.write('b.txt', 'B'); console.warn('Before')
    throw new RangeError('Too far')
  }`)

  expect(r.data('tool/output')).toMatchObject([{ isError: true, console: ['Before'] }])
  expect([r.results(), r.agent.state.files.has('b.txt')]).toEqual([
    ['RangeError: Too far (line 3)'],
    false,
  ])
})

test.each([
  ['undefined', 'The script returned nothing.'],
  ['null', 'null'],
  ['0 / 0', 'NaN'],
  ['[2n ** 64n, new Set([1]), new Map([["a", 1]])]', '[18446744073709551616,[1],{"a":1}]'],
  ['new Uint8Array(9)', /binary data/],
  ['() => 1', /The result is a function/],
  ['(() => { const a = {}; a.a = a; return a })()', /circular/],
  ['(function again() { again() })()', /stack overflow/],
  ['import("node:fs")', /could not load module/],
  [
    '[typeof fetch, typeof XMLHttpRequest, typeof indexedDB, typeof process, typeof self].join()',
    /^(undefined,?){5}$/,
  ],
])('a script that returns %s ends in a clear result', async (expression, result) => {
  expect((await script(`export default () => ${expression}`)).results()[0]).toMatch(result)
})

test('a 10 MB result is cut before it is logged, and says so', async () => {
  const r = await script(`export default () => 'x'.repeat(10e6)`)

  expect(r.results()[0]).toMatch(/^x{200000}\n\[Cut off.*200000 characters/)
  expect(JSON.stringify(r.agent.log.events).length).toBeLessThan(500_000)
})

test('a script that is not enabled does not run', async () => {
  const environment = testEnvironment(
    {},
    { assertEnabled: () => expect.unreachable('Not enabled') },
  )
  const r = await calling({ kind: 'script', code: 'export default () => "Ran"' }, [{}], {
    environment,
  })

  expect(r.results()).toEqual([expect.stringMatching(/Not enabled/)])
})

test.each([
  [{ url: 'https://{{host}}/x' }, /host is fixed/],
  [{ url: 'https://example.com{{path}}' }, /host is fixed/],
  [{ url: 'file:///etc/passwd' }, /Expected a URL/],
  [{ url: 'https://me:pw@example.com' }, /password/],
  [{ url: 'https://example.com?api_key=abc' }, /secret in the log/],
  [{ headers: { Authorization: 'Bearer abc' } }, /secret in the log/],
  [{ headers: { '{{name}}': 'x' } }, /header name/],
  [{ body: {} }, /GET request has no body/],
])('the HTTP tool %j is refused', (fields, message) => {
  expect(() =>
    parseAgent({ tools: [{ kind: 'http', name: 't', url: 'https://example.com', ...fields }] }),
  ).toThrow(message)
})
