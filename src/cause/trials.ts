import { type Cell, type Grid, planGrid } from '../experiments/grid'
import { type Budget, budgetAfter, Pace } from '../experiments/running/pace'
import { type RunOptions, runExperiment } from '../experiments/running/runner'
import type { Shared } from '../experiments/running/unattended'
import type { Experiment } from '../formats/experiment-file'
import type { Result } from '../formats/result'

/** What runs are made for. Two purposes never share a run, so a fix is measured on fresh ones. */
export type Purpose = 'search' | 'why' | `fix:${number}`

/**
 * The grid of an experiment that is derived from a stored one. Its runs are stored with that one's, and
 * their keys begin with their purpose.
 */
export function trialGrid(purpose: Purpose, experiment: Experiment): Grid {
  const grid = planGrid(experiment)
  const rows = grid.rows.map((row) =>
    row.map((pairing) => ({ ...pairing, keys: pairing.keys.map((key) => `${purpose}:${key}`) })),
  )
  const cells = Array.from({ length: experiment.repeats }).flatMap((_, repeat) =>
    rows.flat().map((pairing) => ({ pairing, repeat, key: pairing.keys[repeat] ?? '' })),
  )
  return { ...grid, rows, cells }
}

/** What is left of an experiment's cap after its stored runs and its proposers. */
export function budgetOf(
  { cap, suggestions }: Experiment,
  results: ReadonlyMap<string, Result>,
): Budget {
  const budget = budgetAfter(cap, results.values())

  for (const { tokens, cost } of suggestions?.spend ?? []) budget.spend(tokens, cost)
  return budget
}

type TrialOptions = Pick<
  RunOptions,
  'environment' | 'store' | 'stopping' | 'isApproved' | 'runCommand' | 'provider'
>

/** Runs that are chosen as the results come in. They share one pace, one cap and one way to cancel. */
export class Trials {
  /** For `askModel`. */
  readonly shared: Shared

  constructor(
    experiment: Experiment,
    private readonly options: TrialOptions,
    budget = budgetOf(experiment, options.store.results),
  ) {
    this.shared = { ...options, budget, pace: new Pace(experiment.concurrency) }
  }

  get store(): TrialOptions['store'] {
    return this.options.store
  }

  /** Trials with the same store, cap and way to cancel, for a derived experiment that has its own pace. */
  pacedAs(experiment: Experiment): Trials {
    return new Trials(experiment, this.options, this.shared.budget)
  }

  /** Runs those of the cells that have no result. Throws why it stopped early: a cancel, the cap, or errors. */
  async run(grid: Grid, cells: readonly Cell[] = grid.cells): Promise<void> {
    await runExperiment(grid, { ...this.options, ...this.shared, cells })
    this.shared.stopping.signal.throwIfAborted()
  }
}
