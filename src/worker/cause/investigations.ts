import type { Trials } from '../../cause/trials'
import { type Experiment, readExperimentFile } from '../../formats/experiment-file'
import type { Database, SavedExperiment } from '../../storage/database'
import { type ExperimentChanges, readExperiment, savedExperiment } from '../../storage/experiments'
import { updateSearch } from '../../storage/investigations'
import { DatabaseResultStore } from '../../storage/results'
import type { ExperimentService } from '../experiment-service'

interface OpenInvestigation {
  readonly saved: SavedExperiment
  /** The same object for as long as nothing in it changes. */
  readonly experiment: Experiment
  readonly store: DatabaseResultStore
}

/** The stored investigations, for the work that is done on them. */
export class Investigations {
  /** The one that was read last. Its start can be long, and the page asks again at every result. */
  #last: Omit<OpenInvestigation, 'store'> | undefined

  constructor(
    private readonly db: Database,
    private readonly experiments: ExperimentService,
  ) {}

  /** For reading only. Any tab may. */
  async open(id: string): Promise<OpenInvestigation> {
    const saved = await savedExperiment(this.db, id)
    const experiment = await this.#experimentOf(saved)

    this.#last = { saved, experiment }
    return { saved, experiment, store: await DatabaseResultStore.open(this.db, id, () => {}) }
  }

  /** All work on an investigation counts toward one cap, also what leaves no result. */
  withTrials<T>(
    id: string,
    isApproved: boolean,
    work: (experiment: Experiment, trials: Trials) => Promise<T>,
  ): Promise<T> {
    const { db } = this

    return this.experiments.withTrials(id, isApproved, async (experiment, trials) => {
      const { budget } = trials.shared
      budget.raiseTo((await savedExperiment(db, id)).search?.spent)

      return work(experiment, trials).finally(() => updateSearch(db, id, { spent: budget.spent }))
    })
  }

  /** The page that shows it is told. */
  async change(id: string, changes: ExperimentChanges): Promise<void> {
    await this.experiments.save(id, changes)
    this.experiments.announce(id)
  }

  async #experimentOf(saved: SavedExperiment): Promise<Experiment> {
    const last = this.#last
    if (last?.saved.id !== saved.id) return readExperiment(this.db, saved)
    if (last.saved.file === saved.file) return last.experiment

    const { start, marked } = last.experiment
    return { ...readExperimentFile(saved.file), start, marked }
  }
}
