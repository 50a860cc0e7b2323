import { usageOf } from '../agent/charge'
import { memoize } from '../lib/memoize'
import { countBefore, type Log } from '../log/log'
import { costOf, type Model } from '../log/request'
import { isOver, type RequestSpan, type Span } from './span'
import type { Trace } from './trace'

/** What some requests used. */
export interface Spend {
  requests: number
  inputTokens: number
  cachedTokens: number
  outputTokens: number
  reasoningTokens: number
  /** Of the requests whose cost is known. */
  cost: number
  priced: number
  /** The models of the others. */
  unpriced: Set<Model>
  /** Of the requests that streamed: how many, their waits for a first token, and their output. */
  streamed: { requests: number; waitMs: number; tokens: number; ms: number }
}

/** A price that the user entered after the request was sent. */
export type LatePrice = (model: Model) => Model['price']

const firstTokensIn = memoize((_: Log) => new WeakMap<RequestSpan, number | undefined>())

/** When a finished request's first words came. An empty chunk only announces a block. */
function firstTokenOf(log: Log, span: RequestSpan): number | undefined {
  const known = firstTokensIn(log)

  if (!known.has(span)) {
    const runs = log.runs(span.seq, Math.min(span.end?.seq ?? Infinity, span.seq + 32))
    const run = runs.find(({ head, texts }) => head.name || texts.some(Boolean))
    const offset = run?.offsets[Math.max(0, run.texts.findIndex(Boolean))] ?? 0
    known.set(span, run && run.time + (run.head.name ? 0 : offset))
  }
  return known.get(span)
}

/** Of the requests in a span, or with none in the session, that are over at the cursor. */
export function spendOf(
  { spans, log }: Trace,
  at: number,
  latePrice: LatePrice,
  within?: Span,
): Spend {
  const spend = emptySpend()
  const end = countBefore(spans, Math.min(at, (within?.end?.seq ?? Infinity) + 1))

  for (let index = countBefore(spans, within?.seq ?? 0); index < end; index++) {
    const span = spans[index]
    if (span?.kind === 'request' && isOver(span, at) && !span.start.input)
      add(spend, span, log, latePrice)
  }
  return spend
}

function add(spend: Spend, span: RequestSpan, log: Log, latePrice: LatePrice): void {
  const { config, start, end = start } = span
  const usage = usageOf(end)
  const first = firstTokenOf(log, span)
  spend.requests++

  if (first !== undefined) {
    spend.streamed.requests++
    spend.streamed.waitMs += first - start.time
    spend.streamed.tokens += usage?.outputTokens ?? 0
    // Reasoning that is not streamed is done before the first token, and would inflate the rate.
    spend.streamed.ms += usage ? end.time - (usage.reasoningTokens ? start.time : first) : 0
  }

  // A request that was refused outright costs nothing.
  if (!usage && first === undefined) return

  const cost = usage && (costOf(usage, config.price) ?? costOf(usage, latePrice(config)))
  if (cost === undefined) spend.unpriced.add(config)
  else spend.priced++

  spend.cost += cost ?? 0
  spend.inputTokens += usage?.inputTokens ?? 0
  spend.cachedTokens += usage?.cachedTokens ?? 0
  spend.outputTokens += usage?.outputTokens ?? 0
  spend.reasoningTokens += usage?.reasoningTokens ?? 0
}

function emptySpend(): Spend {
  const tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, reasoningTokens: 0 }
  const streamed = { requests: 0, waitMs: 0, tokens: 0, ms: 0 }

  return { requests: 0, ...tokens, cost: 0, priced: 0, unpriced: new Set(), streamed }
}
