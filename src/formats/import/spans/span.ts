import type { Content } from '../../../log/message'
import type { ToolSchema, Usage } from '../../../log/request'
import type { Item, Setup } from '../transcript'

/** What a model was given. */
export interface Prompt {
  readonly setup: Setup
  /** Empty if the messages were not captured. */
  readonly input: readonly Item[]
}

/** What a model gave back. */
export interface Answer {
  /** Absent if it was not captured. */
  readonly reply?: Content
  /** Results of calls that the provider ran itself, and parts that could not be read. */
  readonly others: readonly Item[]
}

export interface ModelRequest extends Prompt, Answer {
  readonly kind: 'request'
  readonly usage?: Usage
  readonly isCutOff?: boolean
  readonly responseId?: string
  /** The input is only what is new since the last request. */
  readonly isDelta?: boolean
  /** It only carries messages, and was never sent. */
  readonly isUnsent?: boolean
}

export interface ToolRun {
  readonly kind: 'tool'
  readonly name: string
  readonly callId?: string
  readonly arguments?: unknown
  readonly result?: Content
  readonly simulated?: boolean
  readonly definition?: ToolSchema
}

/** An agent's run, a chain, or work that has nothing to do with a model. */
interface OtherWork {
  readonly kind: 'other'
  /** The conversation as the span itself tells it, which the requests under it usually tell too. */
  readonly messages?: () => readonly Item[]
  readonly hasTokens: boolean
  /** It has an input or an output of a model. */
  readonly hasContent?: boolean
}

export type Work = ModelRequest | ToolRun | OtherWork

/** An OpenTelemetry span, a Langfuse observation or a LangSmith run. */
export interface Span<Kind extends Work = Work> {
  readonly traceId: string
  readonly id?: string
  readonly parentId?: string
  readonly name?: string
  /** In epoch milliseconds. */
  readonly began?: number
  readonly time?: number
  readonly error?: string
  /** Traces with the same one are turns of one conversation. */
  readonly conversation?: string
  /** The agent that does this work, and the work under it. */
  readonly agent?: string
  /** A name for the session. */
  readonly title?: string
  readonly work: Kind
  /** What the log keeps of a span that is no step of the session. */
  readonly record: unknown
}

export function isRequest(span: Span): span is Span<ModelRequest> {
  return span.work.kind === 'request'
}

export function isToolRun(span: Span): span is Span<ToolRun> {
  return span.work.kind === 'tool'
}
