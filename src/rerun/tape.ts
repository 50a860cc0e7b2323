import type { Chunk } from '../log/chunks'
import { unpack } from '../log/chunks'
import type { Draft, LogEvent } from '../log/events'
import type { Log } from '../log/log'

/** Whether a replay must log this event too. Other events say how the run was driven, not what it did. */
export function isCompared({ type, data, input }: LogEvent): boolean {
  if (input || type === 'replay/reuse') return false
  if (type === 'hook/change') return data.hook !== 'tools/execute' && data.hook !== 'llm/stream'
  return type !== 'request/header' || data.reason !== 'resume'
}

export function draftOf({ seq, time, input, end, ...draft }: LogEvent): Draft {
  return draft
}

/** A recorded log, read from the front: the input to feed, and the events to expect. */
export class Tape {
  readonly #inputs: LogEvent[]
  readonly #expected: LogEvent[]
  #fed = 0
  #matched = 0

  constructor(private readonly log: Log) {
    this.#inputs = log.events.filter(({ input }) => input)
    this.#expected = log.events.filter(isCompared)
  }

  get expected(): LogEvent | undefined {
    return this.#expected[this.#matched]
  }

  /** The seq of the event expected next. */
  get position(): number {
    return this.expected?.seq ?? this.log.length
  }

  /** Where the next action began. Input after that landed inside it. */
  get stop(): number {
    return Math.min(this.position, this.action().at(-1)?.end?.from ?? Infinity)
  }

  /** The session began at its recorded time, which hooks read as their clock. */
  timeAt(length: number): number {
    return (length === 0 ? this.log.events[0] : this.expected)?.time ?? 0
  }

  advance(): void {
    this.#matched++
  }

  /** The expected events up to the end of their action. */
  action(): LogEvent[] {
    let last = this.#matched
    while (last < this.#expected.length && !this.#expected[last]?.end) last++
    return this.#expected.slice(this.#matched, last + 1)
  }

  /** The events that hooks logged just before an event of the next action. Hooks that wrap a call or a stream do not run in a replay. */
  notesBefore(isNext: (event: LogEvent) => boolean): Draft[] {
    const events = this.action()
    const before = events.slice(0, Math.max(0, events.findIndex(isNext)))
    const start = before.findLastIndex(({ type }) => type.startsWith('tool/')) + 1

    return before.slice(start).map(draftOf)
  }

  takeInputsBefore(seq: number): LogEvent[] {
    const first = this.#fed
    while ((this.#inputs[this.#fed]?.seq ?? Infinity) < seq) this.#fed++
    return this.#inputs.slice(first, this.#fed)
  }

  /** The chunks of the request that was matched last. */
  chunks(): Chunk[] {
    const from = this.#expected[this.#matched - 1]?.seq ?? 0
    return this.log
      .runs(from, this.position)
      .flatMap(unpack)
      .map(({ data }) => data)
  }
}
