import type { Cell } from '../experiments/grid'
import { describeCase } from '../experiments/report'
import type { ResultStore } from '../experiments/runner'
import type { Result } from '../formats/results-file'
import type { Log } from '../log/log'
import type { Database, StoredResult } from './database'
import { LogWriter } from './log-writer'
import { pagesOf, readLog, toPages } from './pages'

export function resultsOf(db: Database, experiment: string): Promise<StoredResult[]> {
  return db.results.where('experiment').equals(experiment).toArray()
}

/** Erases an experiment's results and the sessions of its runs. Their forks are the user's, and stay. */
export async function clearResults(db: Database, experiment: string): Promise<void> {
  await db.transaction('rw', db.results, db.sessions, db.pages, async () => {
    const sessions = db.sessions.where('experiment').equals(experiment)

    for (const id of await sessions.primaryKeys()) await pagesOf(db, id).delete()
    await sessions.delete()
    await db.results.where('experiment').equals(experiment).delete()
  })
}

/** Keeps each run as a session of its own, out of the list. */
export class DatabaseResultStore implements ResultStore {
  readonly results: Map<string, StoredResult>
  /** Of the runs that had to be stored before their end. */
  readonly #begun = new WeakMap<Log, { session: string; writer: LogWriter }>()

  constructor(
    private readonly db: Database,
    private readonly experiment: string,
    stored: readonly StoredResult[],
    private readonly onPut: (result: StoredResult) => void,
  ) {
    this.results = new Map(stored.map((result) => [result.key, result]))
  }

  async keep(cell: Cell, log: Log): Promise<void> {
    const begun = this.#begun.get(log)
    if (begun) return begun.writer.flush()

    const session = crypto.randomUUID()
    const writer = new LogWriter(this.db, session, log)
    await this.db.transaction(
      'rw',
      this.db.sessions,
      this.db.pages,
      this.#adding(session, cell, log),
    )
    this.#begun.set(log, { session, writer })
  }

  /** A result is never stored without its log. */
  async put(cell: Cell, result: Result, log?: Log): Promise<void> {
    const { db, experiment } = this
    const begun = log && this.#begun.get(log)
    const session =
      (log ? begun?.session : this.results.get(result.key)?.session) ?? crypto.randomUUID()
    const add = log && !begun ? this.#adding(session, cell, log) : undefined
    const stored = { ...result, experiment, session }

    await begun?.writer.flush()
    await db.transaction('rw', db.results, db.sessions, db.pages, async () => {
      await add?.()
      await db.results.put(stored)
    })

    this.results.set(result.key, stored)
    this.onPut(stored)
  }

  logOf(key: string): Promise<Log> {
    return readLog(this.db, this.results.get(key)?.session ?? '')
  }

  #adding(id: string, { pairing, repeat }: Cell, log: Log): () => Promise<void> {
    const pages = toPages(id, log.entries())
    const name = `${pairing.column.variant.name}, run ${repeat + 1} of ${describeCase(pairing)}`

    return async () => {
      await this.db.sessions.add({ id, name, createdAt: Date.now(), experiment: this.experiment })
      await this.db.pages.bulkAdd(pages)
    }
  }
}
