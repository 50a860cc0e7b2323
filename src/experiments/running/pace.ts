import pLimit, { type LimitFunction } from 'p-limit'
import type { Experiment } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'

export const DEFAULT_CAP = { cost: 10, tokens: 10_000_000 }

/** Runs cells side by side: fewer after a rate limit, and slowly more again once requests pass. */
export class Pace {
  readonly limit: LimitFunction
  /** No request is sent before this time. */
  notBefore = 0
  #passed = 0

  constructor(private readonly most: number) {
    this.limit = pLimit(most)
  }

  refused(now: number, waitMs = 1000): void {
    // Requests that were in flight together are refused together, which is one signal.
    if (now >= this.notBefore) this.limit.concurrency = Math.ceil(this.limit.concurrency / 2)
    this.notBefore = Math.max(this.notBefore, now + Math.min(waitMs, 120_000))
    this.#passed = 0
  }

  passed(): void {
    if (++this.#passed < 4 * this.limit.concurrency || this.limit.concurrency >= this.most) return

    this.limit.concurrency++
    this.#passed = 0
  }
}

export interface Spent {
  readonly tokens: number
  /** Those of the tokens that have no price, and so are not in `cost`. */
  readonly unpriced: number
  readonly cost: number
}

/** What an experiment has spent, against its cap. */
export class Budget {
  #spent: Spent = { tokens: 0, unpriced: 0, cost: 0 }

  constructor(private readonly cap: Experiment['cap']) {}

  get spent(): Spent {
    return this.#spent
  }

  /** `cost` is absent if it is unknown. */
  spend(tokens: number, cost: number | undefined): void {
    const old = this.#spent

    this.#spent = {
      tokens: old.tokens + tokens,
      unpriced: old.unpriced + (cost === undefined ? tokens : 0),
      cost: old.cost + (cost ?? 0),
    }
  }

  /** Takes another count of the same work, if that is higher. No result counts a judge, or a run that was cut short. */
  raiseTo(spent: Spent | undefined): void {
    if (spent && spent.tokens > this.#spent.tokens) this.#spent = spent
  }

  /** The cap that has been reached. If no token cap is set, the default one counts only tokens that have no price. */
  get reached(): string | undefined {
    const { cost = DEFAULT_CAP.cost, tokens } = this.cap
    const { spent } = this
    const [used, allowed] = tokens ? [spent.tokens, tokens] : [spent.unpriced, DEFAULT_CAP.tokens]

    if (spent.cost >= cost) return `Stopped at the cap of $${cost} (cap.cost).`
    return used >= allowed
      ? `Stopped at the cap of ${allowed.toLocaleString('en')} tokens (cap.tokens).`
      : undefined
  }
}

/** What is left of a cap after these runs. */
export function budgetAfter(cap: Experiment['cap'], results: Iterable<Result>): Budget {
  const budget = new Budget(cap)

  for (const { tokens, cost } of [...results].flatMap(spendsOf)) budget.spend(tokens, cost)
  return budget
}

/** All that a run paid for: its agent, its simulated user and its simulated results. */
function spendsOf(result: Result): Pick<Result, 'tokens' | 'cost'>[] {
  return [result, result.userSpend, result.simulatorSpend].filter((spend) => spend !== undefined)
}
