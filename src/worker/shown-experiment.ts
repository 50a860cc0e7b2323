import { type Grid, layOutGrid, runnablePart } from '../experiments/grid'
import { type GridSummary, summariseGrid, summaryOfProblem } from '../experiments/grid-summary'
import { type Summary, summarise } from '../experiments/report'
import type { Tally } from '../experiments/statistics'
import { versionChanges } from '../experiments/version-changes'
import { VersionGrids } from '../experiments/version-grids'
import { variantsOf } from '../experiments/versions'
import type { Experiment } from '../formats/experiment-file'
import { messageOf } from '../lib/errors'
import { memoize } from '../lib/memoize'
import type { Database, StoredResult } from '../storage/database'
import { type ExperimentChanges, readExperiment, savedExperiment } from '../storage/experiments'
import { resultsOf } from '../storage/results'

/** How a version did in one column. Only runs that were checked are in the tally. */
export interface VersionScore extends Tally {
  readonly number: number
  /** All its runs on the cases as they are now, checked or not. */
  readonly answers: number
}

interface Held {
  experiment: Experiment
  results: Map<string, StoredResult>
  /** Dropped at each change. */
  summaries?: Summary[]
  readonly versionGrids: VersionGrids
}

/** The experiment's grid, or why it cannot be laid out. */
const gridOf = memoize((experiment: Experiment): Grid | string => {
  try {
    return runnablePart(layOutGrid(experiment))
  } catch (error) {
    return messageOf(error)
  }
})

/**
 * Holds the experiment on screen with its results, and answers the page's questions about them. The
 * page gets plain data, and never lays out a grid itself.
 */
export class ShownExperiment {
  #shown: { id: string; held: Promise<Held> } | undefined

  constructor(private readonly db: Database) {}

  async summary(id: string): Promise<GridSummary> {
    const { grid, results, summaries } = await this.#read(id)
    return typeof grid === 'string'
      ? summaryOfProblem(grid)
      : summariseGrid(grid, results, summaries)
  }

  /** How each version did on the model of the column at `place`. */
  async versionScores(id: string, place: number): Promise<VersionScore[]> {
    const { experiment, results, versionGrids } = await this.#held(id)
    const variant = variantsOf(experiment)[place]

    return (experiment.versions ?? []).map(({ number }) => {
      const grid = variant && versionGrids.of(experiment, variant, number)
      const [{ passes = 0, runs = 0, scores = [] } = {}] = grid ? summarise(grid, results) : []

      return { number, passes, runs, answers: scores.flatMap((score) => score.results).length }
    })
  }

  async versionChanges(id: string): Promise<Map<number, string>> {
    return versionChanges((await this.#held(id)).experiment)
  }

  async scores(id: string): Promise<{ summaries: Summary[]; results: Map<string, StoredResult> }> {
    const { summaries, results } = await this.#read(id)
    return { summaries, results }
  }

  noteChanges(id: string, changes: ExperimentChanges): void {
    this.#update(id, (held) => {
      held.experiment = { ...held.experiment, ...changes }
    })
  }

  noteResult(result: StoredResult): void {
    this.#update(result.experiment, ({ results }) => void results.set(result.key, result))
  }

  /** For results that another tab has stored. */
  readResultsAgain(id: string): void {
    this.#update(id, async (held) => {
      held.results = await this.#storedResults(id)
    })
  }

  /** The next question reads the experiment from storage. */
  forget(): void {
    this.#shown = undefined
  }

  /** A change waits for the reading that is under way, which may or may not have seen it. */
  #update(id: string, change: (held: Held) => void | Promise<void>): void {
    if (this.#shown?.id !== id) return

    this.#shown.held = this.#shown.held.then(async (held) => {
      await change(held)
      held.summaries = undefined
      return held
    })
    // The next question reports a failure.
    this.#shown.held.catch(() => {})
  }

  async #read(id: string): Promise<Held & { grid: Grid | string; summaries: Summary[] }> {
    const held = await this.#held(id)
    const grid = gridOf(held.experiment)

    held.summaries ??= typeof grid === 'string' ? [] : summarise(grid, held.results)
    return { ...held, grid, summaries: held.summaries }
  }

  #held(id: string): Promise<Held> {
    if (this.#shown?.id !== id) this.#shown = { id, held: this.#load(id) }
    return this.#shown.held
  }

  async #load(id: string): Promise<Held> {
    const experiment = await readExperiment(this.db, await savedExperiment(this.db, id))
    const results = await this.#storedResults(id)

    return { experiment, results, versionGrids: new VersionGrids() }
  }

  async #storedResults(id: string): Promise<Map<string, StoredResult>> {
    return new Map((await resultsOf(this.db, id)).map((result) => [result.key, result]))
  }
}
