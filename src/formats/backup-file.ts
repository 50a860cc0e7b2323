import * as z from 'zod'
import { stringifyJson } from '../lib/json'
import type { Entry } from '../log/log'
import { markedSchema } from './experiment-file'
import { resultSchema } from './result'
import { linesFor } from './shared-values'

export const BACKUP_VERSION = 2

/** The lines of a backup that are not part of a log. */
export const backupRecordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('backup'), format: z.literal('stepwell'), version: z.int() }),
  z.object({
    type: z.literal('backup/agent'),
    name: z.string(),
    savedAt: z.number(),
    file: z.string(),
  }),
  z.object({
    type: z.literal('backup/experiment'),
    id: z.string(),
    name: z.string().optional(),
    addedAt: z.number(),
    file: z.string(),
    /** Names the session that holds its start, which comes later in the file. */
    start: z.object({ session: z.string(), length: z.int(), digest: z.string() }).optional(),
    /** Set on an investigation. */
    marked: markedSchema.optional(),
  }),
  z.object({ type: z.literal('backup/run'), session: z.string(), experiment: z.string() }),
  resultSchema.extend({
    type: z.literal('backup/result'),
    experiment: z.string(),
    session: z.string(),
  }),
  z.object({ type: z.literal('backup/end') }),
])

export type BackupRecord = z.infer<typeof backupRecordSchema>

export function writeRecord(record: BackupRecord): string {
  return `${stringifyJson(record)}\n`
}

export function* writeEntries(entries: readonly Entry[], written: Set<string>): Generator<string> {
  for (const line of linesFor(entries, written)) yield `${line}\n`
}
