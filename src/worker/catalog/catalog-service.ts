import pLimit from 'p-limit'
import type { Saved } from '../../formats/connections/saved'
import { messageOf } from '../../lib/errors'
import { throttle } from '../../lib/throttle'
import { Catalog } from '../../storage/catalog/catalog'
import { type Hit, MAX_QUERY_CHARS } from '../../storage/catalog/find'
import { isCurrent } from '../../storage/catalog/read-session'
import type { CatalogEntry } from '../../storage/catalog/rows'
import { Search } from '../../storage/catalog/search'
import type { Database, SessionRecord } from '../../storage/database'
import { listSessions } from '../../storage/sessions'
import type { Summary } from '../../trace/summary'
import { followQuery } from '../follow-query'
import { lockedAmong } from '../lock'

export type { Hit }

const SEND_MS = 100
/** Storage changes all the time while a session runs, and is looked at again only after this long. */
const REFRESH_MS = 400
/** A running session is read whole each time, so it then rests for a multiple of the time that took. */
const RESTS_A_READ = 9
const LONGEST_REST_MS = 30_000
/** Nothing in storage tells of a tab that was closed in the middle of a run. */
const CHECK_OWNERS_MS = 2000
/** One session is worked on while another is being fetched or stored. */
const READS_AT_ONCE = 3

export interface CatalogUpdate {
  /** Those that have changed since the last update, by session. */
  readonly summaries: ReadonlyMap<string, Summary>
  /** The sessions that a tab or `stepwell attach` has open. */
  readonly owned: ReadonlySet<string>
  readonly query: string
  /** Set if the query is too long to be searched for whole: how many of its characters are. */
  readonly cutAt: number | undefined
  /** The first match in each session that has one, of those that have been searched. */
  readonly hits: ReadonlyMap<string, Hit>
  /** How many sessions are still to be read from their logs, and how many that are read are still to be searched. */
  readonly unread: number
  readonly unsearched: number
  readonly failure?: string
}

/** Keeps the catalog up with the listed sessions, and one search up with the catalog. */
export class CatalogService {
  readonly #catalog: Catalog
  #search: Search
  #saved: Saved = { connections: [], models: [] }
  /** Newest first. Absent until their stored entries are loaded. */
  #records: readonly SessionRecord[] | undefined
  #lengths = new Map<string, number>()
  #owned = new Set<string>()
  /** The running sessions that this visit has read. They are always a moment behind, and do not count as unread. */
  readonly #followed = new Set<string>()
  readonly #resting = new Set<string>()
  #filtersLoaded = Promise.resolve()
  #failure: string | undefined

  #watcher = (_: CatalogUpdate): void => {}
  readonly #sent = new WeakSet<Summary>()
  readonly #sendSoon = throttle(() => this.#send(), SEND_MS)
  readonly #readSoon = this.#inTurn(() => this.#read())
  readonly #searchSoon = this.#inTurn(() => this.#searchOn())

  constructor(private readonly db: Database) {
    this.#catalog = new Catalog(db)
    this.#search = new Search(this.#catalog, '')
  }

  /** Sends updates until `signal` aborts, or the worker ends. */
  watch(
    watcher: (update: CatalogUpdate) => void,
    signal = new AbortController().signal,
  ): Promise<void> {
    const { db } = this
    const refreshSoon = this.#inTurn(() => this.#refresh())
    const checking = setInterval(() => {
      if (this.#hasRunning()) refreshSoon()
    }, CHECK_OWNERS_MS)

    signal.addEventListener('abort', () => clearInterval(checking))
    this.#watcher = watcher
    return followQuery(
      () => Promise.all([db.sessions.count(), db.lengths.count()]),
      async () => refreshSoon(),
      signal,
    )
  }

  /** The prices that the user has saved, for models that a log gives none. */
  setPrices(saved: Saved): void {
    this.#saved = saved
    this.#readSoon()
  }

  search(query: string): void {
    this.#search = new Search(this.#catalog, query)
    this.#searchSoon()
  }

  async #refresh(): Promise<void> {
    const [records, lengths] = await Promise.all([listSessions(this.db), this.db.lengths.toArray()])
    const ids = records.map(({ id }) => id)
    const attached = records.flatMap(({ id, attachment }) => (attachment ? id : []))

    await this.#catalog.loadEntries(ids)
    this.#owned = new Set([...attached, ...(await lockedAmong(ids))])
    this.#lengths = new Map(lengths.map(({ id, length }) => [id, length]))
    this.#records = records
    this.#catalog.keepOnly(new Set(ids))
    this.#send()

    this.#filtersLoaded = this.#catalog.loadFilters()
    this.#searchSoon()
    this.#readSoon()
    await Promise.all([this.#filtersLoaded, untilNextRefresh()])
  }

  async #read(): Promise<void> {
    const limit = pLimit(READS_AT_ONCE)

    await limit.map(this.#unread(), async (id) => {
      if (this.#resting.has(id) || !this.#records?.some((record) => record.id === id)) return

      const began = performance.now()
      await this.#catalog.read(id, this.#saved)
      if (this.#catalog.entries.get(id)?.summary.outcome === 'open')
        this.#follow(id, performance.now() - began)
      else this.#followed.delete(id)
      this.#searchSoon()
    })
  }

  #follow(id: string, readMs: number): void {
    const wake = (): void => {
      this.#resting.delete(id)
      this.#readSoon()
    }

    this.#followed.add(id)
    this.#resting.add(id)
    setTimeout(wake, Math.min(RESTS_A_READ * readMs, LONGEST_REST_MS))
  }

  async #searchOn(): Promise<void> {
    await this.#filtersLoaded

    for (let left = this.#unsearched(); left.length > 0; left = this.#unsearched()) {
      const search = this.#search
      const hadHits = search.hits.size > 0

      await search.advance(left)
      if (!hadHits && search.hits.size > 0) this.#send()
      else this.#sendSoon()
    }

    const isComplete = this.#unread().length === 0
    if (isComplete) return this.#send()

    this.#sendSoon()
    this.#readSoon()
  }

  #hasRunning(): boolean {
    return this.#entries().some(
      ({ id, summary }) => summary.outcome === 'open' && this.#owned.has(id),
    )
  }

  #unread(): string[] {
    return (this.#records ?? []).flatMap(({ id }) => {
      const entry = this.#catalog.entries.get(id)
      return entry && isCurrent(entry, this.#lengths.get(id) ?? 0, this.#saved) ? [] : id
    })
  }

  #entries(): CatalogEntry[] {
    return (this.#records ?? []).flatMap(({ id }) => this.#catalog.entries.get(id) ?? [])
  }

  #unsearched(): CatalogEntry[] {
    return this.#entries().filter((entry) => !this.#search.hasSearched(entry))
  }

  #send(): void {
    if (!this.#records && this.#failure === undefined) return

    const { query } = this.#search
    const changed = this.#entries().filter(({ summary }) => !this.#sent.has(summary))
    for (const { summary } of changed) this.#sent.add(summary)

    this.#watcher({
      summaries: new Map(changed.map(({ id, summary }) => [id, summary])),
      hits: new Map([...this.#search.hits].filter(([id]) => this.#catalog.entries.has(id))),
      owned: this.#owned,
      query,
      cutAt: query.length > MAX_QUERY_CHARS ? MAX_QUERY_CHARS : undefined,
      unread: this.#unread().filter((id) => !this.#followed.has(id)).length,
      unsearched: this.#unsearched().length,
      failure: this.#failure,
    })
  }

  /** Gives a way to start `work`, after the run of it that is under way. Requests that come meanwhile count as one. */
  #inTurn(work: () => Promise<void>): () => void {
    const inOrder = pLimit(1)
    const fail = (error: unknown): void => {
      this.#failure = messageOf(error)
      this.#send()
    }

    return () => {
      if (inOrder.pendingCount === 0 && this.#failure === undefined) inOrder(work).catch(fail)
    }
  }
}

function untilNextRefresh(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, REFRESH_MS))
}
