import { type Charge, chargeOf } from '../agent/charge'
import type { State } from '../agent/state'
import { History, type PastStop } from '../debugger/history'
import type { LogEvent } from '../log/events'
import { countBefore, Log } from '../log/log'
import { Checkpoints } from './checkpoints'
import { ContextLedger } from './context-ledger'
import type { Span, StepSpan } from './span'
import { SpanBuilder } from './span-builder'
import { type UserAction, userActionOf } from './user-actions'

export interface Line {
  readonly seq: number
  readonly event?: LogEvent
}

/** The one reading of a log, from which panels, exports, grading and reports take their facts. */
export class Trace {
  readonly past: Checkpoints
  readonly stops: PastStop[] = []
  /** Each event, and with no event the start of each stretch of chunks. */
  readonly lines: Line[] = []
  readonly charges: Charge[] = []
  readonly ledger = new ContextLedger()
  /** The events by which the user did something, in their order. */
  readonly userActions = new Map<LogEvent, UserAction>()

  readonly #history = new History((stop) => this.stops.push(stop))
  readonly #builder = new SpanBuilder(this.head)
  /** The seq after the last event that has been read. */
  #readTo = 0

  constructor(readonly log = new Log()) {
    this.past = new Checkpoints(log)
    this.update()
  }

  /** The state at the end of the log. */
  get head(): State {
    return this.#history.state
  }

  /** In the order in which they began. */
  get spans(): readonly Span[] {
    return this.#builder.spans
  }

  /** Step 1 comes first. */
  get steps(): readonly StepSpan[] {
    return this.#builder.steps
  }

  /** The spans that have a note. */
  get noted(): ReadonlySet<Span> {
    return this.#builder.noted
  }

  /** Milliseconds of running so far, with pauses left out. */
  get elapsed(): number {
    return this.#builder.elapsed
  }

  get edits(): LogEvent[] {
    return [...this.userActions.keys()].filter((event) => this.isEdit(event))
  }

  isEdit(event: LogEvent): boolean {
    return this.userActions.get(event) === 'edit'
  }

  /** Reads what the log has gained since the last update. */
  update(): void {
    for (const event of this.log.eventsIn(this.#readTo, Infinity)) this.#read(event)
    this.#noteChunksBefore(this.log.length)
  }

  /** The user has changed a span before the cursor `at`, or has written it. */
  isEdited({ events }: Span, at = Infinity): boolean {
    return events.some((event) => event.seq < at && this.isEdit(event))
  }

  /** The span that an event or chunk belongs to. */
  ownerOf(seq: number): Span | undefined {
    const isChunk = this.log.eventsIn(seq, seq + 1).length === 0
    return isChunk ? this.lastBefore(seq, 'request') : this.#builder.owners.get(seq)
  }

  /** The number of the last step before `seq`, unless a turn has begun since. */
  stepBefore(seq: number): number | undefined {
    return this.lastBefore(seq, 'step', 'turn')?.step
  }

  /** The latest span of one of these kinds that began before `seq`. */
  lastBefore<K extends Span['kind']>(
    seq: number,
    ...kinds: K[]
  ): Extract<Span, { kind: K }> | undefined {
    const isWanted = (span: Span | undefined): span is Extract<Span, { kind: K }> =>
      kinds.some((kind) => kind === span?.kind)

    for (let index = countBefore(this.spans, seq) - 1; index >= 0; index--) {
      const span = this.spans[index]
      if (isWanted(span)) return span
    }
    return undefined
  }

  #read(event: LogEvent): void {
    this.#noteChunksBefore(event.seq)
    this.lines.push({ seq: event.seq, event })
    this.#readTo = event.seq + 1

    this.#builder.tick(event)
    this.#history.add(event)
    this.past.offer(this.head, this.#readTo)

    const charge = chargeOf(event, this.head)
    const action = userActionOf(event, this.head)
    if (charge) this.charges.push(charge)
    if (action) this.userActions.set(event, action)

    this.#builder.add(event, action === 'edit')
    this.ledger.add(event, this.head, this.steps.at(-1)?.request)
  }

  #noteChunksBefore(seq: number): void {
    if (seq > this.#readTo && this.lines.at(-1)?.event) this.lines.push({ seq: this.#readTo })
  }
}
