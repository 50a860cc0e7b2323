import { expect, test } from 'vitest'
import { textContent } from '../../../log/message'
import { calls, error, never, rig, tool } from '../../../testing/rig'
import { called, timedRun } from '../../../testing/timed-run'
import { Trace } from '../../trace'
import { overviewOf } from '..'
import { describeFinding, stepsOf } from '../wording'

const told = (trace) =>
  overviewOf(trace).findings.map((found) => [found.kind, stepsOf(found), describeFinding(found)])
const findings = (...run) => told(timedRun(...run))

const read = (path, result = `Text of ${path}`, more = {}) => called('read', { path }, result, more)
const reads = (amount) => Array.from({ length: amount }, (_, place) => read(`f${place}`))
const edit = (to) => called('Edit', { file_path: 'a', old_string: 'x', new_string: to }, 'Edited')
const tests = (result, more) => called('bash', { command: 'pytest' }, result, more)
const LONG = 'word '.repeat(4000)

let reading = 0
const counted = (inputTokens, cachedTokens, more) =>
  read(`g${reading++}`, 'Text', { usage: { inputTokens, cachedTokens, outputTokens: 9 }, ...more })

test('a clean run has no findings, though it checks its work after each edit and each message', () => {
  const passing = tests('14 passed')
  const checks = [passing, edit('y'), passing, edit('z'), passing, 'Again.', passing]

  expect(findings([...reads(30), read('f0'), ...checks])).toEqual([])
})

test('a call that gives the same result three times is a repeat, however its arguments are ordered', () => {
  const search = (input) => called('search', input, 'None')

  expect(
    findings([search({ a: 1, b: 2 }), read('x'), search({ b: 2, a: 1 }), search({ a: 1, b: 2 })]),
  ).toEqual([['repeat', [1, 3, 4], 'search 1 · 2 gave the same result 3 times.']])
})

test('polling that makes progress is no repeat', () => {
  expect(findings(['10%', '10%', '50%', '50%', '10%'].map((done) => tests(done)))).toEqual([])
})

test('a long result that is fetched again is a repeat, even with edits in between', () => {
  const file = read('big', 'word '.repeat(300))
  expect(findings([file, edit('y'), file, edit('z'), file])).toEqual([
    ['repeat', [1, 3, 5], 'read big gave the same result 3 times.'],
  ])
})

test('the same failure after each edit is told once, as a repeat, and ahead of other waste', () => {
  const failing = tests('assert 99 == 100', { isError: true })

  expect(
    findings([read('big', LONG + LONG), failing, edit('y'), failing, edit('z'), failing]),
  ).toEqual([
    ['repeat', [2, 4, 6], 'bash pytest failed the same way 3 times: “assert 99 == 100”.'],
    ['large-result', [1], 'read big gave about 10k tokens, sent 5 more times.'],
  ])
})

test("Codex's failures are found by their words, and repeat whatever their timings", () => {
  const failing = (id) => tests(`Chunk ID: ${id}\nWall time: 0.${id}\nProcess exited with code 1`)
  expect(findings([1, 2, 3].map(failing))).toEqual([
    ['repeat', [1, 2, 3], 'bash pytest failed the same way 3 times: “Process exited with code 1”.'],
  ])
})

test('fifty files that are each read ten times make one finding', () => {
  const [[kind, steps, message], ...others] = findings(Array(10).fill(reads(50)).flat())

  expect([kind, steps.length, others]).toEqual(['repeat', 500, []])
  expect(message).toBe(
    'read f0 gave the same result 10 times. With 49 other read calls like it, that makes 450 repeats.',
  )
})

test("a tool's errors make one finding, which names a long path by its end", () => {
  const missing = (path) => read(path, 'No such file', { isError: true })

  expect(findings([missing('/home/someone/shop/src/a.ts'), read('b'), missing('c')])).toEqual([
    ['error', [1, 3], 'read …/src/a.ts failed: “No such file”. 1 more read call failed too.'],
  ])
})

test('steps are counted through the session, and an error that ends the run comes first', async () => {
  const failing = tool('t', { run: () => ({ content: textContent('Broken'), isError: true }) })
  const r = rig({ tools: [failing], main: [calls(['t']), 'Sorry.', error('key')] })
  await r.send()
  await r.send()

  expect(told(new Trace(r.agent.log))).toEqual([
    ['error', [3], 'The run ended early: “key error”.'],
    ['error', [1], 't failed: “Broken”.'],
  ])
})

test('requests that failed and were sent again are told, and are one step', async () => {
  const r = rig({ main: [error('rate-limit'), error('rate-limit'), 'Done.'] })
  await r.send()

  expect(told(new Trace(r.agent.log))).toEqual([
    ['error', [1], '2 model requests failed: “rate-limit error”.'],
  ])
})

test('a call that the user stopped is no finding', async () => {
  const run = () => {
    queueMicrotask(() =>
      r.agent.input({ type: 'agent/cancel', data: { cause: 'user', keepInbox: false } }),
    )
    return never()
  }
  const r = rig({ tools: [tool('t', { run })], main: [calls(['t'])] })
  await r.send()

  expect(r.data('tool/result')[0].isError).toBe(true)
  expect(told(new Trace(r.agent.log))).toEqual([])
})

test('a clock in the system prompt is named as what breaks the cache', () => {
  const promptAt = (time) => ({ kind: 'setup', system: `You help.\nIt is ${time} now.\n${LONG}` })
  const steps = ['9:01', '9:02', '9:03'].flatMap((time) => [promptAt(time), counted(5000, 0)])

  expect(findings(steps)).toEqual([
    [
      'cache-break',
      [2, 3],
      'The system prompt changed: a date or time in line 2. Over 2 such steps, about 10k tokens missed the cache.',
    ],
  ])
})

const define = (...names) => ({
  kind: 'setup',
  tools: names.map((name) => ({ name, description: name, parameters: { type: 'object' } })),
})

test.each([
  [define('read', 'bash', 'new'), 'The tool new was added'],
  [define('read'), 'The tool bash was removed'],
  [define('bash', 'read'), 'The tools came in another order'],
  [{ kind: 'setup', model: 'other' }, 'The model changed to other'],
  [{ kind: 'setup', system: 'Be long.' }, 'The system prompt changed in line 1'],
])('a cache break gives its cause: %#', (change, cause) => {
  const start = [define('read', 'bash'), counted(9000, 0), counted(9100, 9000)]

  expect(findings([...start, change, counted(9200, 0)])).toEqual([
    ['cache-break', [3], `${cause}. About 9.1k tokens missed the cache.`],
  ])
  expect(findings([...start, change, counted(9200, 9000)])).toEqual([])
})

test('a cache that is lost with no change is put down to a long wait only if there was one', () => {
  const start = [counted(9000, 0), counted(9100, 9000)]

  expect(findings([...start, counted(9200, 0)])[0][2]).toBe(
    'The log shows no cause. About 9k tokens missed the cache.',
  )
  expect(findings([...start, counted(9200, 0, { idleMs: 600_000 })])[0][2]).toMatch(
    /^10.0 min had passed since the last request/,
  )
})

test('a provider that never caches has no cache breaks, and nor has a compaction', () => {
  const summary = { role: 'user', content: textContent('So far.'), source: { kind: 'plugin' } }
  const compaction = { kind: 'replace', reason: 'summary', messages: [summary] }

  expect(findings([counted(9000, 0), counted(9100, 0), counted(9200, 0)])).toEqual([])
  expect(findings([counted(9000, 0), counted(9100, 9000), compaction, counted(8000, 0)])).toEqual(
    [],
  )
})

test('a slow step is put down to its call or to the model', () => {
  const slow = [tests('Ok', { toolMs: 60_000 }), read('x', 'X', { modelMs: 20_000 })]

  expect(findings([...reads(5), ...slow])).toEqual([
    ['slow', [6], 'bash pytest took 60.0 s, where a usual step takes 1.0 s.'],
    ['slow', [7], 'The model took 20.0 s, where a usual step takes 1.0 s.'],
  ])
})

test('no step is slow where all take long, or where it took under ten seconds', () => {
  const taking = (times) =>
    times.map((modelMs, place) => read(`f${place}`, 'X', { modelMs, toolMs: 0 }))

  expect(findings(taking([40_000, 0, 0, 0, 30_000, 90_000]))).toEqual([])
  expect(findings(taking([10, 10, 10, 9000]))).toEqual([])
})
