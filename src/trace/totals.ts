import { isSimulated } from './calls'
import { isOver } from './span'
import { countSteps } from './steps'
import type { Trace } from './trace'

export interface Totals {
  steps: number
  calls: number
  modelMs: number
  /** Calls that ran side by side count once. */
  toolMs: number
}

export function totalsOf(trace: Trace, at: number): Totals {
  const totals = { steps: countSteps(trace, at), calls: 0, modelMs: 0, toolMs: 0 }
  let lastCallEnded = 0

  for (const span of trace.spans) {
    if (span.seq >= at) break
    const ended = isOver(span, at) ? (span.ended ?? 0) : span.began

    if (span.kind === 'request') totals.modelMs += ended - span.began
    if (span.kind !== 'call') continue

    totals.calls++
    // The time that a simulated result took is the model's.
    if (isSimulated(span, at)) continue

    totals.toolMs += Math.max(0, ended - Math.max(span.began, lastCallEnded))
    lastCallEnded = Math.max(lastCallEnded, ended)
  }
  return totals
}
