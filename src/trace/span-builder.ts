import { heldCalls, type State } from '../agent/state'
import { debugSlice } from '../debugger/state'
import type { LogEvent } from '../log/events'
import { countBefore } from '../log/log'
import { isEmpty, type UserMessage } from '../log/message'
import { planOf, planSlice } from '../plugins/plan/state'
import { roundsSlice } from '../plugins/rounds/state'
import { EDIT_MARK, markOf } from './marks'
import {
  type CallSpan,
  descriptionAt,
  type MessageSpan,
  type RequestSpan,
  type Span,
  type SpanFields,
  type StepSpan,
} from './span'

/** Groups a log's events into spans, as the events come. */
export class SpanBuilder {
  /** In the order in which they began. */
  readonly spans: Span[] = []
  readonly steps: StepSpan[] = []
  /** The span that each event belongs to, by its seq. */
  readonly owners = new Map<number, Span>()
  /** The spans that have a note. */
  readonly noted = new Set<Span>()
  /** Milliseconds of running, and columns of the timeline, so far. */
  elapsed = 0
  width = 0

  readonly #byMessage = new Map<number, Span>()
  /** The turn, node, step and request that have not ended, and each such call by its id. */
  readonly #open = new Map<string, Span>()
  /** The messages that the next step will open with. */
  #entering: MessageSpan[] = []
  #lastRequest: RequestSpan | undefined
  #lastTime = 0

  /** The caller folds each event into `head`, after `tick` and before `add`. */
  constructor(private readonly head: State) {}

  add(event: LogEvent, isEdit: boolean): void {
    const turn = this.#open.get('turn')
    if (turn?.kind === 'turn' && event.type !== 'turn/start') turn.plan = planOf(this.head)

    this.#follow(event)

    // A reply that the user wrote is a request span, and needs no mark beside it.
    const isOwnSpan = this.spans.at(-1)?.start === event
    const mark = markOf(event) ?? (isEdit && !isOwnSpan ? EDIT_MARK : undefined)
    if (mark)
      this.#finish(
        this.#begin({ kind: 'mark', start: event, mark, ...this.#fields(event) }, 1),
        event,
      )
  }

  /** Counts the time since the event before, unless the run was idle or held meanwhile. */
  tick({ type, data, time }: LogEvent): void {
    if (type === 'note/set') return

    const { head } = this
    const isHeld = !head.turn || debugSlice.of(head).pausedAt || heldCalls(head).length > 0
    // In a fork, in a replay or after a crash, these events can come long after the one before.
    const isLate =
      type === 'debug/pause' ||
      type === 'replay/diverge' ||
      type === 'import/calls' ||
      (type === 'agent/cancel' && data.cause === 'interrupted')

    if (!isHeld && !isLate) this.elapsed += Math.max(0, time - this.#lastTime)
    this.#lastTime = time
  }

  #follow(event: LogEvent): void {
    switch (event.type) {
      case 'turn/start': {
        const { current, inRound } = roundsSlice.of(this.head)
        const round = inRound ? current?.round : undefined
        this.#enter({ kind: 'turn', start: event, round, ...this.#fields(event) })
        break
      }
      case 'plan/intro':
        this.#enter({ kind: 'node', start: event, ...this.#fields(event) })
        break
      case 'step/start':
        this.#beginStep(event)
        break
      case 'request/start':
        this.#beginRequest(event, event.data.purpose)
        break
      case 'tool/call':
        this.#beginCall(event)
        break
      case 'inbox/claim':
        this.#beginMessages(event, event.data.admitted)
        break
      case 'step/owe':
        this.#beginMessages(event, event.data.messages)
        break
      default:
        this.#continue(event)
    }
  }

  #continue(event: LogEvent): void {
    switch (event.type) {
      case 'step/edit':
        this.#entering[event.data.index]?.events.push(event)
        break
      case 'user/message': {
        // A turn that is closed early drops the messages that plugins had queued for its next step.
        const { closing } = this.head.turn ?? {}
        const span = this.#entering.find(({ start }) => !closing || start.type === 'inbox/claim')
        this.#entering = this.#entering.filter((other) => other !== span)
        this.#attach(span, event)
        this.#placeOnSurface(span)
        break
      }
      case 'assistant/message':
      case 'request/reply':
      case 'request/error':
        this.#endRequest(event)
        break
      case 'tool/result':
        this.#placeOnSurface(this.#leave(`call ${event.data.callId}`, event))
        break
      case 'surface/replace':
        if (event.input) this.#editMessages(event)
        break
      case 'note/set':
        this.#setNote(event)
        break
      case 'step/end':
        this.#leave('request', event)
        this.#leave('step', event)
        break
      case 'plan/revise':
        this.#redescribe(event)
        break
      case 'plan/leave':
        this.#leave('node', event)
        break
      case 'turn/end':
        this.#leave('turn', event)
        this.#entering = []
        break
      default:
        if ('callId' in event.data) this.#attach(this.#open.get(`call ${event.data.callId}`), event)
    }
  }

  #beginStep(start: LogEvent): void {
    const step = this.steps.length + 1
    const span: StepSpan = { kind: 'step', start, ...this.#fields(start), step }

    this.steps.push(span)
    this.#enter(span)
  }

  #beginRequest(start: LogEvent, purpose: string): void {
    const { turn, header } = this.head
    const config = (turn?.sideRequest ?? header)?.config ?? this.head.config.model
    const span: RequestSpan = {
      kind: 'request',
      start,
      purpose,
      config,
      calls: [],
      ...this.#fields(start),
    }

    this.#open.set('request', this.#begin(span, 1))
    if (purpose !== 'main') return

    const step = this.#open.get('step')
    if (step?.kind === 'step') step.request = span
    this.#lastRequest = span
  }

  #endRequest(event: LogEvent<'assistant/message' | 'request/reply' | 'request/error'>): void {
    // The user has answered in the model's place, so nothing was sent.
    if (event.input)
      this.#beginRequest(event, event.type === 'request/reply' ? event.data.purpose : 'main')

    const span = this.#leave('request', event)
    if (event.type === 'assistant/message' && !isEmpty(event.data.message.content))
      this.#placeOnSurface(span)
  }

  #beginCall(start: LogEvent<'tool/call'>): void {
    const span: CallSpan = {
      kind: 'call',
      start,
      request: this.#lastRequest,
      ...this.#fields(start),
    }
    this.#lastRequest?.calls.push(span)
    this.#open.set(`call ${start.data.callId}`, this.#begin(span, 1))
  }

  #beginMessages(start: LogEvent, messages: readonly UserMessage[]): void {
    for (const message of messages) {
      const index = this.#entering.length
      const span: MessageSpan = { kind: 'message', start, message, index, ...this.#fields(start) }
      this.#entering.push(span)
      this.#finish(this.#begin(span, 0), start)
    }
  }

  #editMessages(event: LogEvent<'surface/replace'>): void {
    for (const [id, span] of this.#byMessage) {
      if (id >= event.data.first && id <= event.data.last) span.events.push(event)
    }
  }

  #redescribe(event: LogEvent<'plan/revise'>): void {
    const span = this.#open.get('node')
    const description = planSlice.of(this.head).current?.description
    if (span?.kind === 'node' && description !== descriptionAt(span, Infinity))
      span.events.push(event)
  }

  #setNote(event: LogEvent<'note/set'>): void {
    const { on, index, text } = event.data
    const span = this.spans[countBefore(this.spans, on) + index]
    if (span?.seq !== on) return

    this.#attach(span, event)
    span.note = text ? event : undefined
    if (text) this.noted.add(span)
    else this.noted.delete(span)
  }

  #placeOnSurface(span: Span | undefined): void {
    if (!span) return
    span.messageId = this.head.surface.nextId - 1
    this.#byMessage.set(span.messageId, span)
  }

  #fields(start: LogEvent): SpanFields {
    return {
      key: this.spans.length,
      seq: start.seq,
      events: [],
      end: undefined,
      began: this.elapsed,
      ended: undefined,
      left: this.width,
      right: undefined,
      step: this.head.turn?.step && this.steps.length,
      node: this.head.turn?.scope.label,
    }
  }

  #begin(span: Span, width: 0 | 1): Span {
    this.spans.push(span)
    this.#attach(span, span.start)
    this.width += width
    if (width > 0) span.right = this.width
    return span
  }

  #enter(span: Span): void {
    this.#open.set(span.kind, this.#begin(span, 0))
  }

  #leave(name: string, event: LogEvent): Span | undefined {
    const span = this.#open.get(name)
    this.#open.delete(name)
    if (span) this.#finish(span, event)
    return span
  }

  #finish(span: Span, event: LogEvent): void {
    this.#attach(span, event)
    span.end = event
    span.ended = this.elapsed
    span.right ??= this.width
  }

  #attach(span: Span | undefined, event: LogEvent): void {
    if (!span || span.events.at(-1) === event) return
    span.events.push(event)
    this.owners.set(event.seq, span)
  }
}
