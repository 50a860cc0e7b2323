import pLimit from 'p-limit'
import type { Log } from '../log/log'
import type { Database, Page } from './database'
import { isFull, putPages, toPages } from './pages'
import { ownKeyOf } from './stretches'

/** Stores a growing log behind the loop's back. A failed write is tried again with the next. */
export class LogWriter {
  #stored: number
  /** The last page, while it has room. */
  #tail: Page | undefined
  readonly #inOrder = pLimit(1)

  /** All that `log` holds now must be stored already. */
  constructor(
    private readonly db: Database,
    private readonly session: string,
    private readonly log: Log,
  ) {
    this.#stored = log.length
  }

  /** How many of the log's events are stored. */
  get stored(): number {
    return this.#stored
  }

  get saved(): boolean {
    return this.#stored === this.log.length
  }

  /** Resolves once everything logged before the call is committed. */
  flush(): Promise<void> {
    return this.#inOrder(() => this.#write())
  }

  async #write(): Promise<void> {
    if (this.saved) return

    const { db } = this
    const { length } = this.log
    const entries = this.log.entries(this.#stored)
    const tail = this.#tail && { page: this.#tail, shared: new Map() }
    const tables = [db.sessions, db.pages, db.shared, db.lengths]

    const drafts = await db.transaction('rw', tables, async () => {
      // Pages with no session would be out of reach, and no purge would ever free them.
      const record = await db.sessions.get(this.session)
      if (!record) throw new Error('it has been deleted')

      const drafts = toPages(ownKeyOf(record), entries, tail)
      await Promise.all([putPages(db, drafts), db.lengths.put({ id: record.id, length })])
      return drafts
    })

    const last = drafts.at(-1)?.page
    this.#stored = length
    this.#tail = last && !isFull(last) ? last : undefined
  }
}
