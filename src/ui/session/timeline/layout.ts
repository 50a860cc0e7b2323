import { countBefore } from '../../../log/log'
import { isOver, type Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'

export type Axis = 'order' | 'time'

const COLUMN_PX = { narrowest: 13, widest: 64 }
const MIN_BAR_PX = 4
const MARK_PX = 13
const TICK_PX = 64
const GAP_PX = 2

export const LANES = [
  { kind: 'turn', name: 'Turn' },
  { kind: 'node', name: 'Node' },
  { kind: 'step', name: 'Step' },
  { kind: 'request', name: 'Model' },
  { kind: 'call', name: 'Tools' },
  { kind: 'mark', name: 'Marks' },
] as const

export interface Bar {
  readonly span: Span
  readonly lane: number
  readonly x: number
  readonly width: number
}

/** Places a trace's spans along an axis, in pixels. */
export class Scale {
  readonly width: number
  /** Pixels to a column, or to a millisecond. */
  readonly unit: number

  constructor(
    private readonly trace: Trace,
    private readonly axis: Axis,
    room: number,
    zoom: number,
  ) {
    const { narrowest, widest } = COLUMN_PX
    const columns = Math.max(1, trace.width)
    const fitted = Math.max(room - MARK_PX, columns * narrowest)

    const natural = axis === 'order' ? Math.min(fitted, columns * widest) : fitted
    const length = Math.max(natural * zoom, Math.min(natural, room - MARK_PX))
    this.unit = length / (axis === 'order' ? columns : Math.max(1, trace.elapsed))
    this.width = length + MARK_PX
  }

  start(span: Span): number {
    return (this.axis === 'order' ? span.left : span.began) * this.unit
  }

  end(span: Span): number {
    const { width, elapsed } = this.trace
    return (
      (this.axis === 'order' ? (span.right ?? Math.max(1, width)) : (span.ended ?? elapsed)) *
      this.unit
    )
  }

  /** The cursor stands before the first request or call that is not over. */
  cursor(at: number): number {
    const { spans } = this.trace
    let x = 0

    for (let index = countBefore(spans, at) - 1; index >= 0; index--) {
      const span = spans[index]
      if (span?.kind !== 'request' && span?.kind !== 'call' && span?.kind !== 'mark') continue
      if (isOver(span, at)) return x || this.end(span)
      x = this.start(span)
    }
    return x
  }

  /** Round times between two positions, far enough apart to be labelled. */
  ticks(from: number, to: number): { x: number; ms: number }[] {
    if (this.axis === 'order' || this.unit <= 0) return []

    const least = TICK_PX / this.unit
    const power = 10 ** Math.floor(Math.log10(least))
    const every = Math.max(1, power * ([1, 2, 5].find((times) => power * times >= least) ?? 10))

    const ticks = []
    const first = Math.ceil((from + TICK_PX) / this.unit / every) * every
    for (let ms = first; ms * this.unit < to; ms += every) ticks.push({ x: ms * this.unit, ms })
    return ticks
  }

  /** The bars between two positions. Of several in one spot, only the first is kept. */
  bars(from: number, to: number): Bar[] {
    const bars: Bar[] = []
    const lastX = new Map<string, number>()

    for (const span of this.trace.spans) {
      const { kind } = span
      const start = Math.round(this.start(span))
      if (start > to) break

      // Marks take no time, so they stand side by side. Any other bar is cut at the edges.
      const last = lastX.get(kind) ?? -Infinity
      const x = kind === 'mark' ? Math.max(start, last + MARK_PX) : start
      const end = kind === 'mark' ? x + MARK_PX + GAP_PX : Math.min(this.end(span), to)
      if (kind === 'message' || x - last < MIN_BAR_PX || x > to || this.end(span) < from) continue
      lastX.set(kind, x)

      const left = Math.max(x, from)
      const lane = LANES.findIndex((other) => other.kind === kind)
      bars.push({ span, lane, x: left, width: Math.max(MIN_BAR_PX, end - left - GAP_PX) })
    }
    return bars
  }
}
