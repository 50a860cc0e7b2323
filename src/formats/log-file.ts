import * as z from 'zod'
import { firstIssue, messageOf } from '../lib/errors'
import { type Entry, eventsOf, Log } from '../log/log'
import { assertEntry } from './entry'
import { checkVersion, FileError } from './file-error'
import { type Records, readRecords } from './records'

const VERSION = 1

export const sessionInfoSchema = z.object({
  id: z.string().min(1),
  name: z.string().optional(),
  createdAt: z.number().optional(),
  /** The session that this one was forked from, and how many of its events it starts with. */
  parent: z.object({ id: z.string(), length: z.int() }).optional(),
})

export type SessionInfo = z.infer<typeof sessionInfoSchema>

const markSchema = z.object({
  type: z.enum(['session', 'backup']),
  format: z.literal('stepwell'),
  version: z.int(),
})

export interface LogFile {
  readonly info: SessionInfo
  readonly log: Log
}

export function writeHeader({ id, name, createdAt, parent }: SessionInfo): string {
  const mark = { type: 'session', format: 'stepwell', version: VERSION }
  return `${JSON.stringify({ ...mark, id, name, createdAt, parent })}\n`
}

/** One line for an event, and one for each chunk of a run. */
export function writeEntry(entry: Entry): string {
  return eventsOf(entry)
    .map((event) => `${JSON.stringify(event)}\n`)
    .join('')
}

/** A whole log file, in pieces. */
export function writeLog(info: SessionInfo, log: Log): string[] {
  return [writeHeader(info), ...log.entries().map(writeEntry)]
}

/** Opens a file that has, before its logs, lines of the types `backup/…`. */
export const BACKUP_HEADER = { type: 'backup', format: 'stepwell', version: VERSION }

export function isLogHeader(value: unknown): boolean {
  return markSchema.safeParse(value).success
}

/** The logs in a file, one after another, and the other lines of a backup. */
export function readLogs({ values, lineOf }: Records): { sessions: LogFile[]; extras: unknown[] } {
  const sessions: LogFile[] = []
  const extras: unknown[] = []
  const mark = markSchema.safeParse(values[0]).data
  if (!mark)
    throw new FileError('Not a Stepwell log: its first line is not a Stepwell session header.')
  checkVersion(mark.version, VERSION)

  for (const [index, value] of values.entries()) {
    const log = sessions.at(-1)?.log

    try {
      if (value instanceof Object && 'type' in value && value.type === 'session')
        sessions.push({ info: readHeader(value), log: new Log() })
      else if (log) addTo(log, value)
      else extras.push(value)
    } catch (error) {
      throw error instanceof FileError
        ? error
        : new FileError(`Line ${lineOf(index)} is damaged: ${messageOf(error)}.`)
    }
  }

  if (sessions.some(({ log }) => log.events[0]?.type !== 'session/config')) {
    throw new FileError('The log does not start with its agent (a session/config event).')
  }
  return { sessions, extras }
}

export function readLogFile(text: string): LogFile & Pick<Records, 'warning'> {
  const records = readRecords(text)
  const [first, ...others] = readLogs(records).sessions
  if (!first || others.length > 0)
    throw new FileError('The file holds several sessions, or none. Export one.')

  return { ...first, warning: records.warning }
}

/** Checks a parsed line or stored record, and adds it to `log`. */
export function addTo(log: Log, value: unknown): void {
  assertEntry(value)
  if (value.type === 'assistant/chunk') log.addChunk(value.data, value.time, value.seq)
  else log.add(value)
}

function readHeader(value: unknown): SessionInfo {
  const { data, error } = markSchema.and(sessionInfoSchema).safeParse(value)
  if (error) throw new Error(firstIssue(error))

  const { type, format, version, ...info } = data
  checkVersion(version, VERSION)
  return info
}
