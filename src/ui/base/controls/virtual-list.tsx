import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef } from 'react'
import { useFollow } from './use-follow'

interface VirtualListProps {
  readonly count: number
  /** A typical row's height. Each is measured once it is shown. */
  readonly rowHeight: number
  readonly overscan: number
  /** A row to bring into view, whenever it changes. */
  readonly reveal?: number
  readonly className?: string
  readonly children: (index: number) => ReactNode
}

/** Draws only the rows in view, and follows the last row while it is in view. */
export function VirtualList({
  count,
  rowHeight,
  overscan,
  reveal,
  className = '',
  children,
}: VirtualListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const following = useFollow(scroller)

  const list = useVirtualizer({
    count,
    overscan,
    estimateSize: () => rowHeight,
    getScrollElement: () => scroller.current,
    initialOffset: count * rowHeight,
    anchorTo: 'end',
    useFlushSync: false,
  })

  useEffect(() => {
    following.current = reveal === undefined
    if (reveal === undefined) scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
    else list.scrollToIndex(reveal)
  }, [reveal, list, following])

  const rows = list.getVirtualItems()
  return (
    <div ref={scroller} className={`scroller ${className}`}>
      <div style={{ height: list.getTotalSize() }}>
        <div style={{ transform: `translateY(${rows[0]?.start ?? 0}px)` }}>
          {rows.map(({ index }) => (
            <div key={index} data-index={index} ref={list.measureElement}>
              {children(index)}
            </div>
          ))}
        </div>
      </div>
    </div>
  )
}
