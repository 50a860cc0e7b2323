import './timeline.css'
import { FoldHorizontal, ZoomIn, ZoomOut } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '../../base/controls/button'
import { Panel } from '../../base/controls/panel'
import { useSize } from '../../base/controls/use-size'
import { useSession, useView } from '../../base/stores/session'
import { useSubAgents } from '../../base/stores/sub-agents'
import { Framing } from './framing'
import { Lanes } from './lanes'
import { Playback, Scrubber } from './scrubber'
import { Strip } from './strip'
import { type Axis, trackOf } from './track'
import { useFrame } from './use-frame'

const MOST_ZOOM: Record<Axis, number> = { order: 4, time: 256 }
/** Below any run's least zoom, so the whole run stays in view as it grows. */
const WHOLE_RUN = 0

/** The timeline of a session that has begun. */
export function Chart(): ReactNode {
  const { trace, at } = useView()
  const selected = useSession((store) => store.selection?.span)
  const track = trackOf(trace, useSubAgents())

  const [axis, setAxis] = useState<Axis>('order')
  const [zooms, setZooms] = useState({ order: 1, time: WHOLE_RUN })
  const [{ width }, ruler] = useSize()

  const framing = new Framing(track, axis, width, zooms[axis])
  const [frame, pan] = useFrame(framing, at, selected)
  const zoom = Math.max(zooms[axis], framing.leastZoom)
  const isWhole = zooms[axis] === WHOLE_RUN
  const zoomTo = (next: number): void => setZooms({ ...zooms, [axis]: next })
  const isUntimed = track.length.time === 0

  const tools = (
    <>
      <IconButton
        icon={FoldHorizontal}
        label="Whole run"
        aria-pressed={isWhole}
        onClick={() => zoomTo(isWhole ? 1 : WHOLE_RUN)}
      />
      <IconButton
        icon={ZoomOut}
        label="Narrower"
        repeats
        disabled={zoom <= framing.leastZoom}
        onClick={() => zoomTo(zooms[axis] / 2)}
      />
      <IconButton
        icon={ZoomIn}
        label="Wider"
        repeats
        disabled={zoom >= MOST_ZOOM[axis]}
        onClick={() => zoomTo(2 ** (Math.floor(Math.log2(zoom)) + 1))}
      />
      <Button look="quiet" aria-pressed={axis === 'order'} onClick={() => setAxis('order')}>
        Order
      </Button>
      <Button
        look="quiet"
        aria-pressed={axis === 'time'}
        disabled={isUntimed}
        title={isUntimed ? 'This log has no times' : undefined}
        onClick={() => setAxis('time')}
      >
        Time
      </Button>
    </>
  )

  return (
    <Panel name="Timeline" tools={tools}>
      <div className="timeline" data-has-sub-agents={track.branches.length > 0}>
        <Lanes track={track} frame={frame} at={at} selected={selected} onPan={pan} />
        <div className="whole-run">
          <Playback />
          <div ref={ruler}>
            <Strip framing={framing} frame={frame} onPan={pan} />
            <Scrubber framing={framing} />
          </div>
        </div>
      </div>
    </Panel>
  )
}
