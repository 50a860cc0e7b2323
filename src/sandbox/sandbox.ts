import pLimit from 'p-limit'
import { unlessAborted } from '../lib/abort'
import { IntegerMarks } from '../lib/integer-marks'
import { parseJson } from '../lib/json'
import { type Given, type Job, type Report, reportSchema } from './job'
import { CodeError, type Program } from './program'
import { Questions } from './questions'

const DEFAULT_LIMIT_MS = 2000
/** A whole batch of parallel calls can run at once, so a stuck one holds up no other. */
const MAX_WORKERS = 10

/** An engine in a Worker of its own. */
export interface EngineWorker {
  run(job: Job): Promise<string>
  terminate(): void
}

interface Finished {
  readonly value: unknown
  readonly console: string[]
}

/** Runs users' JavaScript, and kills what takes too long. */
export class Sandbox {
  readonly #idle: EngineWorker[] = []
  readonly #inTurn = pLimit(MAX_WORKERS)

  /** `start` resolves once the engine has loaded, so that loading is not timed. */
  constructor(private readonly start: () => Promise<EngineWorker>) {}

  async run(program: Program): Promise<Finished> {
    const { main, module = '', input = null, now = Date.now } = program
    const { seed = Math.floor(Math.random() * 2 ** 31), limitMs = DEFAULT_LIMIT_MS } = program
    const budget = { limitMs, usedMs: 0 }
    const questions = new Questions(program, now)
    const given: Given = { input, seed, now: now(), answers: questions.answers }
    const marks = new IntegerMarks()

    try {
      for (;;) {
        const job = { main, module, given: marks.hide(given), mark: marks.mark }
        const report = await this.#inTurn(() => this.#runJob(job, budget, questions.signal))
        const { end, console } = report
        questions.begin(report.asks)

        if (end && 'value' in end) return { value: end.value, console }
        if (end) {
          const { message, line, ask } = end.thrown
          throw questions.failure(ask) ?? new CodeError(message, line, console)
        }
        await questions.nextAnswer()
      }
    } finally {
      questions.close()
    }
  }

  async #runJob(
    job: Job,
    budget: { readonly limitMs: number; usedMs: number },
    signal: AbortSignal,
  ): Promise<Report> {
    signal.throwIfAborted()
    const worker = this.#idle.pop() ?? (await this.start())
    const began = performance.now()
    const watchdog = AbortSignal.timeout(Math.max(0, Math.ceil(budget.limitMs - budget.usedMs)))

    try {
      const json = await unlessAborted(worker.run(job), AbortSignal.any([signal, watchdog]))
      const report = reportSchema.parse(parseJson(json))
      budget.usedMs += performance.now() - began

      // After a failure the engine may be out of memory, which it never gives back.
      if (report.end && 'thrown' in report.end) worker.terminate()
      else this.#idle.push(worker)
      return report
    } catch {
      worker.terminate()
      signal.throwIfAborted()
      throw new CodeError(
        watchdog.aborted
          ? `It ran for more than ${budget.limitMs / 1000} s.`
          : 'It ran out of memory or stack, and the sandbox was restarted.',
      )
    }
  }
}
