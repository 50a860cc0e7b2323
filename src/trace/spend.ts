import { type Charge, usageOf } from '../agent/charge'
import { memoize } from '../lib/memoize'
import { formatCost } from '../lib/numbers'
import { countBefore, type Log } from '../log/log'
import { addUsage, costOf, isSameModel, type Model } from '../log/request'
import { earlierModels } from './models'
import { isOver, type RequestSpan, type Span } from './span'
import type { Trace } from './trace'

/** What some charges add up to. */
export interface Sum {
  inputTokens: number
  cachedTokens: number
  outputTokens: number
  reasoningTokens: number
  /** Of the requests whose cost is known. */
  cost: number
  priced: number
  /** The models that counted tokens and have no price. */
  unpriced: Set<Model>
  /** How many replies came with no token counts. No price makes their cost known. */
  uncounted: number
}

/** What some requests used, and how fast they were. */
export interface Spend extends Sum {
  requests: number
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

/** The price that the log last gives a model, which is also that of its earlier, unpriced requests. */
function loggedPrice(trace: Trace, asked: Model): Model['price'] {
  return earlierModels(trace).findLast((model) => isSameModel(model, asked))?.price
}

/** Adds up the charges from the seq `from` up to `to`. */
export function sumOf(trace: Trace, from: number, to = Infinity, latePrice?: LatePrice): Sum {
  const { charges } = trace
  const own = charges.slice(countBefore(charges, from), countBefore(charges, to))
  return addUp(trace, own, latePrice)
}

/** Adds up some of a trace's charges. */
export function addUp(trace: Trace, charges: readonly Charge[], latePrice?: LatePrice): Sum {
  const tokens = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, reasoningTokens: 0 }
  const sum: Sum = { ...tokens, cost: 0, priced: 0, unpriced: new Set(), uncounted: 0 }

  for (const charge of charges) {
    const { model, usage } = charge
    const cost =
      charge.cost ?? (usage && costOf(usage, latePrice?.(model) ?? loggedPrice(trace, model)))

    if (!usage) sum.uncounted++
    else if (cost === undefined) sum.unpriced.add(model)
    else sum.priced++

    sum.cost += cost ?? 0
    addUsage(sum, usage)
    sum.cachedTokens += usage?.cachedTokens ?? 0
    sum.reasoningTokens += usage?.reasoningTokens ?? 0
  }
  return sum
}

/** Absent unless the cost of every request is known. */
export function wholeCost({ cost, unpriced, uncounted }: Sum): number | undefined {
  return unpriced.size > 0 || uncounted > 0 ? undefined : cost
}

export function describeCost(sum: Sum): string | undefined {
  const { cost, priced } = sum
  if (wholeCost(sum) !== undefined) return priced > 0 ? formatCost(cost) : undefined
  return priced > 0 ? `${formatCost(cost)} + unknown` : 'unknown'
}

/** Only the demo model has answered, so there is no cost to speak of. */
export function isScripted({ priced, unpriced, uncounted }: Sum): boolean {
  return priced + uncounted === 0 && [...unpriced].every(({ api }) => api === 'demo')
}

/** Of the requests in a span, or with none in the session, that are over at the cursor. */
export function spendOf(trace: Trace, at: number, latePrice?: LatePrice, within?: Span): Spend {
  const { spans, log } = trace
  const [from, to] = [within?.seq ?? 0, Math.min(at, (within?.end?.seq ?? Infinity) + 1)]
  const streamed = { requests: 0, waitMs: 0, tokens: 0, ms: 0 }
  let requests = 0

  for (const span of spans.slice(countBefore(spans, from), countBefore(spans, to))) {
    if (span.kind !== 'request' || !isOver(span, at) || span.start.input) continue
    requests++
    addTiming(streamed, span, log)
  }
  return { ...sumOf(trace, from, to, latePrice), requests, streamed }
}

function addTiming(streamed: Spend['streamed'], span: RequestSpan, log: Log): void {
  const { start, end = start } = span
  const usage = usageOf(end)
  const first = firstTokenOf(log, span)
  if (first === undefined) return

  streamed.requests++
  streamed.waitMs += first - start.time
  streamed.tokens += usage?.outputTokens ?? 0
  // Reasoning that is not streamed is done before the first token, and would inflate the rate.
  streamed.ms += usage ? end.time - (usage.reasoningTokens ? start.time : first) : 0
}
