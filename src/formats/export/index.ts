import { type LogFile, writeLog } from '../log-file'
import { toAtif } from './atif'
import { dialogueOf } from './dialogue'
import { toHtml } from './html'
import { toMarkdown } from './markdown'
import { mask } from './mask'
import type { ExportFormat } from './names'
import { toFineTuning } from './openai'
import { toOtlp } from './otlp'

const WRITERS: Record<ExportFormat, (sessions: readonly LogFile[]) => string[]> = {
  jsonl: (sessions) => sessions.flatMap(({ info, log }) => writeLog(info, log)),
  html: (sessions) => toHtml(sessions.map(dialogueOf)),
  markdown: (sessions) =>
    sessions.map((session, index) => (index > 0 ? '\n' : '') + toMarkdown(dialogueOf(session))),
  openai: (sessions) => sessions.map((session) => toFineTuning(dialogueOf(session))),
  atif: (sessions) => sessions.map((session) => toAtif(dialogueOf(session))),
  otlp: (sessions) => toOtlp(sessions.map(dialogueOf)),
}

/** A file of these sessions, in pieces, with each of `secrets` masked. */
export function exportSessions(
  sessions: readonly LogFile[],
  format: ExportFormat,
  secrets: readonly string[] = [],
): string[] {
  return WRITERS[format](sessions.map((session) => mask(session, secrets)))
}
