import type { Span } from '../../../trace/span'
import { endOf, type Frame } from './layout'
import { type Axis, MARK_PX, type Track } from './track'

/** A short run is stretched towards the panel's width, up to this factor. */
const MOST_STRETCH = 1.6
/** The cursor is kept this share of the frame away from its edges. */
const CURSOR_MARGIN = 0.2

/** The middle of the frame. It is tied to a span, since sub-agents that load later move all that follows them. */
export type Place = 'end' | { readonly span: Span; readonly beyond: number }

/** How a track is drawn in a panel of some width. */
export class Framing {
  readonly unit: number
  /** The length of the axis, with room for a mark at its end. */
  readonly length: number
  /** The zoom at which the whole run is in view. */
  readonly leastZoom: number

  constructor(
    readonly track: Track,
    readonly axis: Axis,
    readonly width: number,
    zoom: number,
  ) {
    const room = Math.max(1, width - MARK_PX)
    const byOrder = Math.max(1, track.length.order)
    const stretched = axis === 'order' ? Math.min(room, byOrder * MOST_STRETCH) : room
    const usual = Math.max(byOrder, stretched)

    this.leastZoom = Math.min(1, room / usual)
    this.unit = (usual * Math.max(zoom, this.leastZoom)) / Math.max(1, track.length[axis])
    this.length = track.length[axis] + MARK_PX / this.unit
  }

  /** How much of the axis is in view. */
  get extent(): number {
    return this.width / this.unit
  }

  /** Where the frame starts at the end of the run. Rounding must not move a run that fits. */
  get lastFrom(): number {
    const hidden = this.length - this.extent
    return hidden * this.unit < 1 ? 0 : hidden
  }

  frameAt(place: Place): Frame {
    const { track, axis, unit, width } = this
    const middle = place === 'end' ? Infinity : track.start(place.span, axis) + place.beyond
    const from = Math.max(0, Math.min(this.lastFrom, middle - this.extent / 2))
    return { axis, from, unit, width }
  }

  /** Where the user has moved the frame to. At the end, it follows a live run. */
  panned(from: number): Place {
    return from >= this.lastFrom - 1 / this.unit ? 'end' : this.#startingAt(Math.max(0, from))
  }

  /** A span that is in view stays where it is, since it may be under the pointer. */
  revealing(span: Span, place: Place): Place {
    const { track, axis } = this
    const frame = this.frameAt(place)
    const start = track.start(span, axis)
    const margin = MARK_PX / this.unit

    const isInView = start >= frame.from || track.end(span, axis) > frame.from + margin
    return isInView && start < endOf(frame) - margin
      ? this.#startingAt(frame.from)
      : { span, beyond: 0 }
  }

  following(at: number, place: Place): Place {
    if (at === Infinity) return 'end'

    const cursor = this.track.cursor(at, this.axis)
    const margin = this.extent * CURSOR_MARGIN
    const { from } = this.frameAt(place)
    const isInView = cursor >= from && cursor <= from + this.extent
    if (!isInView) return this.#startingAt(cursor - this.extent / 2)

    return this.#startingAt(
      Math.min(cursor - margin, Math.max(from, cursor + margin - this.extent)),
    )
  }

  #startingAt(from: number): Place {
    const { track, axis } = this
    const middle = from + this.extent / 2
    const span = track.columns[track.indexAt(track.columns, middle, axis)]
    return span ? { span, beyond: middle - track.start(span, axis) } : 'end'
  }
}
