import { compare, type Tally } from '../../experiments/results/statistics'

/** The runs of each variant that a verdict first rests on. Each extension doubles them. */
const FIRST_RUNS = 24

/**
 * `compare` calls a variant better in at most 2.5% of the experiments in which none is. The first verdict
 * takes that, and each of the two later ones half of it, which makes 5% in all.
 */
const STRICTNESS = [1, 2, 2]

export const MAX_EXTENSIONS = STRICTNESS.length - 1

/** One variant's runs of one case. Those that ended in an error or stand at a call are `lost`. */
export interface Sample extends Tally {
  readonly lost: number
}

export type Pair = readonly [baseline: Sample, edited: Sample]

export type Verdict =
  | 'better'
  /** Better on the cases that failed, and worse on those that passed. */
  | 'mixed'
  | 'worse'
  | 'unsure'
  /** It would be better if the runs that were lost did not matter, and they may. */
  | 'too-many-lost'

export interface Trial {
  readonly tested: readonly Pair[]
  readonly passing: readonly Pair[]
  /** How many edits are measured side by side. */
  readonly edits: number
  readonly extensions: number
}

/** How often each of so many tested cases is run. */
export function repeatsFor(cases: number, extensions: number): number {
  return Math.ceil(FIRST_RUNS / cases) * 2 ** extensions
}

/** Holds only once all runs are in. To ask earlier would be one more chance of a fluke. */
export function verdictOn({ tested, passing, edits, extensions }: Trial): Verdict {
  const comparisons = edits * (STRICTNESS[extensions] ?? Infinity)
  const asRun = compare(tested, comparisons)?.onThese.verdict
  const isHarmful = compare(passing)?.onThese.verdict === 'worse'

  if (compare(tested.map(atWorst), comparisons)?.onThese.verdict === 'better')
    return isHarmful ? 'mixed' : 'better'
  if (asRun === 'worse' || isHarmful) return 'worse'

  return asRun === 'better' || asRun === undefined ? 'too-many-lost' : 'unsure'
}

/** As if each lost run of the baseline had passed, and each of the edit's had failed. */
function atWorst([baseline, edited]: Pair): [Tally, Tally] {
  return [
    { passes: baseline.passes + baseline.lost, runs: baseline.runs + baseline.lost },
    { passes: edited.passes, runs: edited.runs + edited.lost },
  ]
}
