import { savedPriceOf } from '../../../formats/connections/choices'
import { formatCost, formatDuration } from '../../../lib/numbers'
import type { Span } from '../../../trace/span'
import { type Spend, spendOf, wholeCost } from '../../../trace/spend'
import { useConnections } from '../../base/stores/connections'
import { useView } from '../../base/stores/session'

/** Over a shorter time, a rate says more about the clock than about the model. */
const MIN_RATE_MS = 20

/** Gives what a span, or the session, had used at the cursor. */
export function useSpend(): (within?: Span) => Spend {
  const { trace, at } = useView()
  const saved = useConnections()

  return (within) => spendOf(trace, at, (model) => savedPriceOf(saved, model), within)
}

export function describeCost(spend: Spend): string | undefined {
  const { cost, priced } = spend
  if (wholeCost(spend) !== undefined) return priced > 0 ? formatCost(cost) : undefined
  return priced > 0 ? `${formatCost(cost)} + unknown` : 'unknown'
}

export function describeWait({ streamed }: Spend): string | undefined {
  return streamed.requests > 0 ? formatDuration(streamed.waitMs / streamed.requests) : undefined
}

export function describeRate({ streamed: { tokens, ms } }: Spend): string | undefined {
  return ms >= MIN_RATE_MS ? Math.round((1000 * tokens) / ms).toLocaleString('en') : undefined
}

/** Only the demo model has answered, so there is no cost to speak of. */
export function isScripted({ priced, unpriced, uncounted }: Spend): boolean {
  return priced + uncounted === 0 && [...unpriced].every(({ api }) => api === 'demo')
}
