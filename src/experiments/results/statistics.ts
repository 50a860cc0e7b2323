import jStat from 'jstat'

const ALPHA = 0.05
/** A difference that is surely smaller than this counts as none. */
const NEGLIGIBLE = 0.1

export interface Interval {
  readonly value: number
  readonly low: number
  readonly high: number
}

/** Errors are in neither count. */
export interface Tally {
  readonly passes: number
  readonly runs: number
}

interface Difference extends Interval {
  readonly verdict: 'better' | 'worse' | 'same' | 'unsure'
}

export interface Comparison {
  /** How many cases have a result on both sides. */
  readonly cases: number
  /** What more repeats of these cases would show. */
  readonly onThese: Difference
  /** What other cases like them would show. */
  readonly beyond: Difference
}

/** Wilson's score interval. `slack` is the continuity correction, in runs. */
export function wilson({ passes, runs }: Tally, alpha = ALPHA, slack = 0): Interval {
  const z = jStat.normal.inv(1 - alpha / 2, 0, 1)
  const bound = (count: number, sign: number): number =>
    (count + z ** 2 / 2 + sign * z * Math.sqrt((count * (runs - count)) / runs + z ** 2 / 4)) /
    (runs + z ** 2)

  return {
    value: passes / runs,
    low: passes <= slack ? 0 : bound(passes - slack, -1),
    high: passes >= runs - slack ? 1 : bound(passes + slack, 1),
  }
}

/** Newcombe's interval for two independent rates, corrected for continuity so that it holds for few runs. */
export function newcombe(before: Tally, after: Tally, alpha = ALPHA): Interval {
  const [a, b] = [wilson(after, alpha, 0.5), wilson(before, alpha, 0.5)]
  const value = a.value - b.value

  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.high - b.value),
    high: value + Math.hypot(a.high - a.value, b.value - b.low),
  }
}

/** Student's interval for the mean of paired differences, with `margin` added to their variance. */
export function pairedT(differences: readonly number[], alpha = ALPHA, margin = 0): Interval {
  const { length } = differences
  const value = jStat.mean(differences)
  const variance = jStat.variance(differences, true) + margin
  const reach = jStat.studentt.inv(1 - alpha / 2, length - 1) * Math.sqrt(variance / length)

  return { value, low: value - reach, high: value + reach }
}

/**
 * How a variant's pass rate differs from the baseline's. On these cases every run is evidence.
 * Beyond them each case counts once, since its repeats resemble each other. With `comparisons` of
 * these in one experiment, each is held to its share of the 5% (Bonferroni).
 */
export function compare(
  pairs: readonly (readonly [before: Tally, after: Tally])[],
  comparisons = 1,
): Comparison | undefined {
  const alpha = ALPHA / comparisons
  const known = pairs.filter((pair) => pair.every(({ runs }) => runs > 0))
  if (known.length === 0) return undefined

  const befores = known.map(([before]) => before)
  const afters = known.map(([, after]) => after)
  const differences = known.map(([before, after]) => rateOf(after) - rateOf(before))
  const pooled = judged(newcombe(pool(befores), pool(afters), alpha))
  const beyond = judged(spreadOf(differences, alpha))

  // Pooling is cautious where cases differ in difficulty, and what holds beyond them holds for them.
  const onThese = pooled.verdict === 'unsure' && beyond.verdict !== 'unsure' ? beyond : pooled
  return { cases: known.length, onThese, beyond }
}

function rateOf({ passes, runs }: Tally): number {
  return passes / runs
}

/** The runs of several cases as one tally, in which the cases weigh the same even if some lost runs to errors. */
function pool(tallies: readonly Tally[]): Tally {
  const runs = tallies.length / jStat.mean(tallies.map((tally) => 1 / tally.runs))
  return { passes: runs * jStat.mean(tallies.map(rateOf)), runs }
}

function judged({ value, low, high }: Interval): Difference {
  return { value, low: Math.max(-1, low), high: Math.min(1, high), verdict: verdictOn(low, high) }
}

/** A few cases can agree exactly by chance, so their spread is widened by what one odd case would add. */
function spreadOf(differences: readonly number[], alpha: number): Interval {
  const { length } = differences
  return length > 1
    ? pairedT(differences, alpha, 1 / (length + 2))
    : { value: jStat.mean(differences), low: -1, high: 1 }
}

function verdictOn(low: number, high: number): Difference['verdict'] {
  if (low > 0) return 'better'
  if (high < 0) return 'worse'
  return low > -NEGLIGIBLE && high < NEGLIGIBLE ? 'same' : 'unsure'
}
