import type { Given, Guest, Report } from './job'

type Main = (input: unknown, guest: Guest) => unknown

interface Controls {
  start(main: Main, exports: Guest['exports'] | Promise<Guest['exports']>): void
  fail(thrown: unknown): void
  /** Gives the program its next answer. False when there is none left. */
  answer(): boolean
  report(): string
}

/**
 * Sets up a context. Its source text is what runs, inside QuickJS, so it can use nothing from
 * outside its own body.
 */
export function prelude(json: string, mark: string): Controls {
  const [MAX_LINES, MAX_LINE_CHARS] = [200, 2000]
  const { parse, stringify: stringifyMarked } = JSON
  const given: Given = parse(json, json.includes(mark) ? reviveInteger : undefined)
  const report: Report = { asks: [], console: [] }
  const waiting: PromiseWithResolvers<unknown>[] = []
  const failedAsks = new Map<unknown, number>()
  const cleared = new Set<number>()
  let { now, seed } = given
  let answered = 0

  function reviveInteger(_: string, value: unknown): unknown {
    const isMarked = typeof value === 'string' && value.startsWith(mark)
    return isMarked ? BigInt(value.slice(mark.length)) : value
  }

  /** Writes a BigInt as a number, where the engine's own function would throw. */
  function stringify(...args: Parameters<typeof stringifyMarked>): string {
    const text = stringifyMarked(...args)
    return text?.includes(mark) ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1') : text
  }

  function ask(name: string, value: unknown = null): Promise<unknown> {
    const question = Promise.withResolvers()
    report.asks.push({ name, value: parse(stringifyMarked(value)) })
    waiting.push(question)
    return question.promise
  }

  function show(value: unknown): string {
    if (typeof value !== 'object' || value instanceof Error) return String(value)
    try {
      return stringify(value)
    } catch {
      return '[not JSON]'
    }
  }

  function log(...values: unknown[]): void {
    const { length } = report.console
    if (length < MAX_LINES) report.console.push(values.map(show).join(' ').slice(0, MAX_LINE_CHARS))
    if (length === MAX_LINES) report.console.push('[later lines left out]')
  }

  function fail(thrown: unknown): void {
    const line = thrown instanceof Error && /user\.js:(\d+)/.exec(thrown.stack ?? '')?.[1]
    // With no memory left to make an error from, QuickJS throws null.
    const message = thrown === null ? 'InternalError: out of memory' : show(thrown)
    report.end ??= {
      thrown: { message, line: Number(line) || undefined, ask: failedAsks.get(thrown) },
    }
  }

  Object.assign(JSON, { stringify })
  Object.assign(BigInt.prototype, {
    toJSON(this: bigint): string {
      return `${mark}${this}`
    },
  })

  Date.now = () => now
  Math.random = () => {
    seed = (seed + 0x9e3779b9) | 0
    const once = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad)
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97)
    return ((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32
  }

  Object.assign(globalThis, {
    console: { log, info: log, warn: log, error: log, debug: log },
    Date: new Proxy(Date, {
      apply: (Real) => new Real(now).toString(),
      construct: (Real, args, Made) =>
        Reflect.construct(Real, args.length > 0 ? args : [now], Made),
    }),
    StepAbortError: class extends Error {
      override name = 'StepAbortError'
    },
    clearTimeout: (timer: number) => void cleared.add(timer),
    setTimeout(callback: (...args: unknown[]) => void, ms = 0, ...args: unknown[]): number {
      const timer = waiting.length + 1
      ask('sleep', ms)
        .then(() => cleared.has(timer) || callback(...args))
        .catch(fail)
      return timer
    },
  })

  return {
    fail,
    report: () => stringify(report),

    start(main, loading) {
      Promise.resolve(loading)
        .then((exports) => main(given.input, { exports, ask }))
        .then((value) => {
          report.end ??= { value: parse(stringifyMarked(value) ?? 'null') }
        })
        .catch(fail)
    },

    answer() {
      const answer = given.answers[answered++]
      if (!answer) return false

      const error = answer.error && Object.assign(new Error(), answer.error)
      now = answer.now
      if (error) failedAsks.set(error, answer.ask)
      if (error) waiting[answer.ask]?.reject(error)
      else waiting[answer.ask]?.resolve(answer.value)
      return true
    },
  }
}
