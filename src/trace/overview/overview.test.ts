import { expect, test } from 'vitest'
import { Log } from '../../log/log'
import { textContent } from '../../log/message'
import { law } from '../../testing/law'
import { called, timedRun } from '../../testing/timed-run'
import { lengthOf } from '../context-ledger'
import { Trace } from '../trace'
import { overviewOf } from '.'
import { chartOf } from './chart'
import { headlinesOf } from './wording'

const sum = (list, read = (item) => item) => list.reduce((total, item) => total + read(item), 0)
const headlines = (trace) =>
  headlinesOf(overviewOf(trace)).map((one) => `${one.value} ${one.label}`)
const using = (inputTokens, more) => ({ usage: { inputTokens, outputTokens: 10, ...more } })

test('a result counts for each request that holds it, until a summary takes its place', () => {
  const summary = { role: 'user', content: textContent('So far.'), source: { kind: 'plugin' } }
  const { tools, context } = overviewOf(
    timedRun([
      called('read', {}, 'x'.repeat(4000)),
      called('grep', { n: 1 }, ''),
      called('grep', { n: 2 }, ''),
      { kind: 'replace', reason: 'summary', messages: [summary] },
      called('grep', { n: 3 }, '', { isError: true }),
    ]),
  )

  expect(tools).toMatchObject([
    { name: 'read', calls: 1, errors: 0, ms: 100, tokens: expect.closeTo(2000, -1) },
    { name: 'grep', calls: 3, errors: 1, ms: 300, tokens: 0 },
  ])
  expect(context.map(({ isCompacted }) => isCompacted)).toEqual([false, false, false, true, false])
})

test('a prompt that the log lacks is not counted as messages or results', () => {
  const steps = [
    called('read', {}, 'x'.repeat(4000), using(20_000)),
    called('ls', {}, '', using(21_000)),
  ]
  const { parts } = overviewOf(timedRun(steps, {})).context[1]

  expect(parts.prompt).toBeCloseTo(20_000, -1)
  expect(parts.tool).toBeCloseTo(1000, -2)
})

test('totals mark what is estimated, and what is only a part', () => {
  const step = (more) => called('read', {}, 'x'.repeat(4000), more)

  expect(headlines(timedRun([step()]))).toEqual([
    '2 steps',
    '~1k tokens in',
    'unknown cost',
    '1.0 s 10% in tools',
  ])
  expect(headlines(timedRun([step(using(2000, { cachedTokens: 1999, cost: 0.5 }))]))).toEqual([
    '2 steps',
    '2k+ tokens in, 99% cached',
    '10+ out',
    '$0.50 + unknown cost',
    '1.0 s 10% in tools',
  ])
})

test('the chart of a long run keeps its highest step', () => {
  const context = Array.from({ length: 5000 }, (_, place) => {
    const tokens = place === 1234 ? 100_000 : 1000
    return { step: place + 1, tokens, parts: { prompt: 0, user: 0, assistant: 0, tool: tokens } }
  })
  const { top, layers } = chartOf(context)

  expect([top, layers.map(({ part }) => part)]).toEqual([100_000, ['tool']])
  expect(layers[0].path.match(/M/g)).toHaveLength(500)
  expect(layers[0].path).toContain('M0.2460 1.0000h0.0020v-1.0000')
})

law('the overview shares out what was really sent, live as after the run', (run) => {
  const { log } = run.agent
  const trace = new Trace(log)
  const overview = overviewOf(trace)
  const sent = run.requests.filter(({ purpose }) => purpose === 'main')
  const sizeOf = ({ messages }, role) =>
    sum(messages, (message) => (message.role === role ? lengthOf(message.content) : 0))

  expect(trace.ledger.contexts.map(({ sizes }) => [sizes.user, sizes.assistant])).toEqual(
    sent.map((request) => [sizeOf(request, 'user'), sizeOf(request, 'assistant')]),
  )
  for (const { parts, tokens } of overview.context) {
    expect(sum(Object.values(parts))).toBeCloseTo(tokens)
    expect(Math.min(...Object.values(parts))).toBeGreaterThanOrEqual(0)
  }

  const inResults = sum(overview.context, ({ parts }) => parts.tool)
  const ofTools = sum(overview.tools, ({ tokens }) => tokens)
  expect(Math.abs(ofTools - inResults)).toBeLessThanOrEqual(overview.tools.length)

  const live = new Trace(new Log())
  for (const [place, entry] of log.entries().entries()) {
    live.log.add(entry)
    live.update()
    if (place % 20 === 0) overviewOf(live)
  }
  expect(overviewOf(live)).toEqual(overview)
})
