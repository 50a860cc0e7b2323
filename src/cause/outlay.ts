import { spendsOf } from '../experiments/running/pace'
import { type Price, roughPrice } from '../experiments/running/rough-price'
import type { Experiment } from '../formats/experiment-file'
import type { Result } from '../formats/result'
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

/** What an investigation has taken, with its simulator and its proposers. `cost` is absent if any part of it is unknown. */
export function spentOn(
  { suggestions }: Experiment,
  results: ReadonlyMap<string, Result>,
): Pick<Result, 'tokens' | 'cost'> {
  const spends = [...[...results.values()].flatMap(spendsOf), ...(suggestions?.spend ?? [])]
  const paid = spends.filter(({ tokens }) => tokens > 0)
  const tokens = paid.reduce((sum, spend) => sum + spend.tokens, 0)
  const cost = paid.reduce((sum, spend) => sum + (spend.cost ?? Number.NaN), 0)

  return { tokens, cost: Number.isNaN(cost) ? undefined : cost }
}
