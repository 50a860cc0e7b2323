import pLimit from 'p-limit'
import { type ReactNode, useEffect, useState } from 'react'
import { FACT_NAMES } from '../../../debugger/facts'
import type { PastStop } from '../../../debugger/history'
import { describeStop } from '../../../debugger/stops'
import { messageOf } from '../../../lib/errors'
import { Empty } from '../../base/controls/panel'
import { VirtualList } from '../../base/controls/virtual-list'
import { visit } from '../../base/stores/cursor'
import { useSession } from '../../base/stores/session'
import { worker } from '../../base/stores/worker'

const TYPING_MS = 300

/** A running agent passes stops faster than they can be searched. */
const oneAtATime = pLimit(1)

/** The past stops at which a condition held, kept up with the run. A click moves the cursor there. */
export function StopSearch({ condition }: { readonly condition: string }): ReactNode {
  const id = useSession((store) => store.id)
  const at = useSession((store) => store.view.at)
  const trace = useSession((store) => store.view.trace)
  const stops = useSession((store) => store.view.trace.stops.length)
  const [result, setResult] = useState<{ condition: string; found: PastStop[] | string }>()
  const found = result?.condition === condition ? result.found : 'Searching…'

  useEffect(() => {
    if (!condition) return
    let isCurrent = true

    const search = async (): Promise<void> => {
      if (!isCurrent) return
      const found = stops === 0 ? [] : await worker.search(id, condition).catch(messageOf)
      setResult({ condition, found })
    }
    const timer = setTimeout(() => oneAtATime(search), TYPING_MS)

    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [id, condition, stops])

  if (!condition) return <Empty>Write JavaScript over {FACT_NAMES.join(', ')}.</Empty>
  if (typeof found === 'string') return <Empty>{found}</Empty>
  if (found.length === 0) return <Empty>The condition held at no stop.</Empty>

  return (
    <VirtualList count={found.length} rowHeight={24} overscan={10} reveal={0}>
      {(index) => {
        const stop = found[index]
        return (
          stop && (
            <button
              type="button"
              className="event"
              aria-current={stop.seq === at}
              onClick={() => visit(stop.seq)}
            >
              <span className="event-seq">{stop.seq}</span>
              <span className="clip">
                step {trace.stepBefore(stop.seq) ?? 1} · {describeStop(stop)}
              </span>
            </button>
          )
        )
      }}
    </VirtualList>
  )
}
