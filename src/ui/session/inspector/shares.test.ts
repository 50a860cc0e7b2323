import { expect, test } from 'vitest'
import { buildRequest } from '../../../agent/request'
import { called, timedRun } from '../../../testing/timed-run'
import { overviewOf } from '../../../trace/overview'
import { partsOf } from './parts'
import { requestOf } from './rebuilt'
import { resultTokens, sharesOf } from './shares'

const using = (inputTokens) => ({ usage: { inputTokens, outputTokens: 10 } })
const STEPS = [
  called('read', {}, 'x'.repeat(40_000), using(20_000)),
  called('ls', {}, 'a b c', using(35_000)),
]

const rebuiltAt = (trace, step) =>
  requestOf({ kind: 'spans', spans: [trace.steps[step - 1].request] }, { trace })

test.each([
  ['has', undefined],
  ['lacks', {}],
])('a request is shared out as in the Overview, where the log %s its prompt', (_, setup) => {
  const trace = timedRun(STEPS, setup)

  for (const { step, tokens, parts, isEstimate } of overviewOf(trace).context) {
    const { request, span } = rebuiltAt(trace, step)
    expect(sharesOf(request, span, trace)).toMatchObject({ tokens, parts, isCounted: !isEstimate })
  }
})

test('a result has the same size in its summary, in the request and in the Overview', () => {
  const trace = timedRun(STEPS.slice(0, 1), {})
  const read = trace.spans.find(({ kind }) => kind === 'call')
  const [{ tokens }] = overviewOf(trace).tools

  expect(resultTokens(read, trace)).toBeCloseTo(tokens, 0)
  expect(partsOf(rebuiltAt(trace, 2), trace).at(-1).tokens).toBeCloseTo(tokens, 0)
})

test('a request that is not sent yet is estimated, and its parts add up', () => {
  const trace = timedRun(STEPS)
  const request = buildRequest(trace.past.stateAt(trace.steps[1].request.seq))
  const { tokens, parts, isCounted } = sharesOf(request, undefined, trace)

  expect([tokens, isCounted]).toEqual([expect.closeTo(10_000, -2), false])
  expect(parts.prompt + parts.user + parts.assistant + parts.tool).toBeCloseTo(tokens)
})
