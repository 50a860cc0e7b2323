import { expect } from 'vitest'
import { outcomeOf } from '../experiments/running/outcome'
import { countEdits } from '../experiments/workbench/from-session'
import { totalTokens } from '../log/request'
import { law } from '../testing/law'
import { PRICE } from '../testing/random-run'
import { exportedText } from '../testing/streams'
import { argumentsOf, isSkipped } from './calls'
import { conversationRows } from './rows'
import { spendSince } from './simulation'
import { contentAt } from './span'
import { spendOf, wholeCost } from './spend'
import { totalsOf } from './totals'
import { Trace } from './trace'

const sum = (list, read) => list.reduce((total, item) => total + read(item), 0)
const isDeleted = (span) => contentAt(span, Infinity)?.deleted

function checkTokensAndCost(run, { trace, outcome, atif }) {
  const counted = run.agent.log.events.flatMap(({ data }) => data.usage ?? [])
  const tokens = [
    sum(counted, (usage) => usage.inputTokens),
    sum(counted, (usage) => usage.outputTokens),
  ]
  const isUncounted = run.agent.log.events.some(
    ({ data, input }) => data.finish && !data.usage && !input,
  )
  const cost = (tokens[0] * PRICE.input + tokens[1] * PRICE.output) / 1e6
  const spend = spendOf(trace, Infinity)
  const { simulator } = spendSince(trace, 0)

  expect([spend.inputTokens, spend.outputTokens]).toEqual(tokens)
  expect([trace.head.usage.inputTokens, trace.head.usage.outputTokens]).toEqual(tokens)
  expect([
    atif.final_metrics.total_prompt_tokens,
    atif.final_metrics.total_completion_tokens,
  ]).toEqual(tokens)
  expect(outcome.tokens + totalTokens(simulator)).toBe(tokens[0] + tokens[1])

  expect(spend.cost).toBe(cost)
  expect(wholeCost(spend)).toBe(isUncounted ? undefined : cost)
  expect(outcome.cost + wholeCost(simulator)).toBe(isUncounted ? Number.NaN : cost)
  for (const { prompt_tokens, completion_tokens, cost_usd } of atif.steps.flatMap(
    ({ metrics }) => metrics ?? [],
  )) {
    expect(cost_usd).toBe((prompt_tokens * PRICE.input + completion_tokens * PRICE.output) / 1e6)
  }
}

function checkStepsAndCalls(run, { trace, outcome, fineTuning }) {
  const totals = totalsOf(trace, Infinity)
  const rows = conversationRows(trace, Infinity).filter(({ kind }) => kind === 'call')
  const kept = rows.filter(({ request }) => !isDeleted(request))
  const shown = (row) => [row.start.data.name, argumentsOf(row, Infinity)]
  const exported = fineTuning.flatMap(({ tool_calls = [] }) =>
    tool_calls.map((call) => call.function),
  )
  const plain = (call) => [call.name, call.arguments]

  expect([totals.steps, outcome.steps]).toEqual(Array(2).fill(run.events('step/start').length))
  expect([totals.calls, rows.length]).toEqual(Array(2).fill(run.events('tool/call').length))
  expect(exported.map(plain)).toEqual(kept.map(shown))
  expect(outcome.calls.map(plain)).toEqual(
    kept.filter((row) => !isSkipped(row, Infinity)).map(shown),
  )
}

function checkEdits(run, { trace, html }) {
  const isExported = (span) =>
    span.kind === 'call' ? !isDeleted(span.request) : span.messageId && !isDeleted(span)
  const tagged = trace.spans.filter((span) => trace.isEdited(span) && isExported(span))
  const onTimeline = trace.spans.filter(({ start }) => trace.isEdit(start))

  expect(trace.edits.map(({ seq }) => seq)).toEqual(run.edited)
  expect(onTimeline.map(({ seq }) => seq)).toEqual(run.edited)
  expect(countEdits({ start: run.agent.log, columns: [{ variant: {} }] })).toBe(run.edited.length)
  expect(html.split('<mark>edited</mark>').length - 1).toBe(tagged.length)
}

law(
  'D8: panels, exports, grading and reports agree on steps, calls, edits, tokens and cost',
  async (run) => {
    const { log } = run.agent
    const trace = new Trace(log)
    const exported = (format) => exportedText([{ info: { id: 'x' }, log }], format)
    const readings = {
      trace,
      outcome: outcomeOf(trace, 0),
      html: await exported('html'),
      atif: JSON.parse(await exported('atif')),
      fineTuning: JSON.parse((await exported('openai')) || '{}').messages ?? [],
    }

    checkTokensAndCost(run, readings)
    checkStepsAndCalls(run, readings)
    checkEdits(run, readings)
  },
  { isManual: true },
)
