import type { Job } from './job'

export interface Program extends Pick<Job, 'main'> {
  readonly module?: string
  /** Both ways, only JSON passes. */
  readonly input?: unknown
  /** How long the program may run. Time spent waiting for the host does not count. */
  readonly limitMs?: number
  readonly signal?: AbortSignal
  /** The clock, and the seed of `Math.random`. The real time and chance by default. */
  readonly now?: () => number
  readonly seed?: number
  /** Answers what `main` asks. A failure that the program passes on is thrown as it was. */
  readonly answer?: (name: string, value: unknown) => Promise<unknown>
}

/** User code threw, or passed a limit. */
export class CodeError extends Error {
  constructor(
    message: string,
    readonly line?: number,
    readonly console: string[] = [],
  ) {
    super(line ? `${message} (line ${line})` : message)
  }
}
