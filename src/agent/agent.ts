import { type Chunk, unpack } from '../log/chunks'
import type { Draft, EndReason, LogEvent } from '../log/events'
import { messageOf } from '../log/json'
import type { Log } from '../log/log'
import { apply, fold } from './fold'
import { type AgentHandle, HookRunner, handleFor, type Observers, PluginError } from './hooks'
import { next } from './next'
import { type Action, type Host, type Plugin, withChildren } from './plugin'
import type { State } from './state'

/** Asked at every stop. `false` holds the driver there until the next input. */
export type Gate = (agent: Agent) => boolean | Promise<boolean>

interface AgentOptions {
  readonly log: Log
  readonly plugins: readonly Plugin[]
  readonly host: Host
  readonly gate: Gate
}

/** The driver. It keeps no position of its own: the log says what comes next. */
export class Agent {
  readonly log: Log
  readonly state: State
  readonly #host: Host
  readonly #gate: Gate
  readonly #openedAt: number
  readonly #subscribers = new Set<() => void>()
  #plugins: readonly Plugin[]
  #driving: Promise<void> | undefined
  #woken = false
  #abort: AbortController | undefined
  #waiting: AbortController | undefined

  constructor({ log, plugins, host, gate }: AgentOptions) {
    this.log = log
    this.#host = host
    this.#gate = gate
    this.#openedAt = log.length
    this.#plugins = withChildren(plugins)
    this.state = fold(log.events, this.#plugins)
  }

  get plugins(): readonly Plugin[] {
    return this.#plugins
  }

  get running(): boolean {
    return this.#driving !== undefined
  }

  /** Adds a plugin. The function returned removes it, with its children. */
  use(plugin: Plugin): () => void {
    const added = withChildren([plugin])
    for (const { slice } of added) {
      if (slice) throw new Error('A plugin with a slice must be there when the log is opened.')
    }

    this.#plugins = [...this.#plugins, ...added]
    return () => {
      this.#plugins = this.#plugins.filter((other) => !added.includes(other))
    }
  }

  /** Calls `subscriber` whenever the log grows, and when the driver comes to rest. */
  subscribe(subscriber: () => void): () => void {
    this.#subscribers.add(subscriber)
    return () => this.#subscribers.delete(subscriber)
  }

  /** Logs events from outside and wakes the driver. */
  input(...drafts: Draft[]): void {
    this.#append(drafts, () => ({ input: true }))
    if (drafts.some(({ type }) => type === 'agent/cancel')) this.#abort?.abort()

    this.#waiting?.abort()
    this.#woken = true
    this.#driving ??= this.#drive()
  }

  /** Resolves once the agent is idle, held at the gate, or waiting for the user. */
  async settled(): Promise<void> {
    while (this.#driving) await this.#driving
  }

  async #drive(): Promise<void> {
    // Lets `input` return, and set `#driving`, before anything runs.
    await undefined
    this.#observe((observers, agent) => observers['agent/status']?.('running', agent))

    try {
      while (this.#woken) {
        this.#woken = false
        while (await this.#gate(this)) {
          const action = next(this.state, this.#plugins)
          if (!action) break

          const ms = (action.notBefore ?? 0) - this.#host.now()
          if (ms <= 0 || (await this.#wait(ms))) await this.#perform(action)
        }
      }
    } finally {
      this.#driving = undefined
      this.#observe((observers, agent) => observers['agent/status']?.('idle', agent))
      for (const subscriber of this.#subscribers) subscriber()
    }
  }

  /** False if input came first, and the gate must be asked again. */
  #wait(ms: number): Promise<boolean> {
    this.#waiting = new AbortController()
    return this.#host.sleep(ms, this.#waiting.signal).then(
      () => true,
      () => false,
    )
  }

  async #perform(action: Action): Promise<void> {
    this.#abort = new AbortController()
    const { signal } = this.#abort
    const end = { action: action.name, from: this.log.length }
    const hooks = new HookRunner(this.#plugins, this.state, signal)
    let drafts: Draft[]

    try {
      drafts = await action.perform({
        state: this.state,
        log: this.log,
        plugins: this.#plugins,
        host: this.#host,
        openedAt: this.#openedAt,
        signal,
        hooks,
        progress: (...progress) => this.#append(progress, () => ({})),
        emit: (chunks) => signal.aborted || this.#appendChunks(chunks),
      })
    } catch (error) {
      if (signal.aborted) return
      // With no turn to end, the same action would come up again, for ever.
      if (!this.state.turn || action.name === 'close') throw error
      drafts = [{ type: 'turn/halt', data: { reason: errorReason(error) } }]
    }

    const all = [...hooks.notes, ...drafts]
    this.#append(all, (index) => (index === all.length - 1 ? { end } : {}))
  }

  #append(drafts: Draft[], marks: (index: number) => Pick<LogEvent, 'input' | 'end'>): void {
    const from = this.log.length
    const time = this.#host.now()

    drafts.forEach((draft, index) => {
      const event = { ...draft, seq: from + index, time, ...marks(index) }
      this.log.add(event)
      apply(this.state, event, this.#plugins)
    })
    this.#publish(from)
  }

  #appendChunks(chunks: readonly Chunk[]): void {
    const from = this.log.length
    const time = this.#host.now()

    for (const chunk of chunks) this.log.addChunk(chunk, time)
    this.#publish(from)
  }

  #publish(from: number): void {
    const to = this.log.length
    for (const subscriber of this.#subscribers) subscriber()

    this.#observe((observers, agent) => {
      for (const entry of this.log.entries(from, to)) {
        const events = entry.type === 'assistant/chunks' ? unpack(entry) : [entry]
        for (const event of events) observers['session/event']?.(event, agent)

        if (entry.type.startsWith('inbox/') || entry.type === 'agent/cancel') {
          observers['agent/inbox']?.(this.state.inbox.items, agent)
        }
      }
    })
  }

  #observe(tell: (observers: Observers, agent: AgentHandle) => void): void {
    for (const { name, observers } of this.#plugins) {
      if (!observers) continue

      const agent = handleFor(name, this.state, (draft) => this.input(draft))
      try {
        tell(observers, agent)
      } catch (error) {
        const { turn } = this.state
        if (turn && !turn.closing)
          agent.halt(errorReason(new PluginError(name, 'an observer', error)))
      }
    }
  }
}

function errorReason(error: unknown): EndReason {
  const blamed = error instanceof PluginError ? { plugin: error.plugin } : {}
  return { kind: 'error', message: messageOf(error), ...blamed }
}
