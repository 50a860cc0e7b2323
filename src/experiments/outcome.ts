import { usageOf } from '../agent/charge'
import type { LogEvent } from '../log/events'
import { callsOf, type ToolCall, textOf } from '../log/message'
import { costOf, type Model, totalTokens } from '../log/request'
import { describeEvent } from '../trace/describe'

/** What a run did, as its assertions see it. */
export interface RunOutcome {
  output: string
  calls: ToolCall[]
  steps: number
  tokens: number
  /** Not a number if any part is unknown. */
  cost: number
  /** Why the run says nothing about the agent. */
  broken: string | undefined
  /** Why the turn did not complete. */
  unfinished: string | undefined
  /** A tool's server failed, which may be why the run did. */
  outage: string | undefined
}

/** Folds a run's events as they come. Those before `from` are its start, and count for nothing. */
export class Tracker {
  readonly outcome: RunOutcome = {
    output: '',
    calls: [],
    steps: 0,
    tokens: 0,
    cost: 0,
    broken: undefined,
    unfinished: undefined,
    outage: undefined,
  }
  hasReplied = false
  hasEnded = false
  #header: Model | undefined
  #side: Model | undefined

  constructor(private readonly from: number) {}

  add(event: LogEvent): void {
    const { type, data } = event
    if (type === 'request/header') this.#header = data.config
    if (type === 'request/open') this.#side = data.config
    if (event.seq >= this.from) this.#count(event)
    if (type === 'request/reply' || type === 'request/withdraw') this.#side = undefined
  }

  #count(event: LogEvent): void {
    const { outcome } = this
    const { type, data } = event
    const usage = usageOf(event)

    if (usage) outcome.tokens += totalTokens(usage)
    if (usage) outcome.cost += costOf(usage, (this.#side ?? this.#header)?.price) ?? Number.NaN
    if (type === 'tool/output' && data.outage) outcome.outage ??= textOf(data.content).slice(0, 300)

    if (type === 'assistant/message') {
      outcome.output = textOf(data.message.content)
      outcome.calls.push(...callsOf(data.message.content))
      outcome.steps++
      if (!usage && !event.input) outcome.cost = Number.NaN
      if (data.finish === 'length')
        outcome.unfinished = "The reply was cut off by the model's output limit."
      this.hasReplied ||= !event.input
    }

    if (type === 'turn/end') {
      const { kind } = data.reason
      this.hasEnded = true
      if (kind === 'error' || kind === 'interrupted') outcome.broken = describeEvent(event)
      else if (kind !== 'completed') outcome.unfinished = describeEvent(event)
    }
  }
}

export function outcomeOf(events: readonly LogEvent[], from: number): RunOutcome {
  const tracker = new Tracker(from)
  for (const event of events) tracker.add(event)
  return tracker.outcome
}
