import type { ChunkEvent } from '../log/chunks'
import type { Decision, Draft, EndReason, LogEvent, ToolOutput } from '../log/events'
import type { Content, InputKind, UserMessage } from '../log/message'
import type { Failure, Header } from '../log/request'
import type { Exchange, ModelRequest, StreamEnd } from './provider'
import type { InboxItem, State } from './state'
import type { Tool } from './tool'

export interface ToolUse {
  readonly callId: string
  readonly name: string
  readonly arguments: string
  /** Absent when the model calls a tool that does not exist. */
  readonly tool: Tool | undefined
}

/** Hooks whose listeners wrap one another, the first registered outermost. */
export interface Waterfalls {
  'agent/pre-step': {
    input: { readonly messages: UserMessage[] }
    output: { kind: 'enter'; messages: UserMessage[] } | { kind: 'reject'; reason: string }
  }
  'agent/request': { input: Header; output: Header }
  'llm/stream': {
    input: { readonly request: ModelRequest; readonly emit: Exchange['emit'] }
    output: StreamEnd
  }
  'agent/request-error': {
    input: { readonly error: Failure; readonly purpose: string }
    output: { kind: 'retry'; delayMs?: number } | { kind: 'fail' }
  }
  'tools/pre-execute': { input: ToolUse; output: Decision }
  'tools/execute': { input: ToolUse; output: ToolOutput }
  'tools/post-execute': {
    input: ToolUse & { readonly output: ToolOutput }
    output: { content: Content; isError: boolean }
  }
}

/** Hooks whose listeners run in turn and may set the event's fields. Plugins merge in more. */
export interface Serials {
  'agent/step-ending': { readonly ranTools: boolean }
  'agent/turn-stopping': { readonly turn: number }
}

/** The running agent, as one plugin's listener has it. */
export interface AgentHandle extends Record<InputKind, (text: string) => void> {
  readonly state: State
  /** Aborts when the turn is cancelled. */
  readonly signal: AbortSignal
  cancel(cause: string, options?: { keepInbox?: boolean }): void
  halt(reason: EndReason): void
  /** Logs one of the plugin's own events. */
  note(draft: Draft): void
}

export interface HookAgent extends AgentHandle {
  /** Lets a plugin fire hooks of its own. */
  readonly hooks: Hooks
}

export type Input<H extends keyof Waterfalls> = Waterfalls[H]['input']
export type Output<H extends keyof Waterfalls> = Waterfalls[H]['output']
export type Awaitable<T> = T | Promise<T>

export type WaterfallListeners = {
  readonly [H in keyof Waterfalls]?: (
    input: Input<H>,
    next: (input?: Input<H>) => Promise<Output<H>>,
    agent: HookAgent,
  ) => Awaitable<Output<H> | undefined>
}

export type SerialListeners = {
  readonly [H in keyof Serials]?: (event: Serials[H], agent: HookAgent) => Awaitable<void>
}

export type Listeners = WaterfallListeners & SerialListeners

/**
 * Listeners that only watch. They are told at the next stop, which waits for them, so what they send
 * lands in the same place in every run. It counts as input from outside.
 */
export interface Observers {
  'session/event'?(event: LogEvent | ChunkEvent, agent: AgentHandle): Awaitable<void>
  'agent/status'?(status: 'idle' | 'running', agent: AgentHandle): Awaitable<void>
  'agent/inbox'?(items: readonly InboxItem[], agent: AgentHandle): Awaitable<void>
}

/** Fires hooks inside one action. */
export interface Hooks {
  /** The events that listeners asked for. They are logged when the action ends. */
  readonly notes: Draft[]
  /** Passes `first` inward through every listener to `base`, and the result back out. */
  waterfall<H extends keyof Waterfalls>(
    hook: H,
    first: Input<H>,
    base: (input: Input<H>) => Awaitable<Output<H>>,
  ): Promise<Output<H>>
  /** Calls each listener in turn with the same event, whose fields it may set. */
  serial<H extends keyof Serials>(hook: H, event: Serials[H]): Promise<void>
}
