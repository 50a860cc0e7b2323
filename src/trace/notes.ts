import { head, oneLine } from '../lib/shorten'
import type { Draft } from '../log/events'
import { countBefore } from '../log/log'
import { textOf } from '../log/message'
import { glance } from './call-text'
import { argumentsOf } from './calls'
import { contentAt, type Span } from './span'
import { titleOf } from './title'
import type { Trace } from './trace'

const SUBJECT_CHARS = 80

export interface Note {
  readonly span: Span
  readonly text: string
}

/** A session's notes as the log ends, in the order of the run. For one span, read `span.note`. */
export function notesOf({ noted }: Trace): Note[] {
  return [...noted]
    .sort((a, b) => a.key - b.key)
    .flatMap((span) => (span.note ? { span, text: span.note.data.text } : []))
}

/** The input that gives a span its note, in place of any that it has. An empty text removes the note. */
export function setNote({ spans }: Trace, { seq, key }: Span, text: string): Draft<'note/set'> {
  const index = key - countBefore(spans, seq)
  return { type: 'note/set', data: { on: seq, index, text: text.trim() } }
}

/** Which span it is, such as `Step 4 · read`. */
export function nameOf(span: Span): string {
  const step = span.step && span.kind !== 'step' ? `Step ${span.step} · ` : ''
  if (span.kind === 'message' && span.message.source.kind === 'user') return `${step}Message`

  return step + (span.kind === 'request' && span.purpose === 'main' ? 'Reply' : titleOf(span))
}

/** What a note is about, on one line: `Step 4 · read: src/a.ts`. It quotes nothing that was deleted. */
export function subjectOf(span: Span): string {
  const { content = [], deleted } = contentAt(span, Infinity) ?? {}
  const words =
    span.kind === 'call' ? glance(argumentsOf(span, Infinity)) : oneLine(textOf(content))

  return words && !deleted ? `${nameOf(span)}: ${head(words, SUBJECT_CHARS)}` : nameOf(span)
}
