import * as z from 'zod'
import { ProviderError } from '../agent/provider'
import { sleep, unlessAborted } from '../lib/abort'
import { messageOf } from '../lib/errors'
import type { Answer, Report } from './job'
import { CodeError, type Program } from './program'

const MAX_TIMER_MS = 60_000
const MAX_ASKS = 1000

/** What one program has asked the host, and the answers in the order in which they came. */
export class Questions {
  readonly answers: Answer[] = []
  readonly signal: AbortSignal
  readonly #closing = new AbortController()
  readonly #open = new Map<number, Promise<Answer>>()
  readonly #failures = new Map<number | undefined, unknown>()

  constructor(
    private readonly program: Program,
    private readonly now: () => number,
  ) {
    this.signal = AbortSignal.any([
      this.#closing.signal,
      ...(program.signal ? [program.signal] : []),
    ])
  }

  /** Each run repeats the questions of the run before, so only the last questions are new. */
  begin(asks: Report['asks']): void {
    if (asks.length > MAX_ASKS) throw new CodeError(`It waited more than ${MAX_ASKS} times.`)

    for (const [ask, { name, value }] of [...asks.entries()].slice(
      this.answers.length + this.#open.size,
    )) {
      const answering = this.#answer(name, value).then(
        (answer) => ({ ask, now: this.now(), value: answer }),
        (error: unknown) => {
          const kind = error instanceof ProviderError ? error.failure.kind : undefined
          this.#failures.set(ask, error)
          return { ask, now: this.now(), error: { message: messageOf(error), kind } }
        },
      )
      this.#open.set(ask, answering)
    }
  }

  async nextAnswer(): Promise<void> {
    if (this.#open.size === 0)
      throw new CodeError('It waits for a promise that nothing can settle.')

    const answer = await unlessAborted(Promise.race(this.#open.values()), this.signal)
    this.#open.delete(answer.ask)
    this.answers.push(answer)
  }

  failure(ask: number | undefined): unknown {
    return this.#failures.get(ask)
  }

  close(): void {
    this.#closing.abort()
  }

  async #answer(name: string, value: unknown): Promise<unknown> {
    if (name !== 'sleep') return this.program.answer?.(name, value)

    const ms = z.coerce.number().catch(0).parse(value)
    await sleep(Math.min(ms, MAX_TIMER_MS), this.signal)
    if (ms > MAX_TIMER_MS)
      throw new CodeError(`A timer is over the limit of ${MAX_TIMER_MS / 1000} s.`)
    return undefined
  }
}
