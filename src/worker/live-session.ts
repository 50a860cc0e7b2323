import type { Agent } from '../agent/agent'
import { controls, debugSlice } from '../debugger/state'
import { messageOf } from '../log/json'
import type { Entry, Log } from '../log/log'
import { createHost, openAgent } from '../runtime/open-agent'
import type { Surroundings } from '../sandbox/surroundings'
import type { Database } from '../storage/database'
import { LogWriter } from '../storage/log-writer'
import { throttle } from './throttle'

const FRAME_MS = 16
const FLUSH_MS = 40
const SLICE_ENTRIES = 2000

export type Saving =
  | { readonly kind: 'saved' | 'saving' | 'elsewhere' }
  | { readonly kind: 'failed'; readonly message: string }

export interface Update {
  /** The events since the last update, or all of them again when the first has seq 0. */
  readonly entries: Entry[]
  readonly saving: Saving
  /** More follows at once, so the page need not draw yet. */
  readonly isPartial?: boolean
}

export type Watcher = (update: Update) => void

/** The page takes each message in one go, so a long log in one would freeze it. */
export function sendInSlices(watcher: Watcher, { entries, saving }: Update): void {
  for (let from = 0; from === 0 || from < entries.length; from += SLICE_ENTRIES) {
    const to = from + SLICE_ENTRIES
    watcher({ entries: entries.slice(from, to), saving, isPartial: to < entries.length })
  }
}

interface LiveOptions {
  readonly db: Database
  readonly id: string
  readonly log: Log
  readonly around: Surroundings
  /** Called when it is saved, and nobody watches and nothing runs. */
  readonly onUnused: () => void
}

/** A session that this tab runs: its agent, storage behind it, and the page in front of it. */
export class LiveSession {
  readonly agent: Agent
  readonly #writer: LogWriter
  readonly #onUnused: () => void
  #watcher: Watcher | undefined
  #sent = 0
  #failure: string | undefined

  readonly #sendSoon = throttle(() => this.agent.running && this.#send(), FRAME_MS)
  readonly #flushSoon = throttle(() => this.#flush(), FLUSH_MS)

  constructor({ db, id, log, around, onUnused }: LiveOptions) {
    this.#onUnused = onUnused
    this.#writer = new LogWriter(db, id, log)
    this.agent = openAgent(log, { around, host: createHost(around, () => this.#writer.flush()) })

    this.agent.subscribe(() => {
      if (!this.agent.running) return void this.#rest()
      this.#sendSoon()
      this.#flushSoon()
    })
  }

  watch(watcher: Watcher | undefined): void {
    this.#watcher = watcher
    this.#sent = 0

    if (this.agent.running) this.#sendSoon()
    else void this.#rest()
  }

  /** The page hears of a pause or a turn's end only once it is stored, so a reload keeps it. */
  async #rest(): Promise<void> {
    await this.#flush()
    this.#send()
    if (!this.#watcher && !this.agent.running && this.#writer.saved) this.#onUnused()
  }

  async #flush(): Promise<void> {
    try {
      await this.#writer.flush()
      this.#failure = undefined
    } catch (error) {
      const { armed, pausedAt } = debugSlice.of(this.agent.state)
      this.#failure = messageOf(error)
      if (this.agent.running && !armed && !pausedAt) this.agent.input(controls.pause)
    }
  }

  #send(): void {
    const { log } = this.agent
    if (this.#watcher)
      sendInSlices(this.#watcher, { entries: log.entries(this.#sent), saving: this.#saving() })
    this.#sent = log.length
  }

  #saving(): Saving {
    if (this.#failure !== undefined) return { kind: 'failed', message: this.#failure }
    return { kind: this.#writer.saved && !this.agent.running ? 'saved' : 'saving' }
  }
}
