import { Trace } from '../../trace/trace'
import { type LogFile, writeEntry, writeHeader } from '../log-file'
import { AtifWriter } from './atif'
import { dialogueOf, textsOf } from './dialogue'
import { HtmlWriter } from './html'
import { toMarkdown } from './markdown'
import { Masks } from './mask'
import type { ExportFormat } from './names'
import { toFineTuning } from './openai'
import { otlpWriter } from './otlp'
import type { Writer } from './writer'

const WRITERS: Record<Exclude<ExportFormat, 'jsonl'>, () => Writer> = {
  html: () => new HtmlWriter({ showsReplaced: false }),
  'html-diff': () => new HtmlWriter({ showsReplaced: true }),
  markdown: () => ({ session: (dialogue) => [toMarkdown(dialogue)], joint: '\n' }),
  openai: () => ({ session: (dialogue) => [toFineTuning(dialogue)] }),
  atif: () => new AtifWriter(),
  otlp: otlpWriter,
}

type Sessions = Iterable<LogFile> | AsyncIterable<LogFile>

/** A file of these sessions, in pieces. It holds few sessions at a time. `masks` counts what it replaces. */
export function exportSessions(
  sessions: Sessions,
  format: ExportFormat,
  masks = new Masks(),
): AsyncGenerator<string> {
  return format === 'jsonl'
    ? writeLogs(sessions, masks)
    : writeDialogues(sessions, WRITERS[format](), masks)
}

async function* writeLogs(sessions: Sessions, masks: Masks): AsyncGenerator<string> {
  for await (const given of sessions) {
    const isMasked = masks.areInSession(given)
    const { info, log } = isMasked ? masks.applyToSession(given) : given

    if (isMasked) {
      masks.countIn(given.info.name ?? '')
      masks.countInEntries(given.log.entries())
    }
    yield writeHeader(info)
    for (const entry of log.entries()) yield writeEntry(entry)
  }
}

async function* writeDialogues(
  sessions: Sessions,
  writer: Writer,
  masks: Masks,
): AsyncGenerator<string> {
  const { joint = '', end = '' } = writer
  const head = (name: string): string => writer.head?.(name) ?? ''
  let place = 0
  let pieces = 0

  for await (const given of sessions) {
    const session = masked(given, writer, masks)
    const trace = new Trace(session.log)
    const dialogue = dialogueOf(session, trace)

    if (place === 0) yield head(dialogue.name)
    for (const piece of writer.session(dialogue, place++, trace))
      yield pieces++ > 0 ? joint + piece : piece
  }
  yield* writer.rest?.() ?? []
  yield place === 0 ? head('') + end : end
}

/** A session with the strings replaced. They are counted only in what the writer shows of it. */
function masked(session: LogFile, writer: Writer, masks: Masks): LogFile {
  if (!masks.areInSession(session)) return session

  const trace = new Trace(session.log)
  const dialogue = dialogueOf(session, trace)
  const others = writer.otherTexts?.(trace, session.info) ?? []

  for (const text of [dialogue.name, ...textsOf(dialogue), ...others]) masks.countIn(text)
  return masks.applyToSession(session)
}
