import { wilson } from '../../experiments/results/statistics'
import {
  type Asking,
  BATCH,
  type Counts,
  countsOf,
  type Outcome,
  type PartSet,
  Sampler,
} from './sampling'

/** The most often that a part which changes nothing passes its check. */
const ERROR_RATE = 0.01

const BASELINE = { enoughBad: 8, leastBad: 5, mostTrials: 48 }
/** The search looks for parts without which the bad reply comes this much less often. */
const DROP = 6
/** How sure halving must be of a part, and of there being none. */
const SURE = { ofPart: 0.95, ofNone: 0.97 }
const PRIOR_OF_NONE = 0.3
const MOST_HALVING_TRIALS = 240
const MOST_PAIRS = 80
/** The odds at which a set is given up, and at which it is worth a check. */
const ODDS = { toGiveUp: 1 / 100, toCheck: 20 }
/** Among the pairs that differ, the shares in which a part that matters might have the bad reply on its side. */
const LEANINGS = [0.75, 0.97]

/** Asks with everything in place, until the rate of the bad reply is roughly known. */
export function* measureBaseline(): Asking<Counts> {
  const sampler = new Sampler('pick')
  const outcomes: Outcome[] = []

  for (;;) {
    outcomes.push(...(yield* sampler.repeat([])))

    const counts = countsOf(outcomes)
    if (counts.bad >= BASELINE.enoughBad || counts.runs >= BASELINE.mostTrials) return counts
  }
}

/** The rate that the tests go by, or nothing if it is too low for them. It errs low, since too high a rate makes luck look like a finding. */
export function usableRate({ bad, runs }: Counts): number | undefined {
  return bad < BASELINE.leastBad ? undefined : wilson({ passes: bad, runs }, 0.3).low
}

/** How much likelier an outcome is if what was left out stops the bad reply, than if it does not. */
function oddsOfStopping(outcome: Outcome, rate: number): number {
  if (outcome === 'error') return 1
  return outcome === 'bad' ? 1 / DROP : (1 - rate / DROP) / (1 - rate)
}

function oddsOfAll(outcomes: readonly Outcome[], rate: number): number {
  return outcomes.reduce((odds, outcome) => odds * oddsOfStopping(outcome, rate), 1)
}

interface Halving {
  readonly candidates: PartSet
  /** The set that leaves out the first so many candidates. */
  readonly leavingOut: (amount: number) => PartSet
  readonly rate: number
}

export interface Halved {
  /** Absent if the bad reply still comes with all the candidates left out. */
  readonly part: number | undefined
  /** Otherwise it is only the best guess when the trials ran out. */
  readonly isSure: boolean
}

/**
 * Leaving out ever more of the candidates, from the first on: with which does the bad reply stop? This is a
 * binary search that keeps a probability for each answer, so that it recovers from a misleading reply.
 */
export function* halve({ candidates, leavingOut, rate }: Halving): Asking<Halved> {
  const { length } = candidates
  if (length === 0) return { part: undefined, isSure: true }

  const sampler = new Sampler('pick')
  // The last entry stands for none of them.
  let chances = [...candidates.map(() => (1 - PRIOR_OF_NONE) / length), PRIOR_OF_NONE]

  for (let trials = 0; ; trials += BATCH) {
    const best = Math.max(...chances)
    const place = chances.indexOf(best)
    const isSure = best >= (place < length ? SURE.ofPart : SURE.ofNone)
    if (isSure || trials >= MOST_HALVING_TRIALS) return { part: candidates[place], isSure }

    const amounts = splitsOf(chances)
    const outcomes = yield* sampler.draw(amounts.map(leavingOut))

    for (const [index, amount] of amounts.entries()) {
      const odds = oddsOfStopping(outcomes[index] ?? 'error', rate)
      chances = chances.map((chance, at) => (at < amount ? chance * odds : chance))
    }
    const total = chances.reduce((sum, chance) => sum + chance)
    chances = chances.map((chance) => chance / total)
  }
}

/** For each trial of a batch, how many candidates to leave out, so that the batch divides the probability evenly. */
function splitsOf(chances: readonly number[]): number[] {
  let sum = 0
  const logOdds = chances.slice(0, -1).map((chance) => {
    sum += chance
    return logit(sum)
  })

  return Array.from({ length: BATCH }, (_, index) => {
    const wanted = logit((index + 1) / (BATCH + 1))
    const distances = logOdds.map((value) => Math.abs(value - wanted))
    return distances.indexOf(Math.min(...distances)) + 1
  })
}

function logit(chance: number): number {
  const bounded = Math.min(Math.max(chance, 1e-12), 1 - 1e-12)
  return Math.log(bounded / (1 - bounded))
}

/** Wald's sequential test of whether leaving out a set stops the bad reply. */
export function* seemsToStop(leftOut: PartSet, rate: number): Asking<boolean> {
  const sampler = new Sampler('pick')
  const outcomes: Outcome[] = []

  while (outcomes.length < MOST_PAIRS) {
    outcomes.push(...(yield* sampler.repeat(leftOut)))

    const odds = oddsOfAll(outcomes, rate)
    if (odds >= ODDS.toCheck || odds <= ODDS.toGiveUp) return odds > 1
  }
  return false
}

export interface Evidence {
  readonly with: Counts
  readonly without: Counts
}

/**
 * Compares fresh trials with and without a part, in pairs, while the rest of `group` is left out. Gives the
 * counts if the part matters. If it does not, a pair that differs is a fair coin, so by Ville's inequality
 * the odds reach 1 / ERROR_RATE at most that often, however long this goes on.
 */
export function* check(part: number, group: PartSet, rate: number): Asking<Evidence | undefined> {
  const sampler = new Sampler('check')
  const others = group.filter((other) => other !== part)
  const withPart: Outcome[] = []
  const without: Outcome[] = []

  while (without.length < MOST_PAIRS && oddsOfAll(without, rate) > ODDS.toGiveUp) {
    const sides = Array.from({ length: BATCH }, (_, index) => (index % 2 ? group : others))
    const outcomes = yield* sampler.draw(sides)

    for (const [index, outcome] of outcomes.entries())
      (index % 2 ? without : withPart).push(outcome)

    if (oddsOfPairs(withPart, without) >= 1 / ERROR_RATE)
      return { with: countsOf(withPart), without: countsOf(without) }
  }
  return undefined
}

function oddsOfPairs(withPart: readonly Outcome[], without: readonly Outcome[]): number {
  const onlyIn = (side: readonly Outcome[], other: readonly Outcome[]): number =>
    side.filter((one, pair) => one === 'bad' && other[pair] !== 'bad' && other[pair] !== 'error')
      .length
  const [wins, losses] = [onlyIn(withPart, without), onlyIn(without, withPart)]

  const odds = LEANINGS.map((share) => (2 * share) ** wins * (2 * (1 - share)) ** losses)
  return odds.reduce((sum, one) => sum + one) / odds.length
}
