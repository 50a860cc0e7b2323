import { describeSource } from './describe'
import type { Span } from './span'

export function titleOf(span: Span): string {
  switch (span.kind) {
    case 'turn':
      return `${span.round ? `Round ${span.round} · turn` : 'Turn'} ${span.start.data.turn}`
    case 'node':
      return span.start.data.phase
    case 'step':
      return `Step ${span.step}`
    case 'request':
      return span.purpose === 'main' ? 'Model request' : `Side request: ${span.purpose}`
    case 'call':
      return span.start.data.name
    case 'message':
      return `Message from ${describeSource(span.message.source)}`
    case 'mark':
      return span.mark.title
  }
}
