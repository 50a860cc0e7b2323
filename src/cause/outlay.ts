import { count, describeTokens, formatCost } from '../lib/numbers'

/** What some runs will take. A figure is absent if it cannot be known. */
export interface Outlay {
  readonly runs: number
  readonly tokens: number | undefined
  readonly cost: number | undefined
}

/** `each` is the forecast for one run, with `NaN` for what it cannot know. */
export function outlayOf(runs: number, each: Readonly<Record<'tokens' | 'cost', number>>): Outlay {
  const inAll = (amount: number): number | undefined =>
    Number.isNaN(amount) ? undefined : Number((amount * runs).toPrecision(2))

  return { runs, tokens: inAll(each.tokens), cost: inAll(each.cost) }
}

/** Such as `About 45 reruns ($0.30), and at most 200 ($1.30).` */
export function describeOutlay(noun: string, likely: Outlay, most: Outlay): string {
  if (likely.runs >= most.runs) return `At most ${count(most.runs, noun)}${priceOf(most)}.`

  return `About ${count(likely.runs, noun)}${priceOf(likely)}, and at most ${most.runs}${priceOf(most)}.`
}

function priceOf({ tokens, cost }: Outlay): string {
  if (cost) return ` (${formatCost(cost)})`
  return tokens ? ` (${describeTokens(tokens)})` : ''
}
