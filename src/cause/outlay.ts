import { type Price, roughPrice } from '../experiments/running/rough-price'
import { count } from '../lib/numbers'

export interface Outlay {
  /** How many runs it is likely to take, and how many it may. */
  readonly likely: number
  readonly most: number
  /** The forecast for one run. */
  readonly each: Price
}

/** Such as `About 45 reruns ($0.30), and at most 200 ($1.30).` */
export function describeOutlay(noun: string, { likely, most, each }: Outlay): string {
  const priceOf = (runs: number): string => {
    const price = roughPrice({ tokens: each.tokens * runs, cost: each.cost * runs })
    return price ? ` (${price})` : ''
  }

  return likely >= most
    ? `At most ${count(most, noun)}${priceOf(most)}.`
    : `About ${count(likely, noun)}${priceOf(likely)}, and at most ${most}${priceOf(most)}.`
}
