import pLimit from 'p-limit'
import { DEFAULT_TIMEOUT_MS } from '../../experiments/command/command'
import { unlessAborted } from '../../lib/abort'
import { RunningCommand } from './command'
import { endOf, keysOfCommand } from './standard-error'

const SHELL = process.platform === 'win32' ? ['cmd.exe', '/d', '/c'] : ['/bin/sh', '-c']

/**
 * The line that the user typed after `--reset`, which undoes what a run of their command has done.
 * A shell reads it, so nothing from a page or a file may ever be a part of it.
 */
export class Reset {
  readonly #oneAtATime = pLimit(1)

  constructor(readonly line: string) {}

  /** Resets, and then does `work`, while no other work is going on. Throws if the reset fails. */
  before<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#oneAtATime(async () => {
      await this.#run(signal)
      return work()
    })
  }

  async #run(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()

    const started = new RunningCommand([...SHELL, this.line], { variables: {}, isCaptured: true })
    const limited = AbortSignal.any([signal, AbortSignal.timeout(DEFAULT_TIMEOUT_MS)])
    const ending = await unlessAborted(started.ended, limited).catch(() => started.stop())

    signal.throwIfAborted()
    if (ending?.code === 0) return

    const problem = ending
      ? `The --reset command failed with exit code ${ending.code}`
      : `The --reset command took more than ${DEFAULT_TIMEOUT_MS / 60_000} minutes`
    const details = ending?.error ? [ending.error] : endOf(started.output.stderr, keysOfCommand())

    throw new Error([`${problem}, so your agent was not started.`, ...details].join('\n'))
  }
}
