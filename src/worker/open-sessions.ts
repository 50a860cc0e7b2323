import type { Agent } from '../agent/agent'
import type { Prefix } from '../formats/log-file'
import type { Entry, Log } from '../log/log'
import type { Environment } from '../sandbox/environment'
import type { Database } from '../storage/database'
import { readLog, storedEntries } from '../storage/read-log'
import type { Watcher } from './feed'
import { follow } from './follower'
import { LiveSession } from './live-session'
import { acquire } from './lock'

/** After a reload, the page that is going away holds its lock a moment longer. */
const HANDOVER_MS = 500

/** The sessions in memory: the one that the page shows, and any that still have work. */
export class OpenSessions {
  readonly #live = new Map<string, LiveSession>()
  /** A fork that has just been stored, and need not be read back. */
  #fresh: { id: string; log: Log } | undefined
  #watching = new AbortController()

  #watched: { id: string; watcher: Watcher } | undefined
  /** Carries the id of a session that a tab wants to take over. */
  readonly #requests = new BroadcastChannel('stepwell.take-over')

  constructor(
    private readonly db: Database,
    private readonly environment: Environment,
  ) {
    this.#requests.onmessage = ({ data }) => this.#handOver(String(data))
  }

  /** Replaces the last watch. A session that another tab runs is followed until it can be taken over. */
  async watch(id: string, watcher: Watcher): Promise<void> {
    this.#watching.abort()
    this.#watching = new AbortController()
    this.#watched = { id, watcher }
    const { signal } = this.#watching
    const taken = new AbortController()

    const attach = (session: LiveSession | undefined): void => {
      taken.abort()
      session?.watch(signal.aborted ? undefined : watcher)
      signal.addEventListener('abort', () => session?.watch(undefined))
    }

    const soon = AbortSignal.any([signal, AbortSignal.timeout(HANDOVER_MS)])
    const session = this.#live.get(id) ?? (await this.#open(id, soon))
    if (session) return attach(session)

    await follow(this.db, id, watcher, taken.signal)
    void this.#open(id, signal).then(attach)
  }

  takeOver(id: string): void {
    this.#requests.postMessage(id)
  }

  /** The other tab is already waiting for the lock, so that tab gets the lock before this one asks for it again. */
  async #handOver(id: string): Promise<void> {
    const isReleased = await this.#live.get(id)?.release()
    if (isReleased && this.#watched?.id === id) await this.watch(id, this.#watched.watcher)
  }

  expect(id: string, log: Log): void {
    this.#fresh = { id, log }
  }

  agent(id: string): Agent | undefined {
    return this.#live.get(id)?.agent
  }

  /** Lends the agent of a session that need not be open. Gives false if another tab has it. */
  async withAgent(id: string, work: (agent: Agent) => void): Promise<boolean> {
    const live = this.#live.get(id)
    const session = live ?? (await this.#open(id, AbortSignal.timeout(HANDOVER_MS)))
    if (!session) return false

    try {
      work(session.agent)
      return true
    } finally {
      if (!live) session.watch(undefined)
    }
  }

  /** From memory if it is open, which also covers events that could not be stored. */
  async log(id: string): Promise<Log> {
    return this.agent(id)?.log ?? readLog(this.db, id)
  }

  /** As `log`, but from a seq on, and in parts where it is read from storage. */
  async *entries(id: string, from: number): AsyncGenerator<Entry[]> {
    const log = this.agent(id)?.log

    if (log) yield log.entries(from)
    else yield* storedEntries(this.db, id, from)
  }

  /** As many of a session's first `length` events as are stored, for another session to share. */
  storedPrefix(id: string, length: number): Prefix {
    return { id, length: Math.min(length, this.#live.get(id)?.stored ?? length) }
  }

  async #open(id: string, signal: AbortSignal): Promise<LiveSession | undefined> {
    const fresh = this.#fresh?.id === id ? this.#fresh.log : undefined
    this.#fresh = undefined

    const release = await acquire(id, signal)
    if (!release) return undefined

    try {
      const log = fresh ?? (await readLog(this.db, id))
      const onUnused = (): void => {
        if (this.#live.get(id) === session) this.#live.delete(id)
        release()
      }

      const { db, environment } = this
      const session = new LiveSession({ db, id, log, environment, onUnused })
      this.#live.set(id, session)
      return session
    } catch (error) {
      release()
      throw error
    }
  }
}
