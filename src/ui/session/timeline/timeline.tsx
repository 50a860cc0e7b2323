import './timeline.css'
import { ZoomIn, ZoomOut } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '../../base/controls/button'
import { lazyPart } from '../../base/controls/lazy-part'
import { Empty, Panel } from '../../base/controls/panel'
import { useSession } from '../../base/stores/session'
import type { Axis } from './layout'
import { Scrubber } from './scrubber'

const Lanes = lazyPart(async () => (await import('./lanes')).Lanes, { isSoonNeeded: true })

const ZOOMS = { least: 1 / 256, most: 16 }

export function Timeline(): ReactNode {
  const isEmpty = useSession(({ view }) => view.trace.head.turns === 0)
  const [axis, setAxis] = useState<Axis>('order')
  const [zoom, setZoom] = useState(1)

  if (isEmpty) {
    return (
      <Panel name="Timeline">
        <Empty>Turns, steps, requests and tool calls line up here as they run.</Empty>
      </Panel>
    )
  }

  const tools = (
    <>
      <IconButton
        icon={ZoomOut}
        label="Narrower"
        disabled={zoom <= ZOOMS.least}
        onClick={() => setZoom(zoom / 2)}
      />
      <IconButton
        icon={ZoomIn}
        label="Wider"
        disabled={zoom >= ZOOMS.most}
        onClick={() => setZoom(zoom * 2)}
      />
      <Button look="quiet" aria-pressed={axis === 'order'} onClick={() => setAxis('order')}>
        Order
      </Button>
      <Button look="quiet" aria-pressed={axis === 'time'} onClick={() => setAxis('time')}>
        Time
      </Button>
    </>
  )

  return (
    <Panel name="Timeline" tools={tools}>
      <Lanes axis={axis} zoom={zoom} />
      <Scrubber />
    </Panel>
  )
}
