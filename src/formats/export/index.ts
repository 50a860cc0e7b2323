import { type LogFile, writeEntry, writeHeader } from '../log-file'
import { toAtif } from './atif'
import { type Dialogue, dialogueOf, textsOf } from './dialogue'
import { HTML_END, htmlHead, toHtml } from './html'
import { toMarkdown } from './markdown'
import { Masks } from './mask'
import type { ExportFormat } from './names'
import { toFineTuning } from './openai'
import { OTLP_END, OTLP_HEAD, toOtlp } from './otlp'

/** A format that holds the conversation as the user sees it. */
interface Writer {
  /** What the file begins with, given its first session's name. */
  head?(name: string): string
  /** The pieces for the session at this place in the file. */
  session(dialogue: Dialogue, place: number): Iterable<string>
  /** What stands between the pieces. */
  readonly joint?: string
  readonly end?: string
}

const WRITERS: Record<Exclude<ExportFormat, 'jsonl'>, Writer> = {
  html: { head: htmlHead, session: toHtml, end: HTML_END },
  markdown: { session: (dialogue) => [toMarkdown(dialogue)], joint: '\n' },
  openai: { session: (dialogue) => [toFineTuning(dialogue)] },
  atif: { session: (dialogue) => [toAtif(dialogue)] },
  otlp: { head: () => OTLP_HEAD, session: toOtlp, joint: ',', end: OTLP_END },
}

type Sessions = Iterable<LogFile> | AsyncIterable<LogFile>

/** A file of these sessions, in pieces. It holds one session at a time. `masks` counts what it replaces. */
export function exportSessions(
  sessions: Sessions,
  format: ExportFormat,
  masks = new Masks(),
): AsyncGenerator<string> {
  return format === 'jsonl'
    ? writeLogs(sessions, masks)
    : writeDialogues(sessions, WRITERS[format], masks)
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
  { head = () => '', session: write, joint = '', end = '' }: Writer,
  masks: Masks,
): AsyncGenerator<string> {
  let place = 0
  let pieces = 0

  for await (const given of sessions) {
    const dialogue = maskedDialogueOf(given, masks)

    if (place === 0) yield head(dialogue.name)
    for (const piece of write(dialogue, place++)) yield pieces++ > 0 ? joint + piece : piece
  }
  yield place === 0 ? head('') + end : end
}

/** What was edited out is in no file of this kind, so it is not counted. */
function maskedDialogueOf(session: LogFile, masks: Masks): Dialogue {
  const dialogue = dialogueOf(session)
  if (!masks.areInSession(session)) return dialogue

  for (const text of [dialogue.name, ...textsOf(dialogue)]) masks.countIn(text)
  return dialogueOf(masks.applyToSession(session))
}
