import type { Mark } from '../agent/plugin-events'
import type { EventType, LogEvent } from '../log/events'
import type { Content, UserMessage } from '../log/message'
import type { Model } from '../log/request'
import type { Plan } from '../plugins/plan/state'

interface Base<Kind extends string, Start extends LogEvent = LogEvent> {
  readonly kind: Kind
  readonly key: number
  readonly seq: number
  readonly start: Start
  /** Its own events, with the edits made to it later. */
  readonly events: LogEvent[]
  end: LogEvent | undefined
  /** Milliseconds that the session had run, pauses left out, at its start and at its end. */
  readonly began: number
  ended: number | undefined
  /** Where it starts and ends when the timeline is laid out by order. */
  readonly left: number
  right: number | undefined
  /** The step and node that it happened in. Steps are counted from 1 through the session. */
  readonly step: number | undefined
  readonly node: string | undefined
  /** The surface id of the message that it left. */
  messageId?: number
  /** The user's note on it as the log ends, wherever the cursor is. Each change gives a new object. */
  note?: LogEvent<'note/set'>
}

export type MessageSpan = Base<'message'> & {
  readonly message: UserMessage
  /** Its place among the messages that wait for the next step. */
  readonly index: number
}
export type RequestSpan = Base<'request'> & {
  readonly purpose: string
  readonly config: Model
  /** The calls of its reply that have been announced. */
  readonly calls: CallSpan[]
}
export type CallSpan = Base<'call', LogEvent<'tool/call'>> & { readonly request?: RequestSpan }
export type NodeSpan = Base<'node', LogEvent<'plan/intro'>>
export type TurnSpan = Base<'turn', LogEvent<'turn/start'>> & {
  readonly round?: number
  /** As it stands at the end of the log. */
  plan?: Plan
}
export type StepSpan = Base<'step'> & {
  readonly step: number
  /** The latest attempt at its main request. */
  request?: RequestSpan
}
export type MarkSpan = Base<'mark'> & { readonly mark: Mark }

/** A stretch of the log that panels show as one thing. */
export type Span = MessageSpan | RequestSpan | CallSpan | NodeSpan | TurnSpan | MarkSpan | StepSpan

export type SpanFields = Omit<Base<string>, 'kind' | 'start'>

/** The span's last event of a type before the cursor `at`. */
export function lastOf<T extends EventType>(
  span: Span,
  type: T,
  at: number,
): LogEvent<T> | undefined {
  return span.events.findLast(
    (event): event is LogEvent & LogEvent<T> => event.type === type && event.seq < at,
  )
}

/** An imported log may have no times. */
export function isTimed({ start }: Span): boolean {
  return start.time > 0
}

export function isOver(span: Span, at: number): boolean {
  return span.end !== undefined && span.end.seq < at
}

export interface MessageContent {
  readonly content: Content
  readonly isError: boolean
  /** A model made up this result of a call, or the one that the user then edited. */
  readonly simulated?: boolean
  /** What it was before the user changed it. */
  readonly original?: Content
  readonly deleted?: boolean
}

/** The message, reply or result that a span has at the cursor, with any edit applied. */
export function contentAt(span: Span, at: number): MessageContent | undefined {
  const first = originalContent(span, at)
  const edit = lastOf(span, 'surface/replace', at)
  const early = lastOf(span, 'step/edit', at)
  if (!first) return undefined
  if (!edit)
    return early ? { ...first, content: early.data.content, original: first.content } : first

  const message = edit.data.messages[0]?.message
  if (!message) return { ...first, deleted: true }

  const isError = message.role === 'tool' && message.isError
  return { content: message.content, isError, simulated: first.simulated, original: first.content }
}

function originalContent(span: Span, at: number): MessageContent | undefined {
  if (span.kind === 'message') return { content: span.message.content, isError: false }
  if (span.kind === 'call') return lastOf(span, 'tool/result', at)?.data

  const message = replyIn(span, at)?.data.message
  return message && { content: message.content, isError: false }
}

export function replyIn(
  span: Span,
  at: number,
): LogEvent<'assistant/message' | 'request/reply'> | undefined {
  return lastOf(span, 'assistant/message', at) ?? lastOf(span, 'request/reply', at)
}

/** A node's description at the cursor, with any edit applied. */
export function descriptionAt(span: NodeSpan, at: number): string {
  const { nodeId, description } = span.start.data
  const edited = lastOf(span, 'plan/revise', at)?.data.dag.find(({ id }) => id === nodeId)
  return edited?.description ?? description
}
