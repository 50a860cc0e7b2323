import { liveQuery } from 'dexie'
import { agentOn, lacksServer } from '../experiments/connect'
import { estimate } from '../experiments/estimate'
import { writeCsv } from '../experiments/exports'
import { experimentFromStop } from '../experiments/from-session'
import { type Grid, layOutGrid } from '../experiments/grid'
import { runExperiment } from '../experiments/runner'
import type { Experiment } from '../formats/experiment-file'
import type { SentStart } from '../formats/start'
import type { Model } from '../log/request'
import type { Database, SavedExperiment, StoredResult } from '../storage/database'
import {
  clearResults,
  prefixOfStart,
  putExperiment,
  readExperiment,
  removeExperiment,
  savedExperiment,
  toSaved,
  updateExperiment,
  withStartStored,
} from '../storage/experiments'
import { DatabaseResultStore, resultsOf } from '../storage/results'
import { writeResults } from '../storage/results-transfer'
import type { GrantedEnvironment } from './granted-environment'
import { acquire } from './lock'
import type { OpenSessions } from './open-sessions'
import { purge } from './purge'
import { throttle } from './throttle'
import { toBlob } from './to-blob'

const UPDATE_MS = 250
const HANDOVER_MS = 500

export interface ExperimentUpdate {
  /** New since the last update, or all of them in the first. */
  readonly results: StoredResult[]
  readonly isRunning: boolean
}

/** An experiment as plain data, which can be sent to the page. */
export interface OpenedExperiment {
  readonly settings: Omit<Experiment, 'start'>
  readonly start: SentStart | undefined
}

export type ListedExperiment = Omit<SavedExperiment, 'file'>

/** The user's experiments: storing them, running them, and their results. */
export class ExperimentService {
  readonly #running = new Map<string, { stopping: AbortController; over: Promise<unknown> }>()
  #watched:
    | { id: string; fresh: StoredResult[]; watcher: (update: ExperimentUpdate) => void }
    | undefined
  readonly #sendSoon = throttle(() => this.#send(), UPDATE_MS)

  constructor(
    private readonly db: Database,
    private readonly environment: GrantedEnvironment,
    private readonly sessions: OpenSessions,
  ) {}

  watchList(watcher: (experiments: ListedExperiment[]) => void): void {
    const list = () => this.db.experiments.orderBy('addedAt').reverse().toArray()
    liveQuery(list).subscribe((all) => watcher(all.map(({ file, ...listed }) => listed)))
  }

  async add(experiment: Experiment): Promise<string> {
    return (await putExperiment(this.db, toSaved(experiment))).id
  }

  async addFromStop(session: string, length: number, name: string): Promise<string> {
    const log = await this.sessions.log(session)
    const source = this.sessions.storedPrefix(session, log.length)

    return (await putExperiment(this.db, toSaved(experimentFromStop(log, length, name)), source)).id
  }

  async duplicate(id: string, name: string): Promise<string> {
    const saved = await withStartStored(this.db, id)
    const copy = toSaved({ ...(await readExperiment(this.db, saved)), name })

    return (await putExperiment(this.db, copy, prefixOfStart(saved))).id
  }

  async read(id: string): Promise<OpenedExperiment> {
    const { start, ...settings } = await readExperiment(this.db, await savedExperiment(this.db, id))
    return { settings, start: start?.toSent() }
  }

  save(id: string, experiment: Omit<Experiment, 'start'>): Promise<void> {
    return updateExperiment(this.db, id, experiment)
  }

  /** As with an agent, an experiment that names no model gets the one that the user is working with. */
  async adoptModel(id: string, model: Model): Promise<void> {
    const experiment = await readExperiment(this.db, await savedExperiment(this.db, id))
    const namesModel = experiment.start || Object(experiment.agent.model).api
    if (namesModel || !model.baseUrl || !lacksServer(experiment)) return

    await this.save(id, { ...experiment, agent: agentOn(model, experiment) })
  }

  /** Replaces the last watch. */
  async watch(id: string, watcher: (update: ExperimentUpdate) => void): Promise<void> {
    const watched: { id: string; fresh: StoredResult[]; watcher: typeof watcher } = {
      id,
      fresh: [],
      watcher,
    }
    this.#watched = watched

    watched.fresh = (await resultsOf(this.db, id)).concat(watched.fresh)
    this.#send()
  }

  async estimate(id: string): Promise<string> {
    const { grid, store } = await this.#open(id)
    return estimate(grid, store.results)
  }

  /** Gives why it stopped early, if it did. */
  async run(id: string, isApproved: boolean): Promise<string | undefined> {
    const release = await acquire(id, AbortSignal.timeout(HANDOVER_MS))
    if (!release) throw new Error('This experiment is running already, perhaps in another tab.')

    const stopping = new AbortController()
    const over = this.#open(id).then(({ grid, store }) =>
      runExperiment(grid, { environment: this.environment, store, stopping, isApproved }),
    )
    this.#running.set(id, { stopping, over })
    this.#send()

    return over.finally(() => {
      this.#running.delete(id)
      this.#send()
      release()
    })
  }

  async cancel(id: string): Promise<void> {
    const running = this.#running.get(id)
    running?.stopping.abort(new Error('Cancelled. The finished runs are kept.'))
    await Promise.allSettled([running?.over])
  }

  async clear(id: string): Promise<void> {
    await this.cancel(id)
    await clearResults(this.db, id)
    await purge(this.db)
  }

  async remove(id: string): Promise<void> {
    await this.cancel(id)
    await removeExperiment(this.db, id)
    await purge(this.db)
  }

  async exportCsv(id: string): Promise<Blob> {
    const { grid, store } = await this.#open(id)
    return toBlob(this.#keyless([writeCsv(grid, store.results)]))
  }

  async exportResults(id: string): Promise<Blob> {
    const { grid, store } = await this.#open(id)
    return toBlob(this.#keyless(writeResults(this.db, grid, store.results)))
  }

  async *#keyless(pieces: Iterable<string> | AsyncIterable<string>): AsyncGenerator<string> {
    for await (const piece of pieces) {
      this.environment.assertKeyless(piece)
      yield piece
    }
  }

  async #open(id: string): Promise<{ grid: Grid; store: DatabaseResultStore }> {
    const { db } = this
    const saved = await withStartStored(db, id)
    const grid = layOutGrid(await readExperiment(db, saved))
    const start = prefixOfStart(saved)

    const onPut = (result: StoredResult): void => {
      if (this.#watched?.id === id) this.#watched.fresh.push(result)
      this.#sendSoon()
    }
    const stored = await resultsOf(db, id)
    return { grid, store: new DatabaseResultStore(db, { experiment: id, start, stored, onPut }) }
  }

  #send(): void {
    const { id = '', fresh = [], watcher } = this.#watched ?? {}
    watcher?.({ results: fresh.splice(0), isRunning: this.#running.has(id) })
  }
}
