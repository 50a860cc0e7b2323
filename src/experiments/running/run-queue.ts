import type { Log } from '../../log/log'
import type { Cell, Grid } from '../grid'
import { isDone } from '../results/report'
import { Pace } from './pace'
import { type RunOptions, runExperiment } from './runner'

const OUTDATED = new Error('The experiment has changed since this run began.')

/** A run that is under way. It has a log from its first event on. */
export interface ActiveRun {
  readonly cell: Cell
  growth?: { readonly log: Log; readonly from: number }
}

interface Stoppable extends ActiveRun {
  readonly stopping: AbortController
  over?: Promise<void>
}

type Options = Omit<RunOptions, 'stopping' | 'pace' | 'supervise' | 'onGrowth' | 'skipsFaultyCases'>

/** The runs of an experiment that may be changed, and run again, while they are under way. */
export class RunQueue {
  /** Ends all runs. The cap and a row of errors abort it too. */
  readonly stopping = new AbortController()
  readonly #active = new Map<string, Stoppable>()
  #waiting = new Map<string, Cell>()
  #pace: Pace | undefined

  constructor() {
    const { signal } = this.stopping

    signal.addEventListener('abort', () => {
      this.#waiting.clear()
      for (const { stopping } of this.#active.values()) stopping.abort(signal.reason)
    })
  }

  activeRun(key: string): ActiveRun | undefined {
    return this.#active.get(key)
  }

  /** Whether that run is under way, or waits for its turn. */
  has(key: string): boolean {
    return this.#waiting.has(key) || this.#active.has(key)
  }

  /**
   * Puts these cells in the place of all earlier ones. A run that is under way goes on if it is still
   * among them, and is dropped if not. Gives why it stopped early, if it did.
   */
  run(grid: Grid, { cells = grid.cells, ...options }: Options): Promise<string | undefined> {
    const keys = new Set(cells.map(({ key }) => key))
    for (const [key, { stopping }] of this.#active) if (!keys.has(key)) stopping.abort(OUTDATED)

    const added = cells.filter((cell) => !this.#isUnderWay(cell))
    const left = added.filter((cell) => !isDone(cell, options.store.results))
    this.#waiting = new Map(left.map((cell) => [cell.key, cell]))
    this.#pace ??= new Pace(grid.experiment.concurrency)

    return runExperiment(grid, {
      ...options,
      cells: added,
      skipsFaultyCases: true,
      pace: this.#pace,
      stopping: this.stopping,
      supervise: (cell, work) => this.#supervise(cell, work),
      onGrowth: ({ key }, log, from) => {
        const run = this.#active.get(key)
        if (run) run.growth = { log, from }
      },
    })
  }

  #isUnderWay({ key, pairing }: Cell): boolean {
    const run = this.#active.get(key)
    return run?.cell.pairing.gradedBy === pairing.gradedBy && !run.stopping.signal.aborted
  }

  async #supervise(cell: Cell, work: (stopping: AbortController) => Promise<void>): Promise<void> {
    const { key } = cell
    const isWanted = (): boolean => this.#waiting.get(key) === cell

    // The same run may be under way with other assertions. Once it is stored, it is only graded again.
    if (isWanted()) await this.#active.get(key)?.over?.catch(() => {})
    if (!isWanted()) return

    const run: Stoppable = { cell, stopping: new AbortController() }
    this.#waiting.delete(key)
    this.#active.set(key, run)
    run.over = work(run.stopping).finally(() => this.#active.delete(key))

    await run.over.catch((error: unknown) => {
      if (run.stopping.signal.reason !== OUTDATED) throw error
    })
  }
}
