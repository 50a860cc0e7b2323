import type { CommandJob, JobEnding, JobWatch } from '../../attach/command-job'
import { assertFillable, whyAnOption } from '../../attach/fillable'
import type { ModelCall } from '../../attach/model-call'
import { AttachedRun, type RunOptions } from '../../attach/run'
import type { AttachedSession } from '../../attach/session'
import type { Environment } from '../../sandbox/environment'
import { type Ending, fillCommand, namesIn } from './command'
import { CommandRun } from './command-run'
import { ModelProxy, type ProxyOptions } from './proxy'
import type { Reset } from './reset'
import { runJob } from './run-job'
import type { Family } from './upstreams'

type Values = Readonly<Record<string, string>>

type RunStatus = { readonly kind: 'running' } | ({ readonly kind: 'ended' } & Ending)

export interface RunEntry {
  readonly run: AttachedRun
  /** What filled the command's `{{name}}` arguments. */
  readonly values: Values
  status: RunStatus
}

export interface StartOptions
  extends Pick<RunOptions, 'pause' | 'breakpoints' | 'rerun' | 'overlay'> {
  /** For the command's `{{name}}` arguments. A name that is left out keeps its last value. */
  readonly values?: Values
}

interface AttachmentOptions extends Omit<ProxyOptions, 'take'> {
  readonly command: readonly string[] | undefined
  readonly values?: Values
  /** For the first run, whoever starts it. */
  readonly pause?: boolean
  /** Runs before every start of the command but the first. */
  readonly reset?: Reset
  readonly environment: Environment
  onSession?(session: AttachedSession): void
}

/** The user's command under the proxy, and each run of it. One runs at a time. */
export class Attachment {
  /** As typed after `--`. With none, the user starts their agent, and a run records what comes. */
  readonly command: readonly string[] | undefined
  /** The names of the command's `{{name}}` arguments. It is not started until each has a value. */
  readonly names: readonly string[]
  readonly #runs: RunEntry[] = []
  readonly #listeners = new Set<() => void>()
  #values: Values
  #current: { readonly run: AttachedRun; readonly started: CommandRun } | undefined
  #waitingStarts = 0
  /** Ends the resets that those starts wait for. */
  #resetting = new AbortController()

  private constructor(
    private readonly options: AttachmentOptions,
    private readonly proxy: ModelProxy,
  ) {
    this.command = options.command
    this.names = namesIn(options.command ?? [])
    this.#values = options.values ?? {}
  }

  static async open(options: AttachmentOptions): Promise<Attachment> {
    const proxy = await ModelProxy.open({ ...options, take: (call) => attachment.#take(call) })
    const attachment: Attachment = new Attachment(options, proxy)
    return attachment
  }

  /** The environment variables that point an agent at the proxy. */
  get variables(): Values {
    return this.proxy.variables
  }

  /** Where requests go on to, with no credentials and no query. */
  get upstreams(): Readonly<Record<Family, string>> {
    const { upstreams } = this.options
    return { openai: upstreams.shown('openai'), anthropic: upstreams.shown('anthropic') }
  }

  /** As typed after `--reset`. */
  get reset(): string | undefined {
    return this.options.reset?.line
  }

  /** Oldest first. */
  get runs(): readonly RunEntry[] {
    return this.#runs
  }

  /** No run is going on, and none is about to. */
  get isIdle(): boolean {
    return !this.#current && this.#waitingStarts === 0
  }

  /** Calls `listener` when a run starts or ends, and when one gains a session. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Stops the run that is going on, and starts another. One that cannot start stops nothing. */
  async start({ values: given, ...options }: StartOptions = {}): Promise<RunEntry> {
    const values = { ...this.#values, ...given }
    const command = this.command && fillCommand(this.command, values)
    const refusal = this.#whyRefused(values)
    if (refusal) throw new Error(refusal)

    const pause = options.pause || (this.#runs.length === 0 && this.options.pause)
    const run = this.#newRun({ ...options, pause }, command)
    const reset = options.rerun || this.#runs.length > 0 ? this.options.reset : undefined
    const { signal } = this.#resetting

    const begin = async (): Promise<RunEntry> => {
      while (this.#current) await this.#current.started.stop()
      this.#waitingStarts--
      return this.#begin(run, command, values)
    }

    this.#waitingStarts++
    if (!reset) return begin()

    await this.#current?.started.stop()
    return reset.before(begin, signal).catch((error: unknown) => {
      this.#waitingStarts--
      this.#notify()
      throw error
    })
  }

  /** Runs the command for an experiment. That stops no other run, and is not among `runs`. */
  async runAside(
    job: CommandJob,
    watch: JobWatch,
    given: Values,
    recorded?: RunEntry & { readonly session: AttachedSession },
  ): Promise<JobEnding> {
    const { upstreams, environment, reset } = this.options
    if (!this.command) throw new Error('This stepwell attach has no command to start.')

    const values = { ...recorded?.values, ...given }
    const command = fillCommand(this.command, values)
    const recording = recorded && {
      sessions: recorded.run.sessions,
      sessionId: recorded.session.info.id,
    }

    // One such case is no reason to stop the others.
    const failure = this.#whyRefused(values)
    return failure
      ? { failure, ms: 0 }
      : runJob(job, watch, { command, upstreams, environment, recording, reset })
  }

  /** Throws for a name that the command lacks. Only a value that was typed at the terminal may be an option. */
  #whyRefused(values: Values): string | undefined {
    const { command = [], values: typed = {} } = this.options
    const checked = Object.entries(values).map(([name, value]) => [
      name,
      value === typed[name] ? value.replace(/^-/, ' ') : value,
    ])

    assertFillable(command, values)
    return whyAnOption(command, Object.fromEntries(checked))
  }

  /** Ends the command and its children, and resolves once its run has ended. */
  async stop(): Promise<void> {
    this.#cancelResets()
    await this.#current?.started.stop()
  }

  /** Passes a signal on to the command. */
  forward(signal: NodeJS.Signals): void {
    this.#cancelResets()
    this.#current?.started.forward(signal)
  }

  async close(): Promise<void> {
    do await this.stop()
    while (this.#current)
    this.proxy.close()
  }

  #cancelResets(): void {
    this.#resetting.abort(new Error('The --reset command was stopped.'))
    this.#resetting = new AbortController()
  }

  #newRun(options: StartOptions, command: string[] | undefined): AttachedRun {
    const onSession = (session: AttachedSession): void => {
      this.options.onSession?.(session)
      this.#notify()
    }
    const { environment, warn } = this.options
    return new AttachedRun({ ...options, environment, command, onSession, onProblem: warn })
  }

  #begin(run: AttachedRun, command: string[] | undefined, values: Values): RunEntry {
    const entry: RunEntry = { run, values, status: { kind: 'running' } }
    const started = new CommandRun(run, this.proxy, command)

    this.#values = values
    this.#current = { run, started }
    this.#runs.push(entry)
    this.#notify()

    void started.ended.then((ending) => {
      entry.status = { kind: 'ended', ...ending }
      this.#current = undefined
      this.#notify()
    })
    return entry
  }

  #take(call: ModelCall): void {
    // An agent that we did not start goes on after Stop, and so may what a command has left behind.
    if (this.#current) this.#current.run.take(call)
    else if (this.command) call.release()
    else this.#begin(this.#newRun({}, undefined), undefined, {}).run.take(call)
  }

  #notify(): void {
    for (const listener of this.#listeners) listener()
  }
}
