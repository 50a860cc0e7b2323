import type { Saved } from '../../formats/connections/saved'
import { mayHold } from '../../lib/gram-filter'
import type { Database } from '../database'
import { filterOfBlock } from './blocks'
import { putEntry } from './entries'
import { readSession } from './read-session'
import { CATALOG_VERSION, type CatalogEntry, type TextBlock } from './rows'

/** The sessions' entries and their blocks' filters, in memory. The text stays in storage until a search needs it. */
export class Catalog {
  readonly entries = new Map<string, CatalogEntry>()
  readonly #filters = new Map<string, Uint8Array>()
  /** The text of the sessions for which storage had no room. */
  readonly #unstored = new Map<string, Map<string, TextBlock>>()

  constructor(private readonly db: Database) {}

  /** Takes in what earlier visits, or other tabs, have stored for those of some sessions that have no entry here. */
  async loadEntries(ids: readonly string[]): Promise<void> {
    const stored = await this.db.catalog.bulkGet(ids.filter((id) => !this.entries.has(id)))

    for (const entry of stored)
      if (entry?.version === CATALOG_VERSION) this.entries.set(entry.id, entry)
  }

  async loadFilters(): Promise<void> {
    const missing = [...this.#usedBlocks()].filter((id) => !this.#filters.has(id))

    for (const row of await this.db.blockFilters.bulkGet(missing))
      if (row) this.#filters.set(row.id, row.filter)
  }

  /** Makes a session's entry afresh, from its log. */
  async read(id: string, saved: Saved): Promise<void> {
    const { entry, blocks } = await readSession(this.db, id, saved)
    const filtered = blocks.map((block) => {
      const filter = this.#filters.get(block.id) ?? filterOfBlock(block.passages)
      this.#filters.set(block.id, filter)
      return { ...block, filter }
    })

    await putEntry(this.db, entry, filtered).then(
      () => this.#unstored.delete(id),
      () => this.#unstored.set(id, new Map(blocks.map((block) => [block.id, block]))),
    )
    this.entries.set(id, entry)
  }

  /** Forgets all other sessions, since a purge may erase them and an import may then take their ids. */
  keepOnly(ids: ReadonlySet<string>): void {
    for (const map of [this.entries, this.#unstored])
      for (const id of map.keys()) if (!ids.has(id)) map.delete(id)

    const used = this.#usedBlocks()
    for (const id of this.#filters.keys()) if (!used.has(id)) this.#filters.delete(id)
  }

  /** The ids of those of an entry's blocks that may have these grams. */
  candidates({ blocks }: CatalogEntry, grams: readonly number[]): string[] {
    return blocks.filter((id) => {
      const filter = this.#filters.get(id)
      return !filter || mayHold(filter, grams)
    })
  }

  /** Calls of `blocks` are far quicker in one transaction. */
  async inOneRead(work: () => Promise<unknown>): Promise<void> {
    await this.db.transaction('r', this.db.textBlocks, async () => work())
  }

  /** Some blocks of an entry. If one has gone, since another tab has replaced the entry, it is to be read again. */
  async blocks(entry: CatalogEntry, ids: string[]): Promise<TextBlock[] | undefined> {
    const stored = await this.db.textBlocks.bulkGet(ids)
    const unstored = this.#unstored.get(entry.id)
    const blocks = ids.flatMap((id, nth) => stored[nth] ?? unstored?.get(id) ?? [])
    if (blocks.length === ids.length) return blocks

    if (this.entries.get(entry.id) === entry)
      this.entries.set(entry.id, { ...entry, length: -1, blocks: [] })
    return undefined
  }

  #usedBlocks(): Set<string> {
    return new Set([...this.entries.values()].flatMap(({ blocks }) => blocks))
  }
}
