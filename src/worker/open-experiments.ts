import { Trials } from '../cause/trials'
import type { RunCommand } from '../experiments/command/command-cell'
import { type Cell, type Grid, runnablePart } from '../experiments/grid'
import { isDone, isUnrun } from '../experiments/results/report'
import type { RunQueue } from '../experiments/running/run-queue'
import type { Experiment } from '../formats/experiment-file'
import type { Result } from '../formats/result'
import type { Environment } from '../sandbox/environment'
import type { Database, StoredResult } from '../storage/database'
import type { AttachService } from './attach/attach-service'
import { followExperiment } from './follow-experiment'
import { type ExperimentWatcher, LiveExperiment } from './live-experiment'
import { Ownership } from './ownership'

const ELSEWHERE = 'This experiment is open in another tab. Choose Take over to change or run it.'

/** `waiting` leaves out all but the runs that stand at a call, and those that were asked for before. */
export type RunScope = 'all' | 'waiting'

/** The runs that are done stay among them, since the cap counts what they have cost. */
function isAskedFor(cell: Cell, queue: RunQueue, results: ReadonlyMap<string, Result>): boolean {
  return queue.has(cell.key) || isDone(cell, results) || Boolean(results.get(cell.key)?.waitsFor)
}

/** The experiments that this tab owns, and their runs. */
export class OpenExperiments extends Ownership<ExperimentWatcher, LiveExperiment> {
  constructor(
    db: Database,
    private readonly environment: Environment,
    private readonly attachService: () => Promise<AttachService>,
    onResult: (result: StoredResult) => void,
  ) {
    super({
      open: async (id, onUnused) => new LiveExperiment(db, id, { onUnused, onResult }),
      follow: (id, watcher, signal) => followExperiment(db, id, watcher, signal),
    })
  }

  /** Throws if another tab owns the experiment. */
  change<T>(id: string, work: (live: LiveExperiment) => T): Promise<Awaited<T>> {
    return this.borrow(id, ELSEWHERE, work)
  }

  /** Runs a grid, in place of any runs that it no longer needs. Gives why it stopped early, if it did. */
  run(
    id: string,
    whole: Grid,
    { isApproved, scope }: { readonly isApproved: boolean; readonly scope: RunScope },
  ): Promise<string | undefined> {
    const { environment } = this
    const grid = runnablePart(whole)

    return this.change(id, (live) =>
      live.run(async (queue, store) => {
        const runCommand = isApproved ? await this.#runnerOf(grid.experiment) : undefined
        const canRun = runCommand || !grid.experiment.command
        const cells = grid.cells
          .filter((cell) => canRun || !isUnrun(cell, store.results))
          .filter((cell) => scope === 'all' || isAskedFor(cell, queue, store.results))

        const stopped = await queue.run(grid, { environment, store, cells, isApproved, runCommand })
        // Once the user has started again, why these runs stopped is no longer news.
        return live.queue === queue ? stopped : undefined
      }),
    )
  }

  withTrials<T>(
    id: string,
    experiment: Experiment,
    isApproved: boolean,
    work: (trials: Trials) => Promise<T>,
  ): Promise<T> {
    const { environment } = this

    return this.change(id, (live) =>
      live.run(async ({ stopping }, store) => {
        const runCommand = isApproved ? await this.#runnerOf(experiment) : undefined
        const options = { environment, store, stopping, isApproved, runCommand }
        return work(new Trials(experiment, options))
      }),
    )
  }

  /** The page starts no program. Only a process that is attached does, and only the command that was typed there. */
  async #runnerOf(experiment: Experiment): Promise<RunCommand | undefined> {
    return experiment.command && (await this.attachService()).commandRunner(experiment)
  }
}
