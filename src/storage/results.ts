import type { RunSessions } from '../experiments/command/command-cell'
import type { Cell } from '../experiments/grid'
import { describeRun } from '../experiments/results/wording'
import type { ResultStore } from '../experiments/running/finish-cell'
import type { Prefix } from '../formats/log-file'
import type { Result } from '../formats/result'
import type { Log } from '../log/log'
import type { Database, StoredResult } from './database'
import { prefixOfStart, withStartStored } from './experiments'
import { LogWriter } from './log-writer'
import { readLog } from './read-log'
import { addSession } from './sessions'

export function resultsOf(db: Database, experiment: string): Promise<StoredResult[]> {
  return db.results.where('experiment').equals(experiment).toArray()
}

/** Gives a stored run the user's own verdict, or with none takes that back. */
export function overrule(
  db: Database,
  [experiment, key]: readonly [experiment: string, key: string],
  overruled: Result['overruled'],
): Promise<StoredResult> {
  return db.transaction('rw', db.results, async () => {
    const stored = await db.results.get([experiment, key])
    if (!stored) throw new Error('That run is no longer stored.')

    await db.results.put({ ...stored, overruled })
    return { ...stored, overruled }
  })
}

interface StoreOptions {
  readonly experiment: string
  /** The experiment's start, which every run shares. */
  readonly start: Prefix | undefined
  readonly stored: readonly StoredResult[]
  readonly onPut: (result: StoredResult) => void
}

/** Keeps each run as a session of its own, out of the list. */
export class DatabaseResultStore implements ResultStore {
  readonly results: Map<string, StoredResult>
  /** Of the runs that had to be stored before their end. */
  readonly #begun = new WeakMap<Log, { session: string; writer: LogWriter }>()

  constructor(
    private readonly db: Database,
    private readonly options: StoreOptions,
  ) {
    this.results = new Map(options.stored.map((result) => [result.key, result]))
  }

  /** A store with the results that an experiment has so far. */
  static async open(
    db: Database,
    experiment: string,
    onPut: StoreOptions['onPut'],
  ): Promise<DatabaseResultStore> {
    const start = prefixOfStart(await withStartStored(db, experiment))
    const stored = await resultsOf(db, experiment)

    return new DatabaseResultStore(db, { experiment, start, stored, onPut })
  }

  async keep(cell: Cell, log: Log): Promise<void> {
    const begun = this.#begun.get(log)
    if (begun) return begun.writer.flush()

    const session = crypto.randomUUID()
    const writer = new LogWriter(this.db, session, log)

    await this.#write(() => this.#addRun(session, cell, log))
    this.#begun.set(log, { session, writer })
  }

  /** A result is never stored without its log. */
  async put(cell: Cell, result: Result, log?: Log, sessions?: RunSessions): Promise<void> {
    const { db, options } = this
    const begun = log && this.#begun.get(log)
    const session =
      sessions?.root.info.id ??
      (log ? begun?.session : this.results.get(result.key)?.session) ??
      crypto.randomUUID()
    const stored = { ...result, experiment: options.experiment, session }
    const superseded = log && (await this.#parkedSession(result.key))

    await begun?.writer.flush()
    await this.#write(async () => {
      if (sessions) await this.#addSessions(cell, sessions)
      else if (log && !begun) await this.#addRun(session, cell, log)
      if (superseded) await db.sessions.update(superseded, { deletedAt: 0 })
      await db.results.put(stored)
    })

    this.results.set(result.key, stored)
    options.onPut(stored)
  }

  logOf(key: string, other?: string): Promise<Log> {
    return readLog(this.db, other ?? this.results.get(key)?.session ?? '')
  }

  /** The session of a run that stands at a call or ended early, unless the user has gone on with it in the debugger. */
  async #parkedSession(key: string): Promise<string | undefined> {
    const old = this.results.get(key)
    if (!old?.waitsFor && !old?.endedEarly) return undefined

    // A log that cannot be read must not cost the new run its result.
    const log = await this.logOf(key).catch(() => undefined)
    return log?.length === old.to ? old.session : undefined
  }

  /** Another tab may have deleted the experiment. What was written for it then would never be freed. */
  #write(work: () => Promise<void>): Promise<void> {
    const { db, options } = this
    const tables = [db.experiments, db.results, db.sessions, db.pages, db.shared]

    return db.transaction('rw', tables, async () => {
      const found = await db.experiments.where(':id').equals(options.experiment).count()
      if (found === 0) throw new Error('The experiment has been deleted.')
      await work()
    })
  }

  /** A command goes through the recorded steps itself, so its logs share nothing with the start. */
  async #addSessions(cell: Cell, { root, others }: RunSessions): Promise<void> {
    const { experiment } = this.options
    const named = { ...root, info: { ...root.info, name: describeRun(cell) } }

    for (const { info, log } of [named, ...others])
      await addSession(this.db, { ...info, experiment }, log)
  }

  #addRun(id: string, cell: Cell, log: Log): Promise<void> {
    const { experiment, start } = this.options
    const shared = start && { ...start, length: cell.pairing.rerun?.kept ?? start.length }

    return addSession(
      this.db,
      { id, name: describeRun(cell), createdAt: Date.now(), experiment },
      log,
      shared,
    )
  }
}
