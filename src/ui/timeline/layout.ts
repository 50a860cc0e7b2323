import { countBefore } from '../../log/log'
import { isOver, type Span } from '../trace/span'
import type { Trace } from '../trace/trace'

export type Axis = 'order' | 'time'

const COLUMN_PX = { narrowest: 13, widest: 64 }
const MIN_BAR_PX = 4
const MARK_PX = 16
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
  readonly #factor: number

  constructor(
    private readonly trace: Trace,
    private readonly axis: Axis,
    room: number,
    zoom: number,
  ) {
    const { narrowest, widest } = COLUMN_PX
    const columns = Math.max(1, trace.width)
    const fitted = Math.max(room - MARK_PX, columns * narrowest)

    const length = (axis === 'order' ? Math.min(fitted, columns * widest) : fitted) * zoom
    this.#factor = length / (axis === 'order' ? columns : Math.max(1, trace.elapsed))
    this.width = length + MARK_PX
  }

  start(span: Span): number {
    return (this.axis === 'order' ? span.left : span.began) * this.#factor
  }

  end(span: Span): number {
    const { width, elapsed } = this.trace
    return (this.axis === 'order' ? (span.right ?? width) : (span.ended ?? elapsed)) * this.#factor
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

  /** The bars between two positions. Of several on one pixel, only the first is kept. */
  bars(from: number, to: number): Bar[] {
    const bars: Bar[] = []
    const taken = new Map<string, number>()

    for (const span of this.trace.spans) {
      const x = Math.round(this.start(span))
      if (x > to) break

      const end = this.end(span)
      if (
        span.kind === 'message' ||
        end < from ||
        (span.kind !== 'mark' && taken.get(span.kind) === x)
      )
        continue
      taken.set(span.kind, x)

      // A bar is cut at the edge, so that its label stays in view.
      const left = Math.max(x, from)
      const width =
        span.kind === 'mark' ? MARK_PX : Math.max(MIN_BAR_PX, Math.min(end, to) - left - GAP_PX)
      bars.push({ span, lane: LANES.findIndex(({ kind }) => kind === span.kind), x: left, width })
    }
    return bars
  }
}
