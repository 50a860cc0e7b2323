import { bodyText, type ModelRequest } from '../../../agent/provider'
import { buildRequest } from '../../../agent/request'
import { batchOf, openRequest, type State } from '../../../agent/state'
import { memoize } from '../../../lib/memoize'
import type { LogEvent } from '../../../log/events'
import { countBefore } from '../../../log/log'
import type { Message } from '../../../log/message'
import type { SurfaceItem } from '../../../log/surface'
import { wireFormatOf } from '../../../providers/wire-formats'
import type { RequestSpan, Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'
import { useSession, useView, type View } from '../../base/stores/session'

/** What the inspector is about: the selection, or else whatever the cursor stands at. */
export type Subject =
  | { readonly kind: 'spans'; readonly spans: readonly [Span, ...Span[]] }
  | { readonly kind: 'event'; readonly event: LogEvent }
  | { readonly kind: 'unsent' }
  | { readonly kind: 'none' }

/** A request as it was, or would be, sent. */
export interface Rebuilt {
  readonly request: ModelRequest
  /** The log's length when it was sent. */
  readonly seq: number
  /** Absent until it is sent. */
  readonly span?: RequestSpan
  readonly items: ReadonlyMap<Message, SurfaceItem>
}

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

/** The request that a subject is, came from, or ended with. */
export function requestOf(subject: Subject, { trace, state, at }: View): Rebuilt | undefined {
  if (subject.kind === 'none') return undefined
  if (subject.kind === 'unsent') return rebuild(state, Math.min(at, trace.log.length))
  if (subject.kind === 'event')
    return sentBy(trace, trace.lastBefore(subject.event.seq + 1, 'request'))

  const [span] = subject.spans
  if (span.kind === 'request') return sentBy(trace, span)
  if (span.kind === 'call') return sentBy(trace, span.request)
  return sentBy(trace, trace.lastBefore(span.end?.seq ?? Infinity, 'request'))
}

export const bodyOf = memoize(({ request }: Rebuilt) =>
  bodyText(wireFormatOf(request.config.api), request),
)

/** The last request before this one with the same purpose. */
export function previousOf({ request, seq }: Rebuilt, trace: Trace): Rebuilt | undefined {
  let span = trace.lastBefore(seq, 'request')
  while (span && span.purpose !== request.purpose) span = trace.lastBefore(span.seq, 'request')
  return sentBy(trace, span)
}

/** The body that another tool sent in the same step, if the import had it. */
export function originalOf({ seq }: Rebuilt, trace: Trace): string | undefined {
  const events = trace.log.eventsIn(trace.lastBefore(seq, 'step')?.seq ?? seq, seq)
  return events.findLast((event) => event.type === 'import/request')?.data.body
}

/** Rebuilding folds the log, so the last few rebuilt requests are kept. All would take too much memory. */
const KEPT = 4
const rebuiltIn = memoize((_: Trace) => new Map<RequestSpan, Rebuilt | undefined>())

function sentBy(trace: Trace, span: RequestSpan | undefined): Rebuilt | undefined {
  if (!span) return undefined
  const kept = rebuiltIn(trace)

  if (!kept.has(span)) {
    if (kept.size >= KEPT) kept.clear()
    kept.set(span, rebuild(trace.past.stateAt(span.seq), span.seq, span))
  }
  return kept.get(span)
}

function rebuild(state: State, seq: number, span?: RequestSpan): Rebuilt | undefined {
  const request = buildRequest(state)
  if (!request) return undefined

  const items = new Map(state.surface.items.map((item) => [item.message, item]))
  return { request, seq, span, items }
}
