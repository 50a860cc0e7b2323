import * as z from 'zod'
import { firstIssue, messageOf, tryJson } from '../log/json'
import { type Entry, eventsOf, Log } from '../log/log'
import { assertEntry } from './entry'
import { checkVersion, FileError } from './file-error'

const VERSION = 1

const sessionInfoSchema = z.object({
  id: z.string().min(1),
  name: z.string().optional(),
  createdAt: z.number().optional(),
  /** The session that this one was forked from, and how many of its events it starts with. */
  parent: z.object({ id: z.string(), length: z.int() }).optional(),
})

export type SessionInfo = z.infer<typeof sessionInfoSchema>

const markSchema = z.object({
  type: z.literal('session'),
  format: z.literal('stepwell'),
  version: z.int(),
})

export interface LogFile {
  readonly info: SessionInfo
  readonly log: Log
  /** What was left out, if the file's last line was torn. */
  readonly warning?: string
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

/** A log, ours or another tool's, opens with a line of JSON that has a `type`. */
export function looksLikeLog(text: string): boolean {
  const first = /\S[^\r\n]*/.exec(text)?.[0] ?? ''
  return z.object({ type: z.string() }).safeParse(tryJson(first)).success
}

export function readLogFile(text: string): LogFile {
  const [header, ...lines] = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ line, number: index + 1 }))
    .filter(({ line }) => line.trim() !== '')

  if (!header) throw new FileError('The file is empty.')

  const info = readHeader(tryJson(header.line))
  const log = new Log()

  for (const [index, { line, number }] of lines.entries()) {
    const value = tryJson(line)
    if (value === undefined && index === lines.length - 1 && log.length > 0) {
      return { info, log, warning: `Line ${number}, the last, is cut short and was left out.` }
    }

    try {
      if (value === undefined) throw new Error('it is not valid JSON')
      addTo(log, value)
    } catch (error) {
      throw new FileError(`Line ${number} is damaged: ${messageOf(error)}.`)
    }
  }

  if (log.events[0]?.type !== 'session/config') {
    throw new FileError('The log does not start with its agent (a session/config event).')
  }
  return { info, log }
}

/** Checks a parsed line or stored record, and adds it to `log`. */
export function addTo(log: Log, value: unknown): void {
  assertEntry(value)
  if (value.type === 'assistant/chunk') log.addChunk(value.data, value.time, value.seq)
  else log.add(value)
}

function readHeader(value: unknown): SessionInfo {
  const mark = markSchema.safeParse(value)
  if (!mark.success) {
    throw new FileError('Not a Stepwell log: its first line is not a Stepwell session header.')
  }
  checkVersion(mark.data.version, VERSION)

  const info = sessionInfoSchema.safeParse(value)
  if (!info.success) throw new FileError(`The first line is damaged: ${firstIssue(info.error)}.`)
  return info.data
}
