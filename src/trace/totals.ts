import { isOver } from './span'
import type { Trace } from './trace'

export interface Totals {
  steps: number
  calls: number
  modelMs: number
  toolMs: number
}

export function totalsOf({ spans }: Trace, at: number): Totals {
  const totals = { steps: 0, calls: 0, modelMs: 0, toolMs: 0 }

  for (const span of spans) {
    if (span.seq >= at) break
    const ms = isOver(span, at) ? (span.ended ?? 0) - span.began : 0

    if (span.kind === 'step') totals.steps++
    if (span.kind === 'request') totals.modelMs += ms
    if (span.kind === 'call') totals.calls++
    if (span.kind === 'call') totals.toolMs += ms
  }
  return totals
}
