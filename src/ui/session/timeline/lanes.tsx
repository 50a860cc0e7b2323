import { ReactFlow } from '@xyflow/react'
import { type ReactNode, useState } from 'react'
import { useSize } from '../../base/controls/use-size'
import { useSession, useView } from '../../base/stores/session'
import { BAR_TYPES, type BarNode } from './bar'
import { type Axis, LANES, Scale } from './layout'

const MAX_LANE_PX = 30
const LANE_GAP_PX = 3

/** Where in the panel the cursor or the selection is kept. */
const FOCUS_SHARE = 0.75

export function Lanes({ axis, zoom }: { readonly axis: Axis; readonly zoom: number }): ReactNode {
  const { trace, at } = useView()
  const selected = useSession((store) => store.selection?.span)
  const [size, ref] = useSize()
  const [panned, setPanned] = useState<{ since: string; centre: number }>()

  const scale = new Scale(trace, axis, size.width, zoom)
  const cursor = scale.cursor(at)
  const furthest = Math.max(0, scale.width - size.width)

  // A pan lasts until the cursor or the selection changes, or it reaches the end. It is kept in
  // the axis's own units, so that zooming stays on the same place.
  const since = [at, selected?.key, axis].join()
  const focus = (selected ? scale.start(selected) : cursor) - size.width * FOCUS_SHARE
  const wanted = panned?.since === since ? panned.centre * scale.unit - size.width / 2 : focus
  const offset = Math.min(furthest, Math.max(0, wanted))

  const pan = (to: number): void =>
    setPanned({ since, centre: to >= furthest ? Infinity : (to + size.width / 2) / scale.unit })

  const laneHeight = Math.min(MAX_LANE_PX, Math.floor(size.height / LANES.length))
  const nodes = scale.bars(offset, offset + size.width).map(({ span, lane, x, width }): BarNode => {
    const measured = { width, height: laneHeight - LANE_GAP_PX }
    const data = { span, at, width, isSelected: span === selected }
    const position = { x, y: lane * laneHeight }
    return { id: String(span.key), type: 'bar', position, ...measured, measured, handles: [], data }
  })

  return (
    <div className="lanes">
      <div className="lane-names" style={{ gridAutoRows: laneHeight }}>
        {LANES.map(({ name }) => (
          <span key={name}>{name}</span>
        ))}
      </div>
      <div
        className="lane-bars"
        ref={ref}
        onWheel={({ deltaX, deltaY }) => pan(offset + deltaX + deltaY)}
      >
        <ReactFlow
          nodes={nodes}
          nodeTypes={BAR_TYPES}
          viewport={{ x: -offset, y: 0, zoom: 1 }}
          onMove={(event, { x }) => event && pan(-x)}
          zoomOnScroll={false}
          preventScrolling={false}
          minZoom={1}
          maxZoom={1}
          nodesDraggable={false}
          nodesFocusable={false}
        />
        {scale.ticks(offset, offset + size.width).map(({ x, ms }) => (
          <span
            key={ms}
            className="tick"
            style={{ translate: x - offset, lineHeight: `${laneHeight - LANE_GAP_PX}px` }}
          >
            {ms / 1000} s
          </span>
        ))}
        <div className="cursor-line" style={{ translate: cursor - offset }} />
      </div>
    </div>
  )
}
