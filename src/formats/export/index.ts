import { type LogFile, writeEntry, writeHeader } from '../log-file'
import { toAtif } from './atif'
import { dialogueOf } from './dialogue'
import { HTML_END, htmlHead, toHtml } from './html'
import { toMarkdown } from './markdown'
import { Masks } from './mask'
import type { ExportFormat } from './names'
import { toFineTuning } from './openai'
import { OTLP_END, OTLP_HEAD, toOtlp } from './otlp'

interface Writer {
  /** What the file begins with, given its first session's name. */
  head?(name: string): string
  /** The pieces for the session at this place in the file. */
  session(session: LogFile, place: number): Iterable<string>
  /** What stands between the pieces. */
  readonly joint?: string
  readonly end?: string
}

const WRITERS: Record<ExportFormat, Writer> = {
  jsonl: {
    *session({ info, log }) {
      yield writeHeader(info)
      for (const entry of log.entries()) yield writeEntry(entry)
    },
  },
  html: {
    head: htmlHead,
    session: (session, place) => toHtml(dialogueOf(session), place),
    end: HTML_END,
  },
  markdown: { session: (session) => [toMarkdown(dialogueOf(session))], joint: '\n' },
  openai: { session: (session) => [toFineTuning(dialogueOf(session))] },
  atif: { session: (session) => [toAtif(dialogueOf(session))] },
  otlp: {
    head: () => OTLP_HEAD,
    session: (session) => toOtlp(dialogueOf(session)),
    joint: ',',
    end: OTLP_END,
  },
}

/** A file of these sessions, in pieces, with each of `secrets` masked. It holds one session at a time. */
export async function* exportSessions(
  sessions: Iterable<LogFile> | AsyncIterable<LogFile>,
  format: ExportFormat,
  secrets: readonly string[] = [],
): AsyncGenerator<string> {
  const { head = () => '', session: write, joint = '', end = '' } = WRITERS[format]
  const masks = new Masks(secrets)
  let place = 0
  let pieces = 0

  for await (const given of sessions) {
    const session = masks.applyToSession(given)

    if (place === 0) yield head(session.info.name || 'Untitled')
    for (const piece of write(session, place++)) yield pieces++ > 0 ? joint + piece : piece
  }
  yield place === 0 ? head('') + end : end
}
