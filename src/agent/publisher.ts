import { type Draft, isNote } from '../log/events'
import { eventsOf, type Log } from '../log/log'
import { blame, errorReason, handleFor } from './hook-runner'
import type { AgentHandle, Observers } from './hooks'
import { next } from './next'
import type { Plugin } from './plugin'
import type { State } from './state'

interface Observed {
  readonly log: Log
  readonly state: State
  readonly plugins: readonly Plugin[]
  input(draft: Draft): void
}

type Tell = (observers: Observers, agent: AgentHandle) => unknown

/** Tells plugins' observers what has happened since the last stop. */
export class Publisher {
  #told: number
  #isRunning: boolean
  /** The seqs of the events that observers sent. They are not told of these, so that they cannot answer themselves for ever. */
  readonly #own = new Set<number>()

  constructor(private readonly agent: Observed) {
    this.#told = agent.log.length
    this.#isRunning = agent.state.turn !== undefined
  }

  get isBehind(): boolean {
    return this.#told < this.agent.log.length
  }

  async publish(signal: AbortSignal): Promise<void> {
    const { log, state } = this.agent

    while (this.isBehind) {
      const { plugins } = this.agent
      const from = this.#told
      this.#told = log.length
      if (!plugins.some(({ observers }) => observers)) return

      const entries = log
        .entries(from)
        .filter((entry) => !this.#own.delete(entry.seq) && !isNote(entry))
      const tell = (hook: keyof Observers, how: Tell): Promise<void> =>
        this.#tell(hook, how, signal)

      for (const event of entries.flatMap(eventsOf)) {
        await tell('session/event', (to, agent) => to['session/event']?.(event, agent))
      }
      if (entries.some(({ type }) => type.startsWith('inbox/') || type === 'agent/cancel')) {
        await tell('agent/inbox', (to, agent) => to['agent/inbox']?.(state.inbox.items, agent))
      }

      const isRunning = Boolean(state.turn ?? next(state, plugins))
      if (isRunning === this.#isRunning) continue

      this.#isRunning = isRunning
      const status = isRunning ? 'running' : 'idle'
      await tell('agent/status', (to, agent) => to['agent/status']?.(status, agent))
    }
  }

  async #tell(hook: keyof Observers, tell: Tell, signal: AbortSignal): Promise<void> {
    const { log, state, plugins } = this.agent
    const note = (draft: Draft): void => {
      this.#own.add(log.length)
      this.agent.input(draft)
    }

    for (const plugin of plugins) {
      if (!plugin.observers?.[hook]) continue
      const handle = handleFor(plugin.name, { state, signal, note })

      try {
        await tell(plugin.observers, handle)
      } catch (error) {
        if (state.turn && !state.turn.closing) handle.halt(errorReason(blame(plugin, hook, error)))
      }
    }
  }
}
