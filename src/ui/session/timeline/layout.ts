import { hasFailed } from '../../../trace/failure'
import { type Note, notesOf } from '../../../trace/notes'
import type { Span } from '../../../trace/span'
import type { SubAgent } from '../../../trace/sub-agent'
import { CROSS_PX, isReadable, labelOf, widthOf } from './labels'
import { type Axis, MARK_PX, type Track } from './track'

const MIN_BAR_PX = 5
const GAP_PX = 2
/** How far a bar may be pushed aside by those before it. One that would be further off is left out. */
const NUDGE_PX = { order: 2, time: 10, mark: 3 * MARK_PX }

/** The stretch of an axis that is on screen. */
export interface Frame {
  readonly axis: Axis
  readonly from: number
  /** Pixels to one of the axis's units. */
  readonly unit: number
  /** In pixels. */
  readonly width: number
}

export interface Bar {
  readonly span: Span
  /** From the frame's left edge. */
  readonly x: number
  readonly width: number
  readonly isFailed: boolean
  /** Empty where there is no room to read it. */
  readonly label: string
  /** The bar is too short for its label, which stands after it. */
  readonly isLabelAfter: boolean
}

export interface Lane {
  readonly key: string
  /** Empty in a further lane for calls that ran at the same time. */
  readonly name: string
  readonly bars: readonly Bar[]
  readonly owner?: LaneOwner
}

export interface LaneOwner {
  readonly subAgent: SubAgent
  readonly depth: number
  /** The span of the shown session that it stands under. */
  readonly under: Span | undefined
}

export interface NoteMark extends Note {
  readonly x: number
}

type Box = Pick<Bar, 'span' | 'x' | 'width'>

/** The lanes that have something in the frame. Lanes that come and go are last, so that the others stay in place. */
export function lanesIn(track: Track, frame: Frame, selected?: Span): Lane[] {
  const { turn, node, step, request, call, mark } = track.byKind
  const lanesOf = (name: string, spans: readonly Span[]): Lane[] =>
    named(name, name, rowsOf(track, spans, frame, selected))

  return [
    ...lanesOf('Turn', turn.length > 1 ? turn : []),
    ...lanesOf('Node', node),
    ...lanesOf('Step', step),
    ...lanesOf('Model', request),
    ...lanesOf('Tools', call),
    ...subAgentLanes(track, frame),
    ...lanesOf('Marks', mark),
  ]
}

/** The notes in the frame, each at the start of what it is about, or else beside the note that is there. */
export function notesIn(track: Track, { axis, from, unit, width }: Frame): NoteMark[] {
  const marks: NoteMark[] = []

  for (const note of notesOf(track.trace)) {
    const wanted = (track.start(note.span, axis) - from) * unit
    const last = marks.at(-1)
    const x = Math.max(wanted, last ? last.x + MARK_PX : 0)
    if (wanted >= 0 && x < width && x - wanted <= NUDGE_PX.mark) marks.push({ ...note, x })
  }
  return marks
}

function subAgentLanes(parent: Track, frame: Frame, above?: LaneOwner): Lane[] {
  return parent.branches.flatMap(({ subAgent, track, under, start }) => {
    const own = { ...frame, from: frame.from - start[frame.axis] }
    if (own.from > track.length[frame.axis] || endOf(own) < 0) return []

    const owner = {
      subAgent,
      depth: above ? above.depth + 1 : 0,
      under: above ? above.under : under,
    }
    const lanes = named(subAgent.id, subAgent.name, rowsOf(track, track.columns, own))
    return [...lanes.map((lane) => ({ ...lane, owner })), ...subAgentLanes(track, own, owner)]
  })
}

function named(key: string, name: string, rows: readonly Bar[][]): Lane[] {
  return rows.map((bars, row) => ({ key: `${row} ${key}`, name: row === 0 ? name : '', bars }))
}

export function endOf({ from, width, unit }: Frame): number {
  return from + width / unit
}

/** Spans that ran at the same time get a row each. Where bars crowd, a failed or selected one is kept. */
function rowsOf(track: Track, spans: readonly Span[], frame: Frame, selected?: Span): Bar[][] {
  const { axis, from, unit } = frame
  const rows: { boxes: Box[]; busyUntil: number }[] = []
  const rankOf = (span: Span): number => (span === selected ? 2 : Number(track.failures.has(span)))

  for (const span of spansIn(track, spans, frame)) {
    const start = (track.start(span, axis) - from) * unit
    const end = (track.end(span, axis) - from) * unit

    const row = rows.find(({ busyUntil }) => busyUntil - start < 1) ?? { boxes: [], busyUntil: 0 }
    if (row.boxes.length === 0) rows.push(row)
    row.busyUntil = end

    const last = row.boxes.at(-1)
    const wanted = Math.max(0, start)
    let x = Math.max(wanted, last ? last.x + last.width : 0)

    if (last && (x - wanted > NUDGE_PX[span.kind === 'mark' ? 'mark' : axis] || x >= frame.width)) {
      if (rankOf(span) <= rankOf(last.span) && end < x + MIN_BAR_PX) continue
      if (rankOf(span) > rankOf(last.span)) x = row.boxes.pop()?.x ?? x
    }
    const least = span.kind === 'mark' ? MARK_PX : MIN_BAR_PX
    row.boxes.push({ span, x, width: Math.max(least, Math.min(end, frame.width) - x) })
  }
  return rows.map(({ boxes }) =>
    boxes.map((box, index) => labelled(box, boxes[index + 1]?.x ?? frame.width)),
  )
}

function spansIn(track: Track, spans: readonly Span[], frame: Frame): Span[] {
  const { axis, from } = frame
  const to = endOf(frame)
  let first = track.indexAt(spans, from, axis)

  // An earlier call of the same step may still be running.
  const { step } = spans[first] ?? {}
  while (step !== undefined && spans[first - 1]?.step === step) first--

  return spans.slice(first, track.indexAt(spans, to, axis) + 1).filter((span) => {
    const start = track.start(span, axis)
    return start < to && (start >= from || track.end(span, axis) > from)
  })
}

function labelled({ span, x, width }: Box, nextX: number): Bar {
  const isFailed = hasFailed(span)
  const label = labelOf(span)
  const inside = width - (isFailed ? CROSS_PX : 0)

  // Rounding must not cost a bar the label that it was sized for.
  const isInside = isReadable(label, inside + 0.5)
  const isLabelAfter = !isInside && span.kind === 'call' && widthOf(label) <= nextX - x - width

  return {
    span,
    x,
    width: width - GAP_PX,
    isFailed,
    label: isInside || isLabelAfter ? label : '',
    isLabelAfter,
  }
}
