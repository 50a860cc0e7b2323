import { Dexie, type Table } from 'dexie'
import type { Spent } from '../experiments/running/pace'
import type { Marked } from '../formats/experiment-file'
import type { ResultPart } from '../formats/file-parts'
import type { SessionInfo } from '../formats/log-file'
import type { Result } from '../formats/result'
import type { SharedValue } from '../formats/shared-values'
import type { BlockFilter, CatalogEntry, TextBlock } from './catalog/rows'

/** The events in the pages that are filed under `key`, up to the seq `to`. */
export interface Stretch {
  readonly key: string
  readonly to: number
}

export interface SessionRecord extends SessionInfo {
  /** When it was made or imported here. The list is in this order, and leaves out one that has none. */
  readonly addedAt?: number
  /**
   * Where its events are, in order. It shares all but the last stretch with other sessions, and adds to
   * the last, which has no end. With none, all its pages are filed under its id.
   */
  readonly stretches?: readonly Stretch[]
  /** The experiment that it is a run of, or the start of. */
  readonly experiment?: string
  /** The address of the `stepwell attach` that may still add to it. Until that has gone, nothing else does. */
  readonly attachment?: string
  /** Set on one made of a trace that may still grow: the name that it got, and the session that has outgrown it. */
  readonly trace?: { readonly name?: string; readonly next?: string }
  /** Set on a fork until the user names it: what it is called for as long as nothing in it is changed. */
  readonly plainName?: string
  /** Set while a deletion can still be undone. */
  readonly deletedAt?: number
  /** It is a sub-agent that was deleted along with its parent, and comes back with it. */
  readonly wentWithParent?: boolean
}

/** Many entries to a row, one JSON text a line. A row for each is far slower to write. */
export interface Page {
  /** The key of its stretch. It outlives the session that wrote it, for as long as another uses it. */
  readonly session: string
  /** The seq of its first event. */
  readonly from: number
  readonly lines: string
  /** The ids of the shared values that its lines refer to. */
  readonly uses?: readonly string[]
}

/** A shared value stays for as long as a page or another value uses it. */
export interface StoredValue extends SharedValue {
  readonly uses: readonly string[]
}

export interface SavedAgent {
  readonly name: string
  readonly savedAt: number
  /** The text of its agent file, which carries its own version. */
  readonly file: string
}

export interface SavedExperiment {
  readonly id: string
  readonly name: string | undefined
  readonly addedAt: number
  /** The text of its experiment file, without a `start` that the session below gives again. */
  readonly file: string
  /** The session that its runs begin with, that session's length, and a digest of the `start` in its file. */
  readonly start?: { readonly session: string; readonly length: number; readonly digest: string }
  /** Set on an investigation. It counts in place of its file's, since a restored session can get another id. */
  readonly marked?: Marked
  readonly search?: SearchState
}

/** What the results of an investigation do not say about its search. A backup leaves it out. */
export interface SearchState {
  readonly maxRuns?: number
  /** It was started, and has neither ended nor been cancelled. The tab that owns it goes on with it. */
  readonly isUnderWay?: boolean
  /** Why it last stopped early. */
  readonly stopped?: string
  /** What all work on it had taken when some last ended, with the runs that were cut short. */
  readonly spent?: Spent
}

export interface StoredResult extends Result {
  readonly experiment: string
  readonly session: string
}

const NEWER =
  'The stored data is from a newer Stepwell, and was left as it is. Update Stepwell, or reload the page.'

/** Dexie opens a database that is too new by asking again with no version, and may then alter it. */
function refusingNewer(factory: IDBFactory): Pick<IDBFactory, 'open' | 'deleteDatabase' | 'cmp'> {
  return {
    cmp: (a, b) => factory.cmp(a, b),
    deleteDatabase: (name) => factory.deleteDatabase(name),

    open(name, version) {
      if (version === undefined) throw new Error(NEWER)
      return factory.open(name, version)
    },
  }
}

/**
 * Dexie follows a transaction across `await` only if its callback is an `async` function, and only while
 * each loop in it awaits the database.
 */
export class Database extends Dexie {
  declare readonly sessions: Table<SessionRecord, string>
  declare readonly pages: Table<Page, [string, number]>
  declare readonly shared: Table<StoredValue, string>
  /** The results of an import that is still being read. */
  declare readonly pendingResults: Table<ResultPart, number>
  declare readonly agents: Table<SavedAgent, string>
  declare readonly experiments: Table<SavedExperiment, string>
  declare readonly results: Table<StoredResult, [string, string]>
  /** How many events a session has, if it has grown since it was stored. It tells the catalog what to read again. */
  declare readonly lengths: Table<{ readonly id: string; readonly length: number }, string>
  declare readonly catalog: Table<CatalogEntry, string>
  declare readonly textBlocks: Table<TextBlock, string>
  declare readonly blockFilters: Table<BlockFilter, string>

  constructor(name = 'stepwell') {
    // A relaxed commit still survives a killed browser, and does not wait for the disk.
    super(name, { chromeTransactionDurability: 'relaxed', indexedDB: refusingNewer(indexedDB) })
    this.version(1).stores({ sessions: 'id, addedAt, deletedAt', pages: '[session+from]' })
    this.version(2).stores({
      sessions: 'id, addedAt, deletedAt, experiment',
      agents: 'name',
      experiments: 'id, addedAt',
      results: '[experiment+key], experiment',
    })
    // Older rows are valid as they are, so the upgrade rewrites none, and cannot be left half done.
    this.version(3).stores({
      pages: '[session+from], *uses',
      shared: 'id, *uses',
      pendingResults: '++',
    })
    this.version(4).stores({
      lengths: 'id',
      catalog: 'id, *blocks',
      textBlocks: 'id, chars',
      blockFilters: 'id',
    })
    this.version(5).stores({ experiments: 'id, addedAt, marked.session' })
  }
}
