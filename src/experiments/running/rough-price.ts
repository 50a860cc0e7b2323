import { formatCost } from '../../lib/numbers'

/** What some runs are forecast to take, with `NaN` for what cannot be known. */
export interface Price {
  readonly tokens: number
  readonly cost: number
}

export function roughTokens(tokens: number): string {
  return `${tokens.toLocaleString('en', { maximumSignificantDigits: 2 })} tokens`
}

/** To two digits: in dollars, or else in tokens. */
export function roughPrice({ tokens, cost }: Price): string | undefined {
  if (Number.isNaN(tokens)) return undefined
  return Number.isNaN(cost) ? roughTokens(tokens) : formatCost(Number(cost.toPrecision(2)))
}
