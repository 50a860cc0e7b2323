import type { Chunk } from '../../log/chunks'
import type { EndReason } from '../../log/events'
import type { Content, Message } from '../../log/message'
import type { ToolSchema, Usage } from '../../log/request'
import type { RemoteApi } from '../../providers/presets'

interface Placed {
  /** In epoch milliseconds, where the format has times. */
  readonly time?: number
  /** The value by which a later replacement names this item, in `first` or `last`. */
  readonly ref?: unknown
}

/** What the model was given beside its messages. A field that is absent stays as it was. */
export interface Setup {
  readonly api?: RemoteApi
  readonly model?: string
  readonly system?: string
  readonly tools?: readonly ToolSchema[]
  readonly params?: Record<string, unknown>
}

export interface UserItem extends Placed {
  readonly kind: 'user'
  readonly content: Content
  /** Set on what the other tool, not its user, put in front of the model. */
  readonly label?: string
}

export interface Reply extends Placed {
  readonly kind: 'reply'
  content: Content
  usage?: Usage
  readonly finish?: 'length' | 'interrupted'
  readonly began?: number
  readonly chunks?: readonly { readonly chunk: Chunk; readonly time?: number }[]
}

export interface CallResult extends Placed {
  readonly kind: 'result'
  readonly callId?: string
  readonly name?: string
  readonly content: Content
  readonly isError?: boolean
  /** Only a file that Stepwell wrote can say so. */
  readonly simulated?: boolean
  /** All that the tool printed, where the model was shown only a part. */
  readonly printed?: string
  readonly began?: number
}

/** Replaces the messages from `first` to `last`, or by default from the start and to the end. */
export interface Replacement extends Placed {
  readonly kind: 'replace'
  /** A history is `rewritten` when all that is known is that the agent sent another, and `supplied` when it comes from another session. */
  readonly reason: 'summary' | 'rewind' | 'rewritten' | 'supplied'
  readonly first?: unknown
  readonly last?: unknown
  /** In place of `first` and `last`: the messages of that stretch, in any order. */
  readonly removed?: readonly unknown[]
  /** For each new message, the ref of an earlier one whose call ids it keeps. */
  readonly forerunners?: readonly unknown[]
  readonly messages?: readonly Message[]
  /** For each of `messages`, the value by which a later replacement names it. */
  readonly refs?: readonly unknown[]
}

/** A record that has no counterpart in a log of ours. */
export interface KeptRecord extends Placed {
  readonly kind: 'record'
  readonly name: string
  readonly record: unknown
  /** It may hold a message, a call, a result, an error or tokens that the session lacks. */
  readonly isUnread?: boolean
}

export type Item =
  | UserItem
  | Reply
  | CallResult
  | Replacement
  | (Placed & { readonly kind: 'setup' } & Setup)
  | (Placed & { readonly kind: 'request'; readonly body: string })
  | (Placed & { readonly kind: 'failure'; readonly message: string; readonly began?: number })
  | (Placed & { readonly kind: 'end'; readonly reason: EndReason })
  | (Placed & { readonly kind: 'side'; readonly purpose: string; readonly usage: Usage })
  | (Placed & { readonly kind: 'hand-off'; readonly from?: string; readonly to?: string })
  | KeptRecord

/** Another tool's session, in the order of its happening. */
export interface Transcript {
  readonly name?: string
  readonly items: readonly Item[]
  /** Its sub-agents. */
  readonly children?: readonly Transcript[]
  /** In a sub-agent: the id, as the file has it, of the parent's call that started it. */
  readonly callId?: string
}

/** The other files in the folder or archive that a log came in. Paths are relative to the log's own folder. */
export interface Siblings {
  /** The log's own file name, if it has one. */
  readonly name: string
  readonly paths: readonly string[]
  /** A file that is read in either of these ways belongs to the log, and is not imported again by itself. */
  text(path: string): string
  /** What is damaged in the file is counted as unread, and left out here. */
  records(path: string): readonly unknown[]
  /** The first few records of a file, to tell whether it belongs to the log. This does not claim it. */
  peek(path: string): readonly unknown[]
}

export interface ImportFormat {
  readonly name: string
  /** Whether a file is in this format, judged by its first few records. */
  recognises(records: readonly unknown[]): boolean
  /** Throws a `RecordError` for a record that it must have and cannot read. */
  read(records: readonly unknown[], siblings: Siblings): Transcript[]
}

export class RecordError extends Error {
  constructor(
    readonly index: number,
    message: string,
  ) {
    super(message)
  }
}

/** Bookkeeping, or a copy of something that the session has. */
export function kept(name: string | undefined, record: unknown, time?: number): KeptRecord {
  return { kind: 'record', name: name ?? 'unknown', record, time }
}

/** A record that could not be read, or has no place in the session. The banner counts these. */
export function unread(name: string | undefined, record: unknown, time?: number): KeptRecord {
  return { kind: 'record', name: name ?? 'unknown', record, time, isUnread: true }
}
