import * as z from 'zod'
import { parseJson, tryJson } from '../lib/json'
import { Log } from '../log/log'
import { BACKUP_VERSION, backupRecordSchema } from './backup-file'
import { type ByteSource, type FileLine, linesIn } from './byte-source'
import { decode } from './decode'
import { checkVersion, damagedAt } from './file-error'
import type { FilePart } from './file-parts'
import { addTo, assertStartsWithAgent, isHeader, prefixSchema, readHeader } from './log-file'
import { tornWarning, unreadableJson } from './records'
import { SharedValueIndex } from './shared-value-index'
import { fromLine, isPacked, isSharedValue } from './shared-values'

/** Entries are handed on whenever about this much has gathered. */
const PART_CHARS = 2_000_000

const CUT_SHORT = 'The backup is cut short, so what came after the cut is missing.'

const baseSchema = z.object({ base: prefixSchema.optional() })

/** Where a log stands in the file, so that a later log can begin with its events. */
interface LogPlace {
  readonly base: { readonly place: LogPlace; readonly length: number } | undefined
  readonly start: number
  end: number
  length: number
}

/** Reads a session log, a fork family or a backup, a line at a time. */
export class StepwellReader {
  readonly #values = new SharedValueIndex()
  readonly #places = new Map<string, LogPlace>()
  #place: LogPlace | undefined
  /** The entries of the current log that have not been handed on. */
  #gathered = new Log()
  #gatheredChars = 0
  #isEndDue = false

  constructor(private readonly source: ByteSource) {}

  async *parts(): AsyncGenerator<FilePart> {
    let torn: FileLine | undefined

    for await (const lines of linesIn(this.source)) {
      for (const line of lines) {
        // Only the last line may be unreadable.
        if (torn) throw unreadableJson(torn.text.trim(), torn.number)

        const value = tryJson(line.text)
        try {
          if (value === undefined) torn = line
          else if (isHeader(value)) yield* this.#beginLog(value, line)
          else if (!isEntry(value)) yield* this.#readRecord(value, line)
          else this.#gather(isPacked(value) ? await this.#unpack(value) : value, line)
        } catch (error) {
          throw damagedAt(line.number, error)
        }

        // A part never ends inside a run of chunks.
        if (this.#gatheredChars >= PART_CHARS && typeOf(value) !== 'assistant/chunk')
          yield this.#handOn()
      }
    }

    const isCut = torn !== undefined || this.#isEndDue
    // A cut just after a later session's header leaves that session empty, and the others stand.
    const isLastEmpty = isCut && this.#places.size > 1 && this.#gathered.length === 0

    if (this.#place && !isLastEmpty) yield this.#handOn()
    if (isCut) yield { type: 'warning', text: torn ? tornWarning(torn.number) : CUT_SHORT }
  }

  *#beginLog(header: unknown, { end }: FileLine): Generator<FilePart> {
    if (this.#place) yield this.#handOn()

    const info = readHeader(header)
    const { base: prefix } = baseSchema.parse(header)
    const { id = '', length = 0 } = prefix ?? {}
    const place = prefix && this.#places.get(id)
    if (length < 0 || length > (place?.length ?? 0))
      throw new Error(`no earlier session has the ${length} events that this one begins with`)

    const base = place && { place, length }
    this.#place = { base, start: end, end, length }
    this.#places.set(info.id, this.#place)
    this.#gathered = new Log([], length)

    yield { type: 'session', info, base: base && { id, length, read: () => this.#readAgain(base) } }
  }

  *#readRecord(value: unknown, { start, end }: FileLine): Generator<FilePart> {
    const readAgain = async (): Promise<unknown> =>
      parseJson(decode(await this.source.read(start, end)))
    if (isSharedValue(value)) return this.#values.add(value, readAgain)

    // Any other record ends the log before it, so that no part of that log is handed on after the record.
    if (this.#place) yield this.#handOn()
    this.#place = undefined

    const record = backupRecordSchema.parse(value)
    if (record.type === 'backup') {
      checkVersion(record.version, BACKUP_VERSION)
      this.#isEndDue = record.version > 1
    }
    if (record.type === 'backup/end') this.#isEndDue = false
    yield record
  }

  #gather(entry: unknown, { text, end }: FileLine): void {
    if (!this.#place) throw new Error('it is in no session')

    addTo(this.#gathered, entry)
    this.#gatheredChars += text.length
    this.#place.end = end
  }

  #unpack(line: unknown): Promise<unknown> {
    const packed = fromLine(line)

    this.#gatheredChars += this.#values.unpackedSize(packed)
    return this.#values.unpack(packed)
  }

  #handOn(): FilePart {
    const log = this.#gathered
    if (this.#place?.length === 0) assertStartsWithAgent(log)
    if (this.#place) this.#place.length = log.length

    this.#gathered = new Log([], log.length)
    this.#gatheredChars = 0
    return { type: 'entries', entries: log.entries() }
  }

  async #readAgain({ place, length }: NonNullable<LogPlace['base']>): Promise<Log> {
    const log = place.base
      ? await this.#readAgain({ ...place.base, length: Math.min(length, place.base.length) })
      : new Log()

    for await (const lines of linesIn(this.source, place)) {
      for (const value of lines.map(({ text }): unknown => parseJson(text)).filter(isEntry)) {
        if (log.length >= length) return new Log(log.entries(0, length))
        addTo(log, isPacked(value) ? await this.#values.unpack(fromLine(value)) : value)
      }
    }
    return new Log(log.entries(0, length))
  }
}

function typeOf(value: unknown): unknown {
  return value instanceof Object && 'type' in value ? value.type : undefined
}

/** An event of any type has a seq, and a backup's own lines have none. */
function isEntry(value: unknown): boolean {
  return !String(typeOf(value)).startsWith('backup') || 'seq' in Object(value)
}
