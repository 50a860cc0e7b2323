import { foldCase } from '../../lib/fold-case'
import { gramsOf } from '../../lib/gram-filter'
import type { Catalog } from './catalog'
import { findIn, type Hit, MAX_QUERY_CHARS } from './find'
import type { CatalogEntry } from './rows'

/** A round is short, so that the first hits show at once, and the next keystroke does not wait. */
const BLOCKS_A_ROUND = 128

/** One query's way through the catalog. A session that is read afresh is searched afresh. */
export class Search {
  readonly #wanted: string
  readonly #grams: number[]
  /** The blocks that an entry may still have the query in. Empty once it has been searched. */
  readonly #left = new WeakMap<CatalogEntry, string[]>()
  /** By session, so that a running one keeps its hit while its newer entry is searched. */
  readonly hits = new Map<string, Hit>()

  constructor(
    private readonly catalog: Catalog,
    readonly query: string,
  ) {
    this.#wanted = foldCase(query.slice(0, MAX_QUERY_CHARS))
    this.#grams = [...gramsOf(this.#wanted)]
  }

  hasSearched(entry: CatalogEntry): boolean {
    return this.query === '' || this.#left.get(entry)?.length === 0
  }

  /** Reads some more blocks, of the first entries that are not searched yet. */
  async advance(entries: readonly CatalogEntry[]): Promise<void> {
    const open = entries.filter((entry) => this.#leftIn(entry).length > 0).slice(0, BLOCKS_A_ROUND)
    const share = Math.ceil(BLOCKS_A_ROUND / open.length)

    await this.catalog.inOneRead(() => Promise.all(open.map((entry) => this.#look(entry, share))))
  }

  async #look(entry: CatalogEntry, count: number): Promise<void> {
    const left = this.#leftIn(entry)
    const blocks = await this.catalog.blocks(entry, left.slice(0, count))
    if (!blocks) return

    const hit = findIn(
      blocks.flatMap(({ passages }) => passages),
      this.#wanted,
    )
    this.#setLeft(entry, hit ? [] : left.slice(count))
    if (hit) this.hits.set(entry.id, hit)
  }

  #leftIn(entry: CatalogEntry): string[] {
    return (
      this.#left.get(entry) ?? this.#setLeft(entry, this.catalog.candidates(entry, this.#grams))
    )
  }

  #setLeft(entry: CatalogEntry, left: string[]): string[] {
    this.#left.set(entry, left)
    if (left.length === 0) this.hits.delete(entry.id)
    return left
  }
}
