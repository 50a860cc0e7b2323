import {
  BACKUP_VERSION,
  type BackupRecord,
  writeEntries,
  writeRecord,
} from '../formats/backup-file'
import { MASKED_NAME, type Masks, maskedMark } from '../formats/export/mask'
import { maskRecord } from '../formats/export/mask-record'
import { type Prefix, writeHeader } from '../formats/log-file'
import { type Entry, endOf, Log } from '../log/log'
import type { Database, SavedExperiment, SessionRecord } from './database'
import { separateStart } from './experiments'
import { DamagedLogError } from './read-log'
import { resultsOf } from './results'
import { isDeleted, listSessions } from './sessions'
import { prefixOf, stretchesOf } from './stretches'

/** A session's entries from a seq on, in parts. They come from memory where storage is behind. */
export type ReadEntries = (id: string, from: number) => AsyncIterable<readonly Entry[]>

/** For each key of pages: the session in the backup that has most of them, and up to where. */
type Written = Map<string, Prefix>

/** Every result stands for the start as it is, so masking the start would lose them all. */
function unmaskableStart({ name = 'Untitled', marked }: SavedExperiment): Error {
  if (marked)
    return new Error(
      `The session “${name}” holds a key or a masked string, and its investigation cannot be masked. Remove that in the session's Cause tab, or export sessions only.`,
    )

  return new Error(
    `The experiment “${name}” starts from a session that holds a key or a masked string, and its start cannot be masked. Delete the experiment, or export sessions only.`,
  )
}

export function damagedName({ name }: SessionRecord): string {
  return `${name ?? 'Untitled'} (up to its damage)`
}

/** Writes all that the database holds, a page at a time. What is stored once is written once. */
export class BackupWriter {
  readonly #values = new Set<string>()
  /** A masked session can begin only with another masked one, and a plain one with a plain one. */
  readonly #written: Record<'plain' | 'masked', Written> = { plain: new Map(), masked: new Map() }

  constructor(
    private readonly db: Database,
    private readonly read: ReadEntries,
    private readonly masks: Masks,
  ) {}

  async *lines(): AsyncGenerator<string> {
    const { db } = this
    yield writeRecord({ type: 'backup', format: 'stepwell', version: BACKUP_VERSION })

    for (const agent of await db.agents.toArray())
      yield this.#record({ type: 'backup/agent', ...agent })
    for (const record of await listSessions(db)) yield* this.#session(record)
    for (const id of await db.experiments.toCollection().primaryKeys()) yield* this.#experiment(id)

    yield writeRecord({ type: 'backup/end' })
  }

  async *#experiment(id: string): AsyncGenerator<string> {
    const { db } = this
    const stored = await db.experiments.get(id)
    if (!stored || (stored.marked && (await isDeleted(db, stored.marked.session)))) return

    const { search, ...saved } = stored

    // Results are read before runs, so that an experiment that is running has no result without its run.
    const results = await resultsOf(db, id)
    const sessions = await db.sessions.where('experiment').equals(id).toArray()
    const start = sessions.find((session) => session.id === saved.start?.session)

    if (this.#isInUnstoredStart(saved)) throw unmaskableStart(saved)

    yield this.#record({ type: 'backup/experiment', ...saved })
    if (start) yield* this.#session(start, saved)
    for (const result of results) yield this.#record({ type: 'backup/result', ...result })

    for (const run of sessions.filter(
      (other) => other !== start && other.deletedAt === undefined,
    )) {
      yield writeRecord({ type: 'backup/run', session: run.id, experiment: id })
      yield* this.#session(run)
    }
  }

  /** An experiment that database 2 stored has its start only in its file. */
  #isInUnstoredStart(saved: SavedExperiment): boolean {
    const log = this.masks.areIn(saved.file) && separateStart(saved).log
    return log ? this.masks.finder()(log.entries()) : false
  }

  #record(record: BackupRecord): string {
    return writeRecord(maskRecord(record, this.masks))
  }

  async *#session(record: SessionRecord, startOf?: SavedExperiment): AsyncGenerator<string> {
    const { length, isDamaged, holdsMask } = await this.#survey(record)
    if (holdsMask && startOf) throw unmaskableStart(startOf)
    if (length === 0) return

    const written = this.#written[holdsMask ? 'masked' : 'plain']
    const base = baseOf(record, written, length)
    const name = holdsMask ? MASKED_NAME : isDamaged ? damagedName(record) : record.name
    let [next, time] = [base?.length ?? 0, 0]

    this.masks.countIn(record.name ?? '')
    yield writeHeader({ ...record, name }, base)

    // Only what was surveyed is written, though the session may have grown since, or be damaged further on.
    for await (const part of next < length ? this.read(record.id, next) : []) {
      const entries = new Log(part, next).entries(next, length)
      if (holdsMask) this.masks.countInEntries(entries)
      yield* writeEntries(holdsMask ? this.masks.apply(entries) : entries, this.#values)

      next = endOf(entries) ?? next
      time = entries.at(-1)?.time ?? time
      if (next >= length) break
    }
    if (holdsMask) yield* writeEntries([maskedMark(length, time)], this.#values)

    for (const { key, to } of prefixOf(stretchesOf(record), length)) {
      if (to > (written.get(key)?.length ?? 0)) written.set(key, { id: record.id, length: to })
    }
  }

  /** Reads the part of a session that is not in the backup yet, since its header depends on what that holds. */
  async #survey(
    record: SessionRecord,
  ): Promise<{ length: number; isDamaged: boolean; holdsMask: boolean }> {
    const needsMask = this.masks.finder()
    let length = baseOf(record, this.#written.plain, Infinity)?.length ?? 0
    let holdsMask = this.masks.areIn(record.name ?? '')

    try {
      for await (const entries of this.read(record.id, length)) {
        length = endOf(entries) ?? length
        holdsMask ||= needsMask(entries)
      }
      return { length, holdsMask, isDamaged: false }
    } catch (error) {
      if (!(error instanceof DamagedLogError)) throw error
      return { length, holdsMask, isDamaged: true }
    }
  }
}

/** The longest beginning of a session that the backup has already. */
function baseOf(record: SessionRecord, written: Written, length: number): Prefix | undefined {
  const bases = stretchesOf(record).flatMap(({ key, to }) => {
    const other = written.get(key)
    return other ? { id: other.id, length: Math.min(other.length, to, length) } : []
  })
  return bases.at(-1)
}
