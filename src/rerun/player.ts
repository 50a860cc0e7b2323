import { Agent } from '../agent/agent'
import { PluginError } from '../agent/hook-runner'
import type { AgentHandle } from '../agent/hooks'
import type { Host, Plugin } from '../agent/plugin'
import { type Exchange, ProviderError, type StreamEnd, type WireFormat } from '../agent/provider'
import type { State } from '../agent/state'
import type { Draft, LogEvent } from '../log/events'
import { Log } from '../log/log'
import { isCompared, type Tape } from './tape'

const OFFLINE = 'The recording has no reply to this request.'

/** The first place where the loop did something other than what the tape has. */
export interface Difference {
  readonly recorded: LogEvent
  /** Absent if the loop had nothing left to do. */
  readonly replayed: LogEvent | undefined
  /** The length of the replayed log at the stop before. */
  readonly stop: number
}

export interface PlayOptions {
  readonly plugins: readonly Plugin[]
  readonly format: (api: string) => WireFormat
}

/** What counts as following a tape. */
export interface Rules {
  /** What to feed the agent for a recorded input, if anything. */
  inputFor(recorded: LogEvent, state: State): Draft | undefined
  agrees(recorded: LogEvent, replayed: LogEvent): boolean
  /** The event may be on one side and not on the other. */
  isOptional(event: LogEvent): boolean
}

/** Runs the real loop against a tape, with no network, no tools and no waiting. */
export class Player {
  readonly agent: Agent
  #difference: Difference | undefined
  #seen = 0
  #stop = 0

  constructor(
    private readonly tape: Tape,
    private readonly rules: Rules,
    options: PlayOptions,
  ) {
    const log = new Log()
    const host: Host = {
      provider: (api) => ({
        ...options.format(api),
        stream: () => Promise.reject(new Error(OFFLINE)),
      }),
      now: () => tape.timeAt(log.length),
      sleep: async () => {},
      commit: async () => {},
    }
    const plugins = [this.#standIn(), ...options.plugins]

    this.agent = new Agent({ log, plugins, host, gate: () => this.#gate(), unobserved: true })
    this.agent.subscribe(() => this.#compare())
  }

  async play(...opening: Draft[]): Promise<Difference | undefined> {
    this.agent.input(...opening)
    await this.agent.settled()

    const recorded = this.tape.expected
    return this.#difference ?? (recorded && { recorded, replayed: undefined, stop: this.#stop })
  }

  #gate(): boolean {
    if (this.#difference) return false

    this.#feed(this.tape.stop)
    this.#stop = this.agent.log.length
    return this.tape.expected !== undefined
  }

  #feed(before: number): void {
    const drafts = this.tape
      .takeInputsBefore(before)
      .flatMap((input) => this.rules.inputFor(input, this.agent.state) ?? [])
    if (drafts.length > 0) this.agent.input(...drafts)
  }

  #compare(): void {
    const { events } = this.agent.log

    for (const replayed of events.slice(this.#seen).filter(isCompared)) {
      if (this.#difference) break
      if (this.rules.isOptional(replayed)) continue

      this.#skipOptional()
      const recorded = this.tape.expected
      if (!recorded) break

      if (this.rules.agrees(recorded, replayed)) this.tape.advance()
      else this.#difference = { recorded, replayed, stop: this.#stop }
    }
    this.#seen = events.length
  }

  #skipOptional(): void {
    while (this.tape.expected && this.rules.isOptional(this.tape.expected)) this.tape.advance()
  }

  async #stream(emit: Exchange['emit'], { signal, note }: AgentHandle): Promise<StreamEnd> {
    if (this.#difference) throw new Error('The request is not the recorded one.')

    emit(this.tape.chunks())

    // Input that landed while the reply streamed may have cancelled it.
    this.#feed(this.tape.position)
    signal.throwIfAborted()
    const outcome = this.tape.action().at(-1)
    this.tape.notesBefore((event) => event === outcome).forEach(note)

    if (outcome?.type === 'turn/halt') {
      const { plugin = '', message = '' } = outcome.data.reason
      throw new PluginError(plugin, message)
    }

    if (outcome?.type === 'request/error') {
      const { error, usage } = outcome.data
      if (error.kind !== 'empty') throw new ProviderError(error, usage)
      return { finish: 'stop', usage }
    }
    if (outcome?.type === 'assistant/message' || outcome?.type === 'request/reply') {
      const { finish = 'stop', usage } = outcome.data
      return { finish: finish === 'interrupted' ? 'stop' : finish, usage }
    }
    throw new Error(OFFLINE)
  }

  /** Control tools are part of the loop, and run again. Every other output, and each reply, comes from the tape. */
  #standIn(): Plugin {
    return {
      name: 'replay',
      hooks: {
        'llm/stream': ({ emit }, _, agent) => this.#stream(emit, agent),

        'tools/execute': ({ callId, tool }, next, { note }) => {
          const isOutcome = ({ type, data }: LogEvent): boolean =>
            (type === 'tool/output' || type === 'tool/result') && data.callId === callId
          const found = this.tape.action().find(isOutcome)

          if (!tool?.control) this.tape.notesBefore(isOutcome).forEach(note)
          if (found?.type !== 'tool/output') return this.#cutShort()

          const { callId: _, ...output } = found.data
          return tool?.control ? next() : output
        },
      },
    }
  }

  /** A call with no output was cut short, after the others of its batch had finished. */
  async #cutShort(): Promise<never> {
    await new Promise((resolve) => setTimeout(resolve))
    this.#feed(this.tape.position)
    throw new Error('The recording has no output for this call.')
  }
}
