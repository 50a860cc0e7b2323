import { type PointerEvent, type ReactNode, useRef, useState, type WheelEvent } from 'react'
import type { Span } from '../../../trace/span'
import { useSize } from '../../base/controls/use-size'
import { attempt } from '../../base/stores/notices'
import { openSession } from '../../base/stores/sessions'
import { BarButton, NoteButton } from './bar'
import { type Frame, type Lane, lanesIn, notesIn } from './layout'
import { ticksIn } from './ticks'
import type { Track } from './track'

const LANE_PX = { least: 18, most: 26 }
const TICKS_PX = 16
/** A press that moves less than this is a click. */
const DRAG_PX = 5

interface LanesProps {
  readonly track: Track
  readonly frame: Frame
  readonly at: number
  readonly selected: Span | undefined
  readonly onPan: (from: number) => void
}

export function Lanes({ track, frame, at, selected, onPan }: LanesProps): ReactNode {
  const { axis, from, unit, width } = frame
  const [{ height }, ref] = useSize()
  const [scrolled, setScrolled] = useState(0)
  const press = useRef<{ x: number; from: number }>(undefined)

  const lanes = width > 0 ? lanesIn(track, frame, selected) : []
  const notes = notesIn(track, frame)
  const rows = lanes.length + (notes.length > 0 ? 1 : 0)
  const room = height - (axis === 'time' ? TICKS_PX : 0)
  const laneHeight = Math.max(LANE_PX.least, Math.min(LANE_PX.most, Math.floor(room / rows)))
  const isScrolling = laneHeight * rows > room
  const isNear = (row: number): boolean =>
    !isScrolling || Math.abs(row * laneHeight - scrolled) < 2 * height
  const cursor = (track.cursor(at, axis) - from) * unit

  const drag = ({ currentTarget, clientX, pointerId, buttons }: PointerEvent): void => {
    if (buttons !== 1) press.current = undefined
    if (!press.current) return

    const moved = clientX - press.current.x
    if (Math.abs(moved) > DRAG_PX) currentTarget.setPointerCapture(pointerId)
    if (currentTarget.hasPointerCapture(pointerId)) onPan(press.current.from - moved / unit)
  }

  const turnWheel = ({ deltaX, deltaY, shiftKey, ctrlKey }: WheelEvent): void => {
    const moved = deltaX + (isScrolling && !shiftKey ? 0 : deltaY)
    if (moved !== 0 && !ctrlKey) onPan(from + moved / unit)
  }

  return (
    <div
      className="lanes scroller"
      ref={ref}
      onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
      onWheel={turnWheel}
    >
      <div
        className="lane-rows"
        onPointerDown={({ clientX }) => {
          press.current = { x: clientX, from }
        }}
        onPointerMove={drag}
      >
        {axis === 'time' && <Ticks frame={frame} />}
        {lanes.map((lane, row) => (
          <div key={lane.key} className="lane" style={{ height: laneHeight }}>
            <LaneName lane={lane} />
            <div className="lane-bars">
              {isNear(row) &&
                lane.bars.map((bar) => (
                  <BarButton
                    key={bar.span.key}
                    bar={bar}
                    at={at}
                    isSelected={bar.span === selected}
                    owner={lane.owner}
                  />
                ))}
            </div>
          </div>
        ))}
        {notes.length > 0 && (
          <div className="lane" style={{ height: laneHeight }}>
            <span className="lane-name">Notes</span>
            <div className="lane-bars">
              {notes.map((note) => (
                <NoteButton key={note.span.key} note={note} />
              ))}
            </div>
          </div>
        )}
        {cursor >= 0 && cursor <= width && (
          <div className="cursor-line" style={{ translate: cursor }} />
        )}
      </div>
    </div>
  )
}

function LaneName({ lane: { name, owner } }: { readonly lane: Lane }): ReactNode {
  if (!owner || !name) return <span className="lane-name">{name}</span>

  return (
    <button
      type="button"
      className="lane-name clip"
      title={`Open the sub-agent “${name}”`}
      onClick={() => attempt(openSession(owner.subAgent.id))}
    >
      <span aria-hidden>{'› '.repeat(Math.min(3, owner.depth))}</span>
      {name}
    </button>
  )
}

function Ticks({ frame }: { readonly frame: Frame }): ReactNode {
  return (
    <div className="lane" style={{ height: TICKS_PX }}>
      <span className="lane-name" />
      <div className="lane-bars">
        {ticksIn(frame).map(({ x, label }) => (
          <span key={label} className="tick" style={{ left: x }}>
            {label}
          </span>
        ))}
      </div>
    </div>
  )
}
