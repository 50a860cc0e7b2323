import { useCallback } from 'react'
import { savedPriceOf } from '../../../formats/connections/choices'
import { formatDuration } from '../../../lib/numbers'
import type { Span } from '../../../trace/span'
import { type LatePrice, type Spend, spendOf } from '../../../trace/spend'
import { useConnections } from '../../base/stores/connections'
import { useView } from '../../base/stores/session'

/** Over a shorter time, a rate says more about the clock than about the model. */
const MIN_RATE_MS = 20

/** Gives what a span, or the session, had used at the cursor. */
export function useSpend(): (within?: Span) => Spend {
  const { trace, at } = useView()
  const latePrice = useLatePrice()

  return (within) => spendOf(trace, at, latePrice, within)
}

/** The prices that the user has saved. It changes only when they do. */
export function useLatePrice(): LatePrice {
  const saved = useConnections()
  return useCallback((model) => savedPriceOf(saved, model), [saved])
}

export function describeWait({ streamed }: Spend): string | undefined {
  return streamed.requests > 0 ? formatDuration(streamed.waitMs / streamed.requests) : undefined
}

export function describeRate({ streamed: { tokens, ms } }: Spend): string | undefined {
  return ms >= MIN_RATE_MS ? Math.round((1000 * tokens) / ms).toLocaleString('en') : undefined
}
