import { batchOf, openRequest } from '../../../agent/state'
import type { LogEvent } from '../../../log/events'
import { countBefore } from '../../../log/log'
import type { Span } from '../../../trace/span'
import { useSession, useView, type View } from '../../base/stores/session'

/** What the inspector is about: the selection, or else whatever the cursor stands at. */
export type Subject =
  | { readonly kind: 'spans'; readonly spans: readonly [Span, ...Span[]] }
  | { readonly kind: 'event'; readonly event: LogEvent }
  | { readonly kind: 'unsent' }
  | { readonly kind: 'none' }

export function useSubject(): Subject {
  const view = useView()
  const selection = useSession((store) => store.selection)
  if (selection?.span) return { kind: 'spans', spans: [selection.span] }

  const [event] = selection ? view.trace.log.eventsIn(selection.seq, selection.seq + 1) : []
  return event ? { kind: 'event', event } : subjectAtCursor(view)
}

function subjectAtCursor({ trace, state, at }: View): Subject {
  if (openRequest(state)?.phase === 'ready') return { kind: 'unsent' }

  const batch = new Set(batchOf(state).map(({ id }) => id))
  const end = countBefore(trace.spans, at)
  const recent = trace.spans.slice(Math.max(0, end - 50), end)
  const calls = recent.filter((span) => span.kind === 'call' && batch.has(span.start.data.callId))

  const [first = recent.findLast(isWorthShowing), ...rest] = calls
  return first ? { kind: 'spans', spans: [first, ...rest] } : { kind: 'none' }
}

function isWorthShowing({ kind, start }: Span): boolean {
  return (
    kind !== 'step' &&
    kind !== 'turn' &&
    start.type !== 'session/config' &&
    !(kind === 'mark' && start.input)
  )
}
