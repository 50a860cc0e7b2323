import { head } from '../../../lib/shorten'
import { glance, glanceAtResult } from '../../call-text'
import { argumentsOf } from '../../calls'
import type { Span } from '../../span'
import type { Trace } from '../../trace'
import type { CallOutcome } from '../calls'
import type { SizedContext } from '../context'

export const FINDING_LABELS = {
  error: 'Error',
  repeat: 'Repeated',
  'large-result': 'Large result',
  'cache-break': 'Cache break',
  slow: 'Slow',
} as const

/** Where a finding shows. What happened before the first step has no step. */
export interface Place {
  readonly step: number | undefined
  readonly seq: number
}

export interface Finding {
  readonly kind: keyof typeof FINDING_LABELS
  /** Something failed, as against being wasteful. */
  readonly isFailure: boolean
  /** The tool or the call that it is about, with which its sentence begins. */
  readonly subject?: string
  readonly text: string
  /** In the order of the log. */
  readonly places: readonly Place[]
  /** The one to look at first. */
  readonly lead: Place
  /** Its rank. Waste has its share of the run's tokens, calls or time, and a failure starts from `SEVERITY`. */
  readonly weight: number
}

export const SEVERITY = { failedRun: 4, failedAgain: 2, failedTurn: 1, failedCall: 0.25 }

/** What findings are made from. */
export interface Evidence {
  readonly trace: Trace
  readonly contexts: readonly SizedContext[]
  readonly calls: readonly CallOutcome[]
  /** The input tokens of all those contexts, and at least 1. */
  readonly tokens: number
}

const SUBJECT_CHARS = 40
const QUOTE_CHARS = 120

export function placeOf({ step, seq }: Span): Place {
  return { step, seq }
}

/** A call in a few words. */
export function nameCall({ name, span }: CallOutcome): string {
  return `${name} ${head(glance(argumentsOf(span, Infinity)), SUBJECT_CHARS)}`.trim()
}

/** What an error says, less its full stop, since the sentence that quotes it has one. */
export function quote(error: string): string {
  const said = glanceAtResult(error, true).replace(/(?<!\.)\.$/, '')
  return `“${head(said, QUOTE_CHARS)}”`
}

export function sumBy<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0)
}

/** The first of those that have the most. */
export function mostBy<T>(items: readonly T[], amountOf: (item: T) => number): T {
  return items.reduce((most, item) => (amountOf(item) > amountOf(most) ? item : most))
}
