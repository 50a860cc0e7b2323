import type { ReactNode } from 'react'
import { lazyPart } from '../../base/controls/lazy-part'
import { Empty, Panel } from '../../base/controls/panel'
import { useSession } from '../../base/stores/session'

const Chart = lazyPart(async () => (await import('./chart')).Chart, { isSoonNeeded: true })

export function Timeline(): ReactNode {
  const isEmpty = useSession(({ view }) => view.trace.head.turns === 0)
  if (!isEmpty) return <Chart />

  return (
    <Panel name="Timeline">
      <Empty>Turns, steps, requests and tool calls line up here as they run.</Empty>
    </Panel>
  )
}
