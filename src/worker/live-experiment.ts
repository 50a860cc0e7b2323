import { liveQuery } from 'dexie'
import { RunQueue } from '../experiments/running/run-queue'
import { throttle } from '../lib/throttle'
import type { Database, StoredResult } from '../storage/database'
import { DatabaseResultStore, overrule } from '../storage/results'
import { isDeleted } from '../storage/sessions'
import type { Owned } from './ownership'

const UPDATE_MS = 250

export const TAKEN_OVER = 'Stopped, since another tab took over. The finished runs are kept.'

/** Tells the page that something has changed, so that it asks again for what it shows. */
export interface ExperimentUpdate {
  /** Only the tab that owns an experiment may change or run it. */
  readonly access: 'own' | 'elsewhere' | 'deleted'
  /** The page must read the experiment, since it has not yet or another tab may have changed it. */
  readonly isChanged: boolean
  readonly isRunning: boolean
}

export type ExperimentWatcher = (update: ExperimentUpdate) => void

/** What all presses of Run share, until the last of their runs is over. */
interface Running {
  readonly queue: RunQueue
  readonly store: Promise<DatabaseResultStore>
  readonly works: Set<Promise<unknown>>
}

interface Listeners {
  readonly onUnused: () => void
  readonly onResult: (result: StoredResult) => void
}

/** An investigation counts as deleted for as long as its session is. */
async function whatIsDeleted(db: Database, id: string): Promise<string | undefined> {
  const saved = await db.experiments.get(id)
  if (!saved) return 'experiment'
  return saved.marked && (await isDeleted(db, saved.marked.session)) ? 'session' : undefined
}

/** An experiment that this tab owns: its runs, if it has some, and the page that shows it. */
export class LiveExperiment implements Owned<ExperimentWatcher> {
  readonly #stopListening: () => void
  readonly #sendSoon = throttle(() => this.#send(), UPDATE_MS)
  #running: Running | undefined
  #watcher: ExperimentWatcher | undefined
  #isDeleted = false

  constructor(
    private readonly db: Database,
    private readonly id: string,
    private readonly listeners: Listeners,
  ) {
    const deletion = liveQuery(() => whatIsDeleted(db, id)).subscribe(
      (what) => this.#noteDeletion(what),
      // Storage that cannot be read cannot be written either, which the next write reports.
      () => {},
    )
    this.#stopListening = () => deletion.unsubscribe()
  }

  get queue(): RunQueue | undefined {
    return this.#running?.queue
  }

  watch(watcher: ExperimentWatcher | undefined): void {
    this.#watcher = watcher

    if (watcher) this.sendAll()
    else this.#rest()
  }

  /** `work` gets the queue that is running already, if there is one. It must end soon after that stops. */
  run<T>(work: (queue: RunQueue, store: DatabaseResultStore) => Promise<T>): Promise<T> {
    // A queue that has stopped takes no more runs. The next one begins once it has wound down.
    if (this.queue?.stopping.signal.aborted) this.#running = this.#begin(this.#running)
    this.#running ??= this.#begin()

    const running = this.#running
    const over = running.store
      .then((store) => work(running.queue, store))
      .finally(() => {
        running.works.delete(over)
        if (running.works.size > 0 || this.#running !== running) return

        this.#running = undefined
        this.#send()
        this.#rest()
      })

    running.works.add(over)
    this.#send()
    return over
  }

  sendAll(): void {
    this.#send(true)
  }

  /** A run that is graded again keeps its verdict, so the store of the runs under way must have it too. */
  async overrule(key: string, verdict: StoredResult['overruled']): Promise<void> {
    const result = await overrule(this.db, [this.id, key], verdict)
    const store = await this.#running?.store

    store?.results.set(key, result)
    this.listeners.onResult(result)
    this.#send()
  }

  #addResult(result: StoredResult): void {
    this.listeners.onResult(result)
    this.#sendSoon()
  }

  async cancel(reason = 'Cancelled. The finished runs are kept.'): Promise<void> {
    this.queue?.stopping.abort(new Error(reason))
    await Promise.allSettled(this.#running?.works ?? [])
  }

  async release(): Promise<boolean> {
    await this.cancel(TAKEN_OVER)
    this.watch(undefined)
    return true
  }

  #begin(earlier?: Running): Running {
    const store = Promise.allSettled(earlier?.works ?? []).then(() =>
      DatabaseResultStore.open(this.db, this.id, (result) => this.#addResult(result)),
    )
    return { queue: new RunQueue(), store, works: new Set() }
  }

  #noteDeletion(what: string | undefined): void {
    if (this.#isDeleted === Boolean(what)) return

    this.#isDeleted = Boolean(what)
    this.#send()
    if (what) void this.cancel(`Stopped, since the ${what} was deleted.`)
  }

  #rest(): void {
    if (this.#watcher || this.#running) return

    this.#stopListening()
    this.listeners.onUnused()
  }

  #send(isChanged = false): void {
    const access = this.#isDeleted ? 'deleted' : 'own'
    this.#watcher?.({ access, isChanged, isRunning: this.#running !== undefined })
  }
}
