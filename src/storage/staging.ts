import type { ResultPart } from '../formats/file-parts'
import type { Prefix, SessionInfo } from '../formats/log-file'
import { sizeOf } from '../formats/shared-values'
import { platformDigest } from '../lib/digest'
import { type Entry, endOf } from '../log/log'
import type { Database, Stretch } from './database'
import { type PageDraft, putPages, toPages } from './pages'
import { prefixOf } from './stretches'

/** What has gathered is stored once it is about this large. */
const BATCH_CHARS = 4_000_000

/** A log of an import that is stored, and is no session yet. */
export interface StagedLog {
  readonly info: SessionInfo
  /** That of its own pages. Until it becomes a session, a deleted record has this id, so a purge frees them. */
  readonly key: string
  /** What it shares with earlier logs of the import. */
  prefix: Stretch[]
  length: number
}

export function stretchesOfStaged({ prefix, key }: StagedLog): Stretch[] {
  return [...prefix, { key, to: Infinity }]
}

/** Stores the logs and results of an import as they are read, where nothing shows them yet. */
export class Staging {
  readonly logs: StagedLog[] = []
  /** By their ids in the file. Of two with one id, this has the later. */
  readonly byId = new Map<string, StagedLog>()

  /** Where each page is, by a digest of its log up to its end. Logs that begin alike find the same pages here. */
  readonly #known = new Map<string, Stretch[]>()
  /** The log that is being read: its last page, which may still grow, and the digest of all before that. */
  #open: { readonly log: StagedLog; tail?: PageDraft; chain: string } | undefined
  #drafts: PageDraft[] = []
  #results: ResultPart[] = []
  #chars = 0

  constructor(private readonly db: Database) {}

  async begin(info: SessionInfo, base?: Prefix): Promise<void> {
    await this.#closeLog()

    const from = base && this.byId.get(base.id)
    const length = base?.length ?? 0
    const prefix = from ? prefixOf(stretchesOfStaged(from), length) : []
    const log = { info, key: crypto.randomUUID(), prefix, length }

    this.logs.push(log)
    this.byId.set(info.id, log)
    this.#open = { log, chain: JSON.stringify(prefix) }
  }

  async addEntries(entries: readonly Entry[]): Promise<void> {
    const open = this.#open
    const length = endOf(entries)
    if (!open || length === undefined) return

    const drafts = toPages(open.log.key, entries, open.tail)
    open.tail = drafts.at(-1)
    open.log.length = length

    for (const [index, draft] of drafts.entries()) {
      const next = drafts[index + 1]
      if (next) await this.#addPage(draft, next.page.from)
      if (this.#chars >= BATCH_CHARS) await this.#store()
    }
  }

  async addResult(result: ResultPart): Promise<void> {
    this.#results.push(result)
    this.#chars += sizeOf(result)
    if (this.#chars >= BATCH_CHARS) await this.#store()
  }

  /** Stores all that is left. */
  async end(): Promise<void> {
    await this.#closeLog()
    await this.#store()
  }

  async #closeLog(): Promise<void> {
    if (this.#open?.tail) await this.#addPage(this.#open.tail, this.#open.log.length)
    this.#open = undefined
  }

  async #addPage(draft: PageDraft, to: number): Promise<void> {
    if (!this.#open) return

    const { log } = this.#open
    const chain = await platformDigest(this.#open.chain + draft.page.lines)
    const known = this.#known.get(chain)
    this.#open.chain = chain

    if (known) {
      log.prefix = known
    } else {
      this.#known.set(chain, [...log.prefix, { key: log.key, to }])
      this.#drafts.push(draft)
      this.#chars += draft.page.lines.length + sizeOf([...draft.shared.values()])
    }
  }

  async #store(): Promise<void> {
    const { db } = this
    const [drafts, results] = [this.#drafts, this.#results]
    const keys = new Set(drafts.map(({ page }) => page.session))

    this.#drafts = []
    this.#results = []
    this.#chars = 0

    await db.transaction('rw', db.sessions, db.pages, db.shared, db.pendingResults, async () => {
      await db.sessions.bulkPut(Array.from(keys, (id) => ({ id, deletedAt: 0 })))
      await putPages(db, drafts)
      await db.pendingResults.bulkAdd(results)
    })
  }
}
