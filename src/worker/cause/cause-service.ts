import { type ProxyMarked, proxy } from 'comlink'
import { investigationOf } from '../../cause/investigation'
import { causeOf } from '../../cause/search/cause-of'
import { findCause } from '../../cause/search/find-cause'
import { recordingOf } from '../../cause/search/stored'
import { agentOn } from '../../experiments/workbench/connect'
import type { Assertion } from '../../formats/assertion'
import { experimentSchema, type Marked } from '../../formats/experiment-file'
import { dialogueOf } from '../../formats/export/dialogue'
import { messageOf } from '../../lib/errors'
import { sameJson } from '../../lib/json'
import type { ModelChoice } from '../../providers/model'
import type { Database, SearchState, SessionRecord } from '../../storage/database'
import { type ExperimentChanges, savedExperiment } from '../../storage/experiments'
import { addInvestigation, updateSearch } from '../../storage/investigations'
import { alignStep, type Pair } from '../../trace/compare'
import { Trace } from '../../trace/trace'
import type { ExperimentService } from '../experiment-service'
import { TAKEN_OVER } from '../live-experiment'
import type { OpenSessions } from '../open-sessions'
import { sharedLength } from '../shared-length'
import { FixService } from './fix-service'
import { Investigations } from './investigations'
import { maxRunsOf, type ShownInvestigation, showInvestigation } from './shown-investigation'
import { WhyService } from './why-service'

/** The run that was marked and a rescued rerun of it, with what each did in one step. */
export interface StepComparison {
  readonly failing: SessionRecord
  readonly rescued: SessionRecord
  readonly pairs: Pair[]
  readonly isSimulated: boolean
}

/** All that the page can ask about investigations. It watches, cancels and removes one as any experiment. */
export class CauseService {
  readonly fixes: FixService & ProxyMarked
  readonly why: WhyService & ProxyMarked
  readonly #investigations: Investigations
  /** The searches that this tab runs, by investigation. */
  readonly #searches = new Map<string, Promise<void>>()

  constructor(
    private readonly db: Database,
    private readonly sessions: OpenSessions,
    private readonly experiments: ExperimentService,
  ) {
    const investigations = new Investigations(db, experiments)
    this.#investigations = investigations
    this.fixes = proxy(new FixService(investigations))
    this.why = proxy(new WhyService(investigations))
  }

  /** Gives the id of the place's investigation. One that it has already gets these assertions, and keeps its reruns. */
  async investigate(marked: Marked, assert: Assertion[]): Promise<string> {
    const { session } = marked
    const log = await this.sessions.log(session)
    const info = (await this.db.sessions.get(session)) ?? { id: session }
    const { name } = dialogueOf({ info, log })
    const made = investigationOf({ info: { id: session, name }, log }, marked, assert)
    const source = this.sessions.storedPrefix(session, sharedLength(log, made.start?.log))

    const { id } = await addInvestigation(this.db, made, marked, source)
    const { experiment } = await this.#investigations.open(id)
    if (sameJson(experiment.assert, made.assert)) return id

    await this.experiments.cancel(id)
    await this.change(id, { assert })
    return id
  }

  async read(id: string): Promise<ShownInvestigation> {
    // Read first, so that a search that ends meanwhile is not taken for one that was interrupted.
    const wasSearching = this.#searches.has(id)
    const { saved, experiment, store } = await this.#investigations.open(id)
    const isSearching = wasSearching || this.#searches.has(id)

    return showInvestigation(saved, experiment, store.results, isSearching)
  }

  /** After a change, the user sees the cost again, so an interrupted search no longer resumes by itself. */
  async change(id: string, changes: ExperimentChanges, search: SearchState = {}): Promise<void> {
    await this.experiments.save(id, changes)
    await updateSearch(this.db, id, { ...search, isUnderWay: false, stopped: undefined })
    this.experiments.announce(id)
  }

  setMaxRuns(id: string, maxRuns: number): Promise<void> {
    return this.change(id, {}, { maxRuns })
  }

  async connect(id: string, choice: ModelChoice): Promise<void> {
    const { experiment } = await this.#investigations.open(id)
    await this.change(id, { agent: agentOn(choice, experiment) })
  }

  /** Our own loop then makes the reruns. Those of the command are no match for them, and no longer count. */
  dropCommand(id: string): Promise<void> {
    const { concurrency } = experimentSchema.parse({})
    const dropped = { command: undefined, startSession: undefined, timeoutMs: undefined }
    return this.change(id, { ...dropped, concurrency })
  }

  /** Resolves once the search has ended. A second call joins the first. */
  search(id: string, isApproved: boolean): Promise<void> {
    const search = this.#searches.get(id) ?? this.#search(id, isApproved)

    this.#searches.set(id, search)
    return search
  }

  async #search(id: string, isApproved: boolean): Promise<void> {
    const { db } = this

    await this.#investigations
      .withTrials(id, isApproved, async (experiment, trials) => {
        const saved = await savedExperiment(db, id)
        const maxRuns = maxRunsOf(saved, causeOf(experiment, trials.store.results))
        await updateSearch(db, id, { maxRuns, isUnderWay: true, stopped: undefined })

        const stopped = await findCause(experiment, trials, { maxRuns }).then(
          (cause) => cause.stopped,
          messageOf,
        )
        // The tab that has taken over goes on with it.
        if (stopped !== TAKEN_OVER) await updateSearch(db, id, { isUnderWay: false, stopped })

        // The page is told once this work is over, and must then find the search ended.
        this.#searches.delete(id)
      })
      .catch((error: unknown) => {
        this.#searches.delete(id)
        throw error
      })
  }

  /** The session that holds one of its runs. */
  async sessionOf(id: string, key: string): Promise<string> {
    const result = await this.db.results.get([id, key])
    if (!result) throw new Error('That run is no longer stored.')
    return result.session
  }

  async compare(id: string, key: string, step: number): Promise<StepComparison> {
    const { saved, experiment, store } = await this.#investigations.open(id)
    const rescued = { id: await this.sessionOf(id, key), name: 'A rescued rerun' }

    return {
      failing: { id: saved.start?.session ?? '', name: 'This run, which fails' },
      rescued,
      pairs: alignStep(recordingOf(experiment).trace, new Trace(await store.logOf(key)), step),
      isSimulated: Boolean(store.results.get(key)?.simulated),
    }
  }
}
