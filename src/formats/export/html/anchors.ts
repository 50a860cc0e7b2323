import type { Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'

/** The ids in the page of one session and of its spans. */
export class Anchors {
  readonly session: string

  constructor(
    private readonly trace: Trace,
    place: number,
  ) {
    this.session = `s${place}`
  }

  of(span: Span | undefined): string {
    return span ? `${this.session}-${span.key}` : this.session
  }

  /** Of the span that an event belongs to, or else of its step. */
  at(seq: number): string {
    return this.of(this.trace.ownerOf(seq) ?? this.trace.lastBefore(seq + 1, 'step', 'turn'))
  }
}
