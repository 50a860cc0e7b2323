import { countBefore } from '../log/log'
import { contentAt, isOver, lastOf, type Span } from './span'
import type { Trace } from './trace'

/** The spans that make up the conversation at the cursor. */
export function conversationRows({ spans }: Trace, at: number): Span[] {
  const shown = spans.slice(0, countBefore(spans, at))
  return shown.filter((span, index) => isRow(span, at, shown[index + 1]))
}

export function isRow(span: Span, at: number, following: Span | undefined): boolean {
  switch (span.kind) {
    case 'turn':
    case 'step':
      return false
    case 'mark':
      return !span.mark.quiet
    case 'request':
      if (!isOver(span, at)) return true
      // An error that ends the turn is told once, by the turn's end.
      if (lastOf(span, 'request/error', at)) return following?.start.type !== 'turn/end'
      return span.purpose === 'main' && hasWords(span, at)
    default:
      return true
  }
}

/** A reply that only calls tools is shown by its calls. */
function hasWords(span: Span, at: number): boolean {
  const message = contentAt(span, at)
  if (!message) return false
  if (message.original || message.deleted || message.content.length === 0) return true
  return message.content.some((block) => 'text' in block && block.text !== '')
}
