import type { Chunk } from '../log/chunks'
import { type Draft, isNote, type LogEvent } from '../log/events'
import type { Log } from '../log/log'
import { apply, fold } from './fold'
import { errorReason, HookRunner } from './hook-runner'
import { next } from './next'
import { type Action, ActionPutOff, type Host, type Plugin, withChildren } from './plugin'
import { Publisher } from './publisher'
import type { State } from './state'

/** Asked at every stop. `false` holds the driver there until the next input. */
export type Gate = (agent: Agent) => boolean | Promise<boolean>

interface AgentOptions {
  readonly log: Log
  readonly plugins: readonly Plugin[]
  readonly host: Host
  readonly gate: Gate
  /** Do not call plugins' observers. A replay sets this, since its input already has what they sent. */
  readonly unobserved?: boolean
}

/** The driver. It keeps no position of its own: the log says what comes next. */
export class Agent {
  readonly log: Log
  readonly state: State
  readonly #host: Host
  readonly #gate: Gate
  readonly #openedAt: number
  readonly #publisher: Publisher | undefined
  readonly #subscribers = new Set<() => void>()
  #plugins: readonly Plugin[]
  #driving: Promise<void> | undefined
  #woken = false
  /** A cancel aborts this. A controller is slow to make, so one is reused until a cancel or the next request. */
  #abort = new AbortController()
  #waiting: AbortController | undefined

  constructor({ log, plugins, host, gate, unobserved }: AgentOptions) {
    this.log = log
    this.#host = host
    this.#gate = gate
    this.#openedAt = log.length
    this.#plugins = withChildren(plugins)
    this.state = fold(log.events, this.#plugins)
    this.#publisher = unobserved ? undefined : new Publisher(this)
  }

  get plugins(): readonly Plugin[] {
    if (!this.#plugins.some((plugin) => plugin.dynamicPlugins?.(this.state).length))
      return this.#plugins
    return this.#plugins.flatMap((plugin) => [
      plugin,
      ...(plugin.dynamicPlugins?.(this.state) ?? []),
    ])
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

  /** Logs events from outside and wakes the driver, unless they are only notes. */
  input(...drafts: Draft[]): void {
    this.#append(drafts, () => ({ input: true }))
    if (drafts.length > 0 && drafts.every(isNote)) return
    if (drafts.some(({ type }) => type === 'agent/cancel')) this.#abort.abort()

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

    try {
      while (this.#woken) {
        this.#woken = false
        while (await this.#passStop()) {
          const action = next(this.state, this.plugins)
          if (!action) break

          const ms = (action.notBefore ?? 0) - this.#host.now()
          if (ms <= 0 || (await this.#wait(ms))) await this.#perform(action)
        }
      }
    } finally {
      this.#driving = undefined
      this.#notify()
    }
  }

  async #passStop(): Promise<boolean> {
    if (this.#abort.signal.aborted) this.#abort = new AbortController()
    await this.#publisher?.publish(this.#abort.signal)

    // Input can land while the gate is being asked. Observers must hear of it before the next action.
    const isOpen = await this.#gate(this)
    return isOpen && this.#publisher?.isBehind ? this.#passStop() : isOpen
  }

  /** Waits, and gives false if input cut the wait short, so that the gate is asked again. */
  #wait(ms: number): Promise<boolean> {
    this.#waiting = new AbortController()
    return this.#host.sleep(ms, this.#waiting.signal).then(
      () => true,
      () => false,
    )
  }

  async #perform(action: Action): Promise<void> {
    if (this.#abort.signal.aborted || action.name === 'send') this.#abort = new AbortController()
    const { signal } = this.#abort
    const end = { action: action.name, from: this.log.length }
    const { plugins } = this
    const hooks = new HookRunner(plugins, this.state, signal)
    let drafts: Draft[]

    try {
      drafts = await action.perform({
        state: this.state,
        log: this.log,
        plugins,
        host: this.#host,
        openedAt: this.#openedAt,
        signal,
        hooks,
        progress: (...progress) => this.#append(progress, () => ({})),
        emit: (chunks) => signal.aborted || this.#appendChunks(chunks),
      })
    } catch (error) {
      if (signal.aborted || error instanceof ActionPutOff) return
      // An error normally ends the turn. With no turn to end, the same action would be chosen and fail for ever.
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
      // Drafts have many shapes, which makes a spread several times slower.
      const event = Object.assign({}, draft, { seq: from + index, time }, marks(index))
      this.log.add(event)
      apply(this.state, event, this.#plugins)
    })
    this.#notify()
  }

  #appendChunks(chunks: readonly Chunk[]): void {
    const time = this.#host.now()

    for (const chunk of chunks) this.log.addChunk(chunk, time)
    this.#notify()
  }

  #notify(): void {
    for (const subscriber of this.#subscribers) subscriber()
  }
}
