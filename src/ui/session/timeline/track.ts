import { memoize } from '../../../lib/memoize'
import { countBefore } from '../../../log/log'
import { hasFailed } from '../../../trace/failure'
import { type CallSpan, isOver, isTimed, type Span } from '../../../trace/span'
import { type SubAgent, startingCall } from '../../../trace/sub-agent'
import type { Trace } from '../../../trace/trace'
import { firstWhere } from './first-where'
import { CROSS_PX, labelOf, widthOf } from './labels'

/** A position is in pixels at the usual zoom by order, and in milliseconds of running by time. */
export type Axis = 'order' | 'time'

export const MARK_PX = 16
const REQUEST_PX = 18

/** A sub-agent's track, placed on its parent's. */
export interface Branch {
  readonly subAgent: SubAgent
  readonly track: Track
  /** The call that started it, or else what its parent did last before it began. */
  readonly under: Span | undefined
  readonly start: Record<Axis, number>
}

const keptTrackOf = memoize((trace: Trace) => new Track(trace))

/** A session's track, which is brought up to date with what its logs have gained. */
export function trackOf(trace: Trace, subAgents: readonly SubAgent[]): Track {
  return keptTrackOf(trace).update(subAgents)
}

/** Places a session's spans, and its sub-agents', on both axes. */
export class Track {
  readonly byKind: Record<Span['kind'], Span[]> = {
    turn: [],
    node: [],
    step: [],
    message: [],
    request: [],
    call: [],
    mark: [],
  }
  /** The requests, calls and marks. By order, each has a column. */
  readonly columns: Span[] = []
  readonly failures = new Set<Span>()
  /** In the order in which they start. */
  branches: readonly Branch[] = []
  length: Record<Axis, number> = { order: 0, time: 0 }

  /** Where each column starts, and where the last ends. */
  readonly #edges = [0]
  /** The room that a call needs for its sub-agents. */
  readonly #rooms = new Map<CallSpan, number>()
  #read = { spans: 0, lines: 0, userActions: 0, settledColumns: 0 }
  #subAgents: readonly SubAgent[] = []

  constructor(readonly trace: Trace) {}

  update(subAgents: readonly SubAgent[]): this {
    const { spans, lines, steps, elapsed, userActions } = this.trace
    if (lines.length === this.#read.lines && subAgents === this.#subAgents) return this

    for (const span of spans.slice(this.#read.spans)) this.#add(span)

    // The user may have edited any result, and so whether it has failed.
    const settled = userActions.size === this.#read.userActions ? this.#read.settledColumns : 0
    this.#layOutFrom(Math.min(settled, this.#makeRoom(subAgents)))

    this.branches = subAgents
      .map((subAgent) => this.#branchOf(subAgent))
      .sort((a, b) => a.start.order - b.start.order)

    const furthest = (axis: Axis, own: number): number =>
      this.branches.reduce(
        (end, { start, track }) => Math.max(end, start[axis] + track.length[axis]),
        own,
      )
    this.length = {
      order: furthest('order', this.#edge(Infinity)),
      time: furthest('time', elapsed),
    }

    this.#read = {
      spans: spans.length,
      lines: lines.length,
      userActions: userActions.size,
      // A call of the last step can still fail, which widens it.
      settledColumns: steps.at(-1)?.left ?? 0,
    }
    this.#subAgents = subAgents
    return this
  }

  start(span: Span, axis: Axis): number {
    return axis === 'order' ? this.#edge(span.left) : span.began
  }

  /** A call that never got a result ends with its step. */
  end(span: Span, axis: Axis): number {
    if (axis === 'order') return this.#edge(span.right ?? Infinity)

    const step = span.kind === 'call' ? this.trace.steps[(span.step ?? 0) - 1] : undefined
    return span.ended ?? step?.ended ?? this.trace.elapsed
  }

  /** The cursor stands before the first request or call that is not over. */
  cursor(at: number, axis: Axis): number {
    let open: Span | undefined

    for (let index = countBefore(this.columns, at) - 1; index >= 0; index--) {
      const span = this.columns[index]
      if (!span || (open && open.step !== span.step)) break
      if (isOver(span, at)) return open ? this.start(open, axis) : this.end(span, axis)
      open = span
    }
    return open ? this.start(open, axis) : 0
  }

  /** The index of the last of these spans that starts at or before a position, or else 0. */
  indexAt(spans: readonly Span[], position: number, axis: Axis): number {
    return Math.max(0, firstWhere(spans, (span) => this.start(span, axis) > position) - 1)
  }

  #edge(column: number): number {
    return this.#edges[Math.min(column, this.columns.length)] ?? 0
  }

  #add(span: Span): void {
    const { kind } = span
    this.byKind[kind].push(span)
    if (kind === 'request' || kind === 'call' || kind === 'mark') this.columns.push(span)
  }

  /** Gives the first column that has to widen. */
  #makeRoom(subAgents: readonly SubAgent[]): number {
    let first = Infinity

    for (const subAgent of subAgents) {
      const call = startingCall(this.trace, subAgent)
      const room = trackOf(subAgent.trace, subAgent.subAgents).length.order
      if (!call || room <= (this.#rooms.get(call) ?? 0)) continue

      this.#rooms.set(call, room)
      first = Math.min(first, call.left)
    }
    return first
  }

  #layOutFrom(column: number): void {
    this.#edges.length = column + 1

    for (const span of this.columns.slice(column)) {
      if (hasFailed(span)) this.failures.add(span)
      else this.failures.delete(span)

      this.#edges.push(this.#edge(span.left) + this.#widthOf(span))
    }
  }

  #widthOf(span: Span): number {
    if (span.kind === 'mark') return MARK_PX

    // A step that makes no call is as wide as its request, and has its number to show.
    const isAlone = span.kind === 'request' && span.calls.length === 0
    const label = labelOf(span) || (isAlone ? String(span.step ?? '') : '')
    const cross = this.failures.has(span) ? CROSS_PX : 0
    const room = span.kind === 'call' ? this.#rooms.get(span) : undefined

    return Math.max(REQUEST_PX, widthOf(label) + cross, room ?? 0)
  }

  #branchOf(subAgent: SubAgent): Branch {
    const track = keptTrackOf(subAgent.trace)
    const began = subAgent.trace.spans[0]?.start.time ?? 0
    const call = startingCall(this.trace, subAgent)
    const under =
      call ?? this.columns[firstWhere(this.columns, ({ start }) => start.time > began) - 1]
    if (!under) return { subAgent, track, under, start: { order: 0, time: 0 } }

    // An import logs parallel calls one after another, so a sub-agent's own clock says when it began.
    const byClock = under.began + (began > 0 && isTimed(under) ? began - under.start.time : 0)
    const earliest = call?.request?.ended ?? under.began
    const time = Math.min(Math.max(byClock, earliest), this.end(under, 'time'))

    return { subAgent, track, under, start: { order: this.start(under, 'order'), time } }
  }
}
