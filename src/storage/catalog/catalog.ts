import type { Table } from 'dexie'
import type { Saved } from '../../formats/connections/saved'
import { mayHold } from '../../lib/gram-filter'
import type { Database } from '../database'
import { filterOfBlock } from './blocks'
import { putEntry } from './entries'
import { readSession } from './read-session'
import { CATALOG_VERSION, type CatalogEntry, type TextBlock } from './rows'

/** Shorter blocks are kept in memory, since fetching thousands of them would take far longer than searching them. */
const SHORT_BLOCK_CHARS = 6000

/** The sessions' entries and their blocks' filters, in memory. Most text stays in storage until a search needs it. */
export class Catalog {
  readonly entries = new Map<string, CatalogEntry>()
  readonly #filters = new Map<string, Uint8Array>()
  /** The short blocks, and those for which storage had no room. */
  readonly #kept = new Map<string, TextBlock>()

  constructor(private readonly db: Database) {}

  /** Takes in what earlier visits, or other tabs, have stored for those of some sessions that have no entry here. */
  async loadEntries(ids: readonly string[]): Promise<void> {
    for (const entry of await missingRows(this.db.catalog, ids, this.entries))
      if (entry.version === CATALOG_VERSION) this.entries.set(entry.id, entry)
  }

  async loadFilters(): Promise<void> {
    const { blockFilters, textBlocks } = this.db
    const [filters, shortBlocks] = await Promise.all([
      missingRows(blockFilters, [...this.#usedBlocks()], this.#filters),
      this.#filters.size === 0 ? textBlocks.where('chars').below(SHORT_BLOCK_CHARS).toArray() : [],
    ])

    for (const { id, filter } of filters) this.#filters.set(id, filter)
    for (const block of shortBlocks) this.#kept.set(block.id, block)
  }

  /** Makes a session's entry afresh, from its log. */
  async read(id: string, saved: Saved): Promise<void> {
    const { entry, blocks } = await readSession(this.db, id, saved)
    const filtered = blocks.map((block) => {
      const filter = this.#filters.get(block.id) ?? filterOfBlock(block.passages)
      this.#filters.set(block.id, filter)
      return { ...block, filter }
    })

    const isStored = await putEntry(this.db, entry, filtered).then(
      () => true,
      () => false,
    )

    for (const block of blocks)
      if (!isStored || block.chars < SHORT_BLOCK_CHARS) this.#kept.set(block.id, block)
    this.entries.set(id, entry)
  }

  /** Forgets all other sessions, since a purge may erase them and an import may then take their ids. */
  keepOnly(ids: ReadonlySet<string>): void {
    for (const id of this.entries.keys()) if (!ids.has(id)) this.entries.delete(id)

    const used = this.#usedBlocks()
    for (const map of [this.#filters, this.#kept])
      for (const id of map.keys()) if (!used.has(id)) map.delete(id)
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
    const found = await Promise.all(
      ids.map((id) => this.#kept.get(id) ?? this.db.textBlocks.get(id)),
    )
    const blocks = found.filter((block) => block !== undefined)
    if (blocks.length === ids.length) return blocks

    if (this.entries.get(entry.id) === entry)
      this.entries.set(entry.id, { ...entry, length: -1, blocks: [] })
    return undefined
  }

  #usedBlocks(): Set<string> {
    return new Set([...this.entries.values()].flatMap(({ blocks }) => blocks))
  }
}

/** The rows of those ids that are not known yet. Where that is all of them, reading the whole table is far quicker. */
async function missingRows<Row extends { readonly id: string }>(
  table: Table<Row, string>,
  ids: readonly string[],
  known: ReadonlyMap<string, unknown>,
): Promise<Row[]> {
  const missing = new Set(ids.filter((id) => !known.has(id)))
  const rows = await (known.size === 0 ? table.toArray() : table.bulkGet([...missing]))

  return rows.flatMap((row) => (row && missing.has(row.id) ? [row] : []))
}
