import * as z from 'zod'
import type { RequestOf } from '../../attach/control-messages'
import type { Change } from '../../debugger/attached'
import { isRunBy } from '../../experiments/command/command'
import type { RunCommand } from '../../experiments/command/command-cell'
import { placeholdersOf } from '../../experiments/variables'
import type { Experiment } from '../../formats/experiment-file'
import type { Database } from '../../storage/database'
import { readLog } from '../../storage/read-log'
import { changesIn } from '../../trace/attached-changes'
import { Link, type LinkState } from './link'
import { runRemoteJob } from './remote-job'
import { RemoteSession } from './remote-session'

/** All that the page can ask of the `stepwell attach` processes on this machine. */
export class AttachService {
  readonly #links = new Map<string, Link>()
  #watcher: ((links: LinkState[]) => void) | undefined

  constructor(private readonly db: Database) {}

  /** Replaces the last watch. */
  watch(watcher: (links: LinkState[]) => void): void {
    this.#watcher = watcher
    this.#report()
  }

  connect(address: string): void {
    this.#linkTo(address)
  }

  /** Gives the id of the new run. */
  start(address: string, options: RequestOf<'start'>): Promise<string> {
    return this.#linkTo(address).connection.ask({ method: 'start', ...options }, z.string())
  }

  /** Gives the id of the new run. */
  rerun(address: string, options: RequestOf<'rerun'>): Promise<string> {
    return this.#linkTo(address).connection.ask({ method: 'rerun', ...options }, z.string())
  }

  async stop(address: string): Promise<void> {
    await this.#linkTo(address).connection.ask({ method: 'stop' }, z.unknown())
  }

  async changesOf(sessionIds: readonly string[]): Promise<Change[]> {
    return changesIn(await Promise.all(sessionIds.map((id) => readLog(this.db, id))))
  }

  session(address: string, id: string): RemoteSession {
    return new RemoteSession(this.db, this.#linkTo(address).connection, id)
  }

  /** The way to run an experiment's command, if a process is there at which it was typed. The latest is taken. */
  commandRunner(experiment: Experiment): RunCommand | undefined {
    const link = [...this.#links.values()].findLast(
      ({ state }) => !state.isGone && isRunBy(experiment, state.summary),
    )
    if (!link) return undefined

    const { command, start, startSession } = experiment
    const names = placeholdersOf(command)

    return (job, watch, variables) => {
      const values = Object.entries(variables).filter(([name]) => names.includes(name))
      const filling = start ? { sessionId: startSession } : { values: Object.fromEntries(values) }
      return runRemoteJob(link.connection, { ...filling, job }, watch)
    }
  }

  #linkTo(address: string): Link {
    const known = this.#links.get(address)
    if (known) return known

    const link = new Link(this.db, address, () => this.#report())
    this.#links.set(address, link)
    this.#report()
    return link
  }

  #report(): void {
    this.#watcher?.(Array.from(this.#links.values(), ({ state }) => state))
  }
}
