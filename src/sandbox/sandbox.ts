import pLimit from 'p-limit'
import { unlessAborted } from '../agent/abort'
import type { Job, Outcome } from './engine'

const TIME_LIMIT_MS = 2000

/** An engine in a Worker of its own. */
export interface EngineWorker {
  run(job: Job): Promise<Outcome>
  terminate(): void
}

/** Runs users' JavaScript, one job at a time, and kills a job that takes too long. */
export class Sandbox {
  #worker: EngineWorker | undefined
  readonly #inOrder = pLimit(1)

  /** `start` resolves once the engine has loaded, so that loading is not timed. */
  constructor(private readonly start: () => Promise<EngineWorker>) {}

  /** Calls the function that `code` spells with `input`. Both ways, only JSON passes. */
  call(code: string, input: unknown = null): Promise<unknown> {
    return this.#inOrder(() => this.#run({ code, input: JSON.stringify(input) }))
  }

  async #run(job: Job): Promise<unknown> {
    this.#worker ??= await this.start()

    const outcome = await unlessAborted(
      this.#worker.run(job),
      AbortSignal.timeout(TIME_LIMIT_MS),
    ).catch((): Outcome => ({ error: `It ran for more than ${TIME_LIMIT_MS / 1000} s.` }))
    if ('json' in outcome) return JSON.parse(outcome.json)

    // After a failure the engine may be stuck or out of memory.
    this.#worker.terminate()
    this.#worker = undefined
    throw new Error(outcome.error)
  }
}
