import { liveQuery } from 'dexie'
import { estimate } from '../experiments/estimate'
import { recordOf, writeCsv } from '../experiments/exports'
import { experimentFromStop } from '../experiments/from-session'
import { type Grid, planGrid } from '../experiments/grid'
import { isDone } from '../experiments/report'
import { runExperiment } from '../experiments/runner'
import {
  type Experiment,
  readExperimentFile,
  writeExperimentFile,
} from '../formats/experiment-file'
import { readLogFile, writeLog } from '../formats/log-file'
import { parseResults, writeResults } from '../formats/results-file'
import { canonicalJson } from '../lib/json'
import { Log } from '../log/log'
import type { Environment } from '../sandbox/environment'
import type { Database, SavedExperiment, StoredResult } from '../storage/database'
import { clearResults, DatabaseResultStore, resultsOf } from '../storage/results'
import { acquire } from './lock'
import type { OpenSessions } from './open-sessions'
import { throttle } from './throttle'

const UPDATE_MS = 250
const HANDOVER_MS = 500

export interface ExperimentUpdate {
  /** New since the last update, or all of them in the first. */
  readonly results: StoredResult[]
  readonly isRunning: boolean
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
    private readonly environment: Environment,
    private readonly sessions: OpenSessions,
  ) {}

  watchList(watcher: (experiments: ListedExperiment[]) => void): void {
    const list = () => this.db.experiments.orderBy('addedAt').reverse().toArray()
    liveQuery(list).subscribe((all) => watcher(all.map(({ file, ...listed }) => listed)))
  }

  async add(experiment: Experiment): Promise<string> {
    const id = crypto.randomUUID()
    await this.db.experiments.add({
      id,
      addedAt: Date.now(),
      name: experiment.name,
      file: writeExperimentFile(experiment),
    })
    return id
  }

  async addFromStop(session: string, length: number, name: string): Promise<string> {
    return this.add(experimentFromStop(await this.sessions.log(session), length, name))
  }

  async read(id: string): Promise<Experiment> {
    const saved = await this.db.experiments.get(id)
    if (!saved) throw new Error('That experiment is not in this browser. It may have been deleted.')
    return readExperimentFile(saved.file)
  }

  async save(id: string, experiment: Experiment): Promise<void> {
    await this.db.experiments.update(id, {
      name: experiment.name,
      file: writeExperimentFile(experiment),
    })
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
  }

  async remove(id: string): Promise<void> {
    await this.clear(id)
    await this.db.experiments.delete(id)
  }

  async exportCsv(id: string): Promise<Blob> {
    const { grid, store } = await this.#open(id)
    return new Blob([writeCsv(grid, store.results)])
  }

  async exportResults(id: string): Promise<Blob> {
    const { grid, store } = await this.#open(id)
    const runs = []

    for (const cell of grid.cells) {
      const stored = store.results.get(cell.key)
      if (!stored) continue

      const { experiment, session, ...result } = stored
      const log = new Log((await store.logOf(cell.key)).entries(0, result.to))
      runs.push(recordOf(cell, result, writeLog({ id: session }, log).join('')))
    }
    return new Blob(writeResults(grid.experiment, runs))
  }

  /** Results of an experiment that is here already join it, so shards merge. A finished run is never replaced. */
  async importResults(json: unknown): Promise<{ id: string; added: number }> {
    const { experiment, runs } = parseResults(json)
    const cells = new Map(planGrid(experiment).cells.map((cell) => [cell.key, cell]))
    const logs = runs.map(({ log }) => readLogFile(log).log)

    const saved = await this.db.experiments.toArray()
    const twin = saved.find(
      ({ file }) => identityOf(readExperimentFile(file)) === identityOf(experiment),
    )
    const id = twin?.id ?? (await this.add(experiment))
    const { store } = await this.#open(id)
    let added = 0

    for (const [index, { result }] of runs.entries()) {
      const cell = cells.get(result.key)
      if (!cell || isDone(cell, store.results)) continue

      await store.put(cell, result, logs[index])
      added++
    }
    return { id, added }
  }

  async #open(id: string): Promise<{ grid: Grid; store: DatabaseResultStore }> {
    const onPut = (result: StoredResult): void => {
      if (this.#watched?.id === id) this.#watched.fresh.push(result)
      this.#sendSoon()
    }
    return {
      grid: planGrid(await this.read(id)),
      store: new DatabaseResultStore(this.db, id, await resultsOf(this.db, id), onPut),
    }
  }

  #send(): void {
    const { id = '', fresh = [], watcher } = this.#watched ?? {}
    watcher?.({ results: fresh.splice(0), isRunning: this.#running.has(id) })
  }
}

function identityOf({ concurrency, cap, ...what }: Experiment): string | undefined {
  return canonicalJson(what)
}
