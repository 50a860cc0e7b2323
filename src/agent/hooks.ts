import { unlessAborted } from '../lib/abort'
import { messageOf } from '../lib/errors'
import { canonicalJson, sameJson } from '../lib/json'
import type { ChunkEvent } from '../log/chunks'
import type { Decision, Draft, EndReason, LogEvent, ToolOutput } from '../log/events'
import type { Content, InputKind, UserMessage } from '../log/message'
import type { Failure, Header } from '../log/request'
import { addInput, cancel } from './inbox'
import type { Plugin } from './plugin'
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
  readonly hooks: HookRunner
}

type Input<H extends keyof Waterfalls> = Waterfalls[H]['input']
type Output<H extends keyof Waterfalls> = Waterfalls[H]['output']
type Awaitable<T> = T | Promise<T>

type WaterfallListeners = {
  readonly [H in keyof Waterfalls]?: (
    input: Input<H>,
    next: (input?: Input<H>) => Promise<Output<H>>,
    agent: HookAgent,
  ) => Awaitable<Output<H> | undefined>
}

type SerialListeners = {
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

export class PluginError extends Error {
  constructor(
    readonly plugin: string,
    message: string,
    cause?: unknown,
  ) {
    super(message, { cause })
  }
}

/** How a turn ends when something in it throws. */
export function errorReason(error: unknown): EndReason {
  const blamed = error instanceof PluginError ? { plugin: error.plugin } : {}
  return { kind: 'error', message: messageOf(error), ...blamed }
}

/** What a listener threw, without the wrapping that names its plugin. */
export function thrownBy(error: unknown): unknown {
  return error instanceof PluginError ? error.cause : error
}

export function handleFor(
  plugin: string,
  parts: Pick<AgentHandle, 'state' | 'signal' | 'note'>,
): AgentHandle {
  const { note } = parts
  const add = (kind: InputKind) => (text: string) =>
    note(addInput(kind, text, { kind: 'plugin', plugin }))

  return {
    ...parts,
    followup: add('followup'),
    steer: add('steer'),
    inject: add('inject'),
    peer: add('peer'),
    cancel: (cause, options) => note(cancel(cause, options)),
    halt: (reason) => note({ type: 'turn/halt', data: { reason: { ...reason, plugin } } }),
  }
}

/** Runs hooks inside one action. What listeners do waits in `notes` until the action ends. */
export class HookRunner {
  readonly notes: Draft[] = []

  constructor(
    private readonly plugins: readonly Plugin[],
    private readonly state: State,
    private readonly signal: AbortSignal,
  ) {}

  waterfall<H extends keyof Waterfalls>(
    hook: H,
    first: Input<H>,
    base: (input: Input<H>) => Awaitable<Output<H>>,
  ): Promise<Output<H>> {
    const plugins = this.plugins.filter((plugin) => plugin.hooks?.[hook])

    const runFrom = async (index: number, input: Input<H>): Promise<Output<H>> => {
      const plugin = plugins[index]
      const listeners: WaterfallListeners | undefined = plugin?.hooks
      const listener = listeners?.[hook]
      if (!plugin || !listener) return base(input)

      let inner: Promise<Output<H>> | undefined
      const next = (passed = input): Promise<Output<H>> => {
        this.#recordChange(plugin, hook, input, passed)
        inner = runFrom(index + 1, passed)
        // A failure is reported below, even when the listener never awaits this.
        inner.catch(() => {})
        return inner
      }

      let own: Output<H> | undefined
      try {
        own = await listener(input, next, this.#agentFor(plugin))
        if (!own && !inner) throw new Error('it neither called next() nor returned a value')
      } catch (error) {
        const fromInner = await inner?.then(undefined, (cause) => cause)
        throw fromInner === error ? error : blame(plugin, hook, error)
      }

      if (!own) return inner ?? base(input)
      this.#recordChange(plugin, hook, (await inner?.catch(() => undefined)) ?? {}, own)
      return own
    }

    return unlessAborted(runFrom(0, first), this.signal)
  }

  async serial<H extends keyof Serials>(hook: H, event: Serials[H]): Promise<void> {
    for (const plugin of this.plugins) {
      const listeners: SerialListeners | undefined = plugin.hooks
      const listener = listeners?.[hook]
      if (!listener) continue

      const before = structuredClone(event)
      try {
        await unlessAborted(listener(event, this.#agentFor(plugin)), this.signal)
      } catch (error) {
        throw blame(plugin, hook, error)
      }
      this.#recordChange(plugin, hook, before, event)
    }
  }

  #agentFor({ name }: Plugin): HookAgent {
    const { state, signal, notes } = this
    return {
      ...handleFor(name, { state, signal, note: (draft) => notes.push(draft) }),
      hooks: this,
    }
  }

  /** Names the fields only: the old and new values are in the events around the record. */
  #recordChange({ name }: Plugin, hook: string, before: object, after: object): void {
    if (before === after) return

    const old = new Map(Object.entries(before))
    const fields = Object.entries(after)
      .filter(([key, value]) => differs(old.get(key), value))
      .map(([key]) => key)

    if (fields.length > 0) {
      this.notes.push({ type: 'hook/change', data: { plugin: name, hook, fields } })
    }
  }
}

function differs(before: unknown, after: unknown): boolean {
  return !sameJson(before, after) && canonicalJson(before) !== canonicalJson(after)
}

export function blame({ name }: Plugin, hook: string, error: unknown): PluginError {
  if (error instanceof PluginError) return error
  return new PluginError(name, `Plugin "${name}" failed in ${hook}: ${messageOf(error)}`, error)
}
