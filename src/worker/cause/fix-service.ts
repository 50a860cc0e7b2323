import type { StoredRuns } from '../../cause/fix/evidence'
import { type Fixes, fixesOf } from '../../cause/fix/findings'
import { type Offer, offerFor } from '../../cause/fix/offer'
import { type FixRequest, runFixRequest } from '../../cause/fix/suggest'
import type { Trials } from '../../cause/trials'
import type { Experiment, Suggestions } from '../../formats/experiment-file'
import type { ExperimentChanges } from '../../storage/experiments'

/** The workbench's experiments, or the investigations. */
interface Experiments {
  open(id: string): Promise<{ experiment: Experiment; store: StoredRuns }>
  change(id: string, changes: ExperimentChanges): Promise<void>
  withTrials<T>(
    id: string,
    isApproved: boolean,
    work: (experiment: Experiment, trials: Trials) => Promise<T>,
  ): Promise<T>
}

/** Suggests fixes for an experiment, and measures them. */
export class FixService {
  readonly #busy = new Set<string>()

  constructor(private readonly experiments: Experiments) {}

  async fixes(id: string): Promise<Fixes | undefined> {
    const { experiment, store } = await this.experiments.open(id)
    return fixesOf(experiment, store.results)
  }

  async offer(id: string, request: FixRequest): Promise<Offer> {
    const { experiment, store } = await this.experiments.open(id)
    return offerFor(experiment, request, store)
  }

  /** Throws why it stopped early. `onSaved` is called once the suggestions can be read. */
  async run(
    id: string,
    request: FixRequest,
    isApproved: boolean,
    onSaved?: () => void,
  ): Promise<void> {
    if (this.#busy.has(id)) throw new Error('Suggestions are being measured already.')

    const save = async (suggestions: Suggestions): Promise<void> => {
      await this.experiments.change(id, { suggestions })
      onSaved?.()
    }

    this.#busy.add(id)
    await this.experiments
      .withTrials(id, isApproved, (experiment, trials) =>
        runFixRequest(experiment, request, { trials, save }),
      )
      .finally(() => this.#busy.delete(id))
  }
}
