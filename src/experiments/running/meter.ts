import type { LogEvent } from '../../log/events'
import { totalTokens } from '../../log/request'
import { sumOf, wholeCost } from '../../trace/spend'
import type { Trace } from '../../trace/trace'
import type { Budget, Pace } from './pace'

/** Tells an experiment's budget and pace of one log's requests, from where the log stands at `from`. */
export class Meter {
  #counted: number

  constructor(
    readonly trace: Trace,
    from: number,
    private readonly shared: { readonly budget: Budget; readonly pace: Pace },
  ) {
    this.#counted = from
  }

  /** Counts the events that are new, and gives them. */
  read(): LogEvent[] {
    const { trace } = this
    const { budget, pace } = this.shared
    trace.update()

    const spent = sumOf(trace, this.#counted)
    const events = trace.log.eventsIn(this.#counted, Infinity)
    this.#counted = trace.log.length
    budget.spend(totalTokens(spent), wholeCost(spent))

    for (const { type, data } of events) {
      const error = type === 'request/error' ? data.error : undefined
      if (error?.kind === 'rate-limit') pace.refused(Date.now(), error.retryAfterMs)
      if (type === 'assistant/message') pace.passed()
    }
    return events
  }
}
