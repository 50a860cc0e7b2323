import { groupBy } from '../../lib/group-by'
import { isSimulated } from '../calls'
import { filesChanged } from '../file-edits'
import { type LatePrice, type Sum, sumOf } from '../spend'
import { type Totals, totalsOf } from '../totals'
import type { Trace } from '../trace'
import { type CallOutcome, outcomesOf } from './calls'
import { type ContextPart, type SizedContext, sizedContexts } from './context'
import { findingsIn } from './findings'
import { type Finding, mostBy, sumBy } from './findings/finding'

/** The context of a step whose request got a reply. */
export interface StepContext {
  readonly step: number
  /** Where that request began. */
  readonly seq: number
  readonly tokens: number
  /** The provider did not count the whole either. */
  readonly isEstimate: boolean
  /** Always estimates. */
  readonly parts: Readonly<Record<ContextPart, number>>
  /** A summary has taken the place of earlier messages since the step before. */
  readonly isCompacted: boolean
}

export interface ToolFigures {
  readonly name: string
  readonly calls: number
  readonly errors: number
  /** How many of its results a model made up. */
  readonly simulated: number
  readonly ms: number
  /** An estimate of the input that its results took, counting each time that one was sent. */
  readonly tokens: number
  /** Where its costliest call is. */
  readonly seq: number
}

/** A whole session at a glance, without its sub-agents. It keeps none of the log alive but a few short texts. */
export interface Overview extends Totals {
  readonly elapsedMs: number
  readonly spent: Sum
  readonly filesChanged: readonly string[]
  readonly context: readonly StepContext[]
  /** The costliest first. */
  readonly tools: readonly ToolFigures[]
  readonly findings: readonly Finding[]
}

export function overviewOf(trace: Trace, latePrice?: LatePrice): Overview {
  const contexts = sizedContexts(trace)
  const calls = outcomesOf(trace, contexts)
  const tokens = Math.max(
    1,
    sumBy(contexts, (context) => context.tokens),
  )

  return {
    ...totalsOf(trace, Infinity),
    elapsedMs: trace.elapsed,
    spent: sumOf(trace, 0, Infinity, latePrice),
    filesChanged: filesChanged(trace, Infinity),
    context: contexts.map(stepContext),
    tools: Array.from(
      groupBy(calls, ({ name }) => name),
      toolFigures,
    ).sort((a, b) => b.tokens - a.tokens),
    findings: findingsIn({ trace, contexts, calls, tokens }),
  }
}

function stepContext({ request, tokens, usage, parts, rewrite }: SizedContext): StepContext {
  const { step = 0, seq } = request
  const isCompacted = rewrite?.event.data.reason === 'summary'
  return { step, seq, tokens, isEstimate: !usage, parts, isCompacted }
}

function toolFigures([name, calls]: [string, CallOutcome[]]): ToolFigures {
  return {
    name,
    calls: calls.length,
    errors: calls.filter(({ isError }) => isError).length,
    simulated: calls.filter(({ span }) => isSimulated(span, Infinity)).length,
    ms: sumBy(calls, ({ ms }) => ms),
    tokens: Math.round(sumBy(calls, ({ sentTokens }) => sentTokens)),
    seq: mostBy(calls, ({ sentTokens }) => sentTokens).span.seq,
  }
}
