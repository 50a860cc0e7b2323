import { once } from 'node:events'
import type { AttachedRun } from '../../attach/run'
import { unlessAborted } from '../../lib/abort'
import { type CommandOptions, type Ending, RunningCommand } from './command'
import { ModelProxy, type ProxyOptions } from './proxy'

const STOPPED = 'It was stopped.'

export const NO_REQUEST =
  'No request to a model came through the proxy. Does your agent set its own base URL, and not read OPENAI_BASE_URL or ANTHROPIC_BASE_URL?'

/** One start of a command, and the run that records it. With no command, it lasts until it is stopped. */
export class CommandRun {
  /** Resolves once the command has exited and the run has logged its last event. */
  readonly ended: Promise<Ending>
  readonly #command: RunningCommand | undefined
  readonly #stopping = new AbortController()
  #stopped: Promise<void> | undefined

  /** `proxy` must hand its calls to `run`. */
  constructor(
    run: AttachedRun,
    proxy: ModelProxy,
    command: readonly string[] | undefined,
    options: Omit<CommandOptions, 'variables'> = {},
  ) {
    this.#command =
      command && new RunningCommand(command, { ...options, variables: proxy.variables })
    this.ended = this.#finish(run, proxy)
  }

  /** The end of what a captured command wrote. */
  get output(): RunningCommand['output'] {
    return this.#command?.output ?? { stdout: '', stderr: '' }
  }

  forward(signal: NodeJS.Signals): void {
    this.#command?.forward(signal)
  }

  /** Ends the command and its children. A turn that is open then ends for that `reason`. */
  stop(reason = STOPPED): Promise<Ending> {
    this.#stopped ??= this.#command?.stop() ?? Promise.resolve()
    this.#stopping.abort(reason)
    return this.ended
  }

  async #finish(run: AttachedRun, proxy: ModelProxy): Promise<Ending> {
    const { signal } = this.#stopping
    const ending = await (this.#command?.ended ?? once(signal, 'abort').then(() => ({ code: 0 })))

    // Its children may outlast it.
    await this.#stopped
    await proxy.caughtUp()
    await run.end(signal.aborted ? String(signal.reason) : undefined)
    return ending
  }
}

interface CapturedOptions extends Pick<ProxyOptions, 'upstreams' | 'warn'> {
  /** Stops the command. If its reason is a text, the log has it. */
  readonly signal: AbortSignal
}

/** Runs a command to its end under a proxy of its own, so that many can run side by side. */
export async function runCaptured(
  run: AttachedRun,
  command: readonly string[],
  { signal, ...options }: CapturedOptions,
): Promise<Ending & RunningCommand['output']> {
  const proxy = await ModelProxy.open({ ...options, take: (call) => run.take(call) })

  try {
    signal.throwIfAborted()
    const started = new CommandRun(run, proxy, command, { isCaptured: true })
    const ending = await unlessAborted(started.ended, signal).catch((reason) =>
      started.stop(typeof reason === 'string' ? reason : undefined),
    )

    return { ...ending, ...started.output }
  } finally {
    proxy.close()
  }
}
