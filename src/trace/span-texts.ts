import { type Content, callsOf, textOf } from '../log/message'
import { argumentsOf } from './calls'
import { contentAt, lastOf, type MarkSpan, type RequestSpan, type Span } from './span'

export interface SpanText {
  readonly part: 'message' | 'reasoning' | 'reply' | 'call' | 'result' | 'error' | 'note'
  readonly text: string
}

/** All that a search finds in a span at the cursor, with the user's edits made. */
export function textsOfSpan(span: Span, at: number): SpanText[] {
  const note: SpanText = { part: 'note', text: span.note?.data.text ?? '' }
  return [...ownTexts(span, at), note].filter(({ text }) => text !== '')
}

function ownTexts(span: Span, at: number): SpanText[] {
  const content = contentAt(span, at)?.content ?? []

  switch (span.kind) {
    case 'message':
      return [{ part: 'message', text: textOf(content) }]
    case 'request':
      return replyTexts(span, content, at)
    case 'call':
      return [
        callText(span.start.data.name, argumentsOf(span, at)),
        { part: 'result', text: unescaped(textOf(content)) },
      ]
    case 'mark':
      return suppliedTexts(span)
    default:
      return []
  }
}

/** A call that has not been announced has no span yet, and so is found in its reply. */
function replyTexts(span: RequestSpan, content: Content, at: number): SpanText[] {
  const announced = new Set(
    span.calls.flatMap(({ seq, start }) => (seq < at ? start.data.callId : [])),
  )
  const waiting = callsOf(content).filter(({ id }) => !announced.has(id))

  return [
    { part: 'reasoning', text: textOf(content, 'reasoning') },
    { part: 'reply', text: textOf(content) },
    ...waiting.map((call) => callText(call.name, call.arguments)),
    { part: 'error', text: lastOf(span, 'request/error', at)?.data.error.message ?? '' },
  ]
}

/** Messages that reached the model with no span of their own, such as a summary or an earlier history. */
function suppliedTexts({ start }: MarkSpan): SpanText[] {
  if (start.type !== 'surface/replace' || ['edit', 'prune'].includes(start.data.reason)) return []

  return start.data.messages.flatMap(({ message: { content } }) => [
    { part: 'message', text: unescaped(textOf(content)) },
    ...callsOf(content).map((call) => callText(call.name, call.arguments)),
  ])
}

function callText(name: string, json: string): SpanText {
  return { part: 'call', text: `${name} ${unescaped(json)}` }
}

/** JSON can spell 中 as `\u4e2d`, and a quotation mark as `\"`. Nobody searches for those. */
function unescaped(text: string): string {
  if (!/^\s*["[{]/.test(text)) return text
  return text.replace(/(?:\\(?:u[\da-fA-F]{4}|["\\/nrt]))+/g, (run) => JSON.parse(`"${run}"`))
}
