import pLimit from 'p-limit'
import type { Log } from '../log/log'
import type { Database, Page } from './database'
import { toPages } from './pages'

/** Stores a growing log behind the loop's back. A failed write is tried again with the next. */
export class LogWriter {
  #stored: number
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

  get saved(): boolean {
    return this.#stored === this.log.length
  }

  /** Resolves once everything logged before the call is committed. */
  flush(): Promise<void> {
    return this.#inOrder(() => this.#write())
  }

  async #write(): Promise<void> {
    if (this.saved) return

    const { length } = this.log
    const pages = toPages(this.session, this.log.entries(this.#stored), this.#tail)
    await this.db.transaction('rw', this.db.pages, () => this.db.pages.bulkPut(pages))

    this.#stored = length
    this.#tail = pages.at(-1)
  }
}
