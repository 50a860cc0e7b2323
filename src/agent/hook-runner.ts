import { unlessAborted } from '../lib/abort'
import { messageOf } from '../lib/errors'
import { canonicalJson, sameJson } from '../lib/json'
import type { Draft, EndReason } from '../log/events'
import type { InputKind } from '../log/message'
import type {
  AgentHandle,
  Awaitable,
  HookAgent,
  Hooks,
  Input,
  Output,
  SerialListeners,
  Serials,
  WaterfallListeners,
  Waterfalls,
} from './hooks'
import { addInput, cancel } from './inbox'
import type { Plugin } from './plugin'
import type { State } from './state'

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

export class HookRunner implements Hooks {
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
