import { Dexie, type Table } from 'dexie'
import type { SessionInfo } from '../formats/log-file'
import type { Result } from '../formats/results-file'

export interface SessionRecord extends SessionInfo {
  /** When it was made or imported here. The list is in this order, and leaves out one that has none. */
  readonly addedAt?: number
  /** The experiment that it is a run of. */
  readonly experiment?: string
  /** Set while a deletion can still be undone. */
  readonly deletedAt?: number
}

/** Many entries to a row, one JSON text a line. A row for each is far slower to write. */
export interface Page {
  readonly session: string
  /** The seq of its first event. */
  readonly from: number
  readonly lines: string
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
  /** The text of its experiment file. */
  readonly file: string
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

export class Database extends Dexie {
  declare readonly sessions: Table<SessionRecord, string>
  declare readonly pages: Table<Page, [string, number]>
  declare readonly agents: Table<SavedAgent, string>
  declare readonly experiments: Table<SavedExperiment, string>
  declare readonly results: Table<StoredResult, [string, string]>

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
  }
}
