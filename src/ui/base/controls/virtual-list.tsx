import { elementScroll, useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react'
import { useFollow } from './use-follow'

interface VirtualListProps {
  readonly count: number
  /** A typical row's height. Each is measured once it is shown. */
  readonly rowHeight: number
  readonly overscan: number
  /** A row to bring into view, whenever it changes. */
  readonly reveal?: number
  /** For a list whose rows move: `reveal` is brought into view only when this changes. */
  readonly revealFor?: unknown
  /** For such a list, what keeps a row's height and state with it. Give the same function for the same rows. */
  readonly keyOf?: (index: number) => string | number
  readonly className?: string
  readonly children: (index: number) => ReactNode
}

/** Draws only the rows in view, and follows the last row while it is in view. */
export function VirtualList({
  count,
  rowHeight,
  overscan,
  reveal,
  revealFor = reveal,
  keyOf,
  className = '',
  children,
}: VirtualListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const following = useFollow(scroller)

  const scrollToEnd = (): void => scroller.current?.scrollTo({ top: scroller.current.scrollHeight })

  const list = useVirtualizer({
    count,
    overscan,
    getItemKey: keyOf,
    estimateSize: () => rowHeight,
    getScrollElement: () => scroller.current,
    initialOffset: (reveal ?? count) * rowHeight,
    anchorTo: 'end',
    // Rows that seem to fit count as being at the end, which would be kept in view once they turn out taller.
    scrollEndThreshold: reveal === undefined ? 1 : -Infinity,
    useFlushSync: false,
    // The list corrects its place from an offset that may be a frame old, which would pass for the user scrolling up.
    scrollToFn: (offset, options, instance) => {
      elementScroll(offset, options, instance)
      if (following.current) scrollToEnd()
    },
  })

  const isInView = (index: number): boolean =>
    list.range !== null && index >= list.range.startIndex && index <= list.range.endIndex

  const bringIntoView = useEffectEvent((_cause: unknown) => {
    following.current = reveal === undefined
    if (reveal === undefined) scrollToEnd()
    else list.scrollToIndex(reveal, { align: isInView(reveal) ? 'auto' : 'center' })
  })
  useEffect(() => bringIntoView(revealFor), [revealFor])

  const rows = list.getVirtualItems()
  return (
    <div ref={scroller} className={`scroller ${className}`}>
      <div style={{ height: list.getTotalSize() }}>
        <div style={{ transform: `translateY(${rows[0]?.start ?? 0}px)` }}>
          {rows.map(({ index, key }) => (
            <div key={key} data-index={index} ref={list.measureElement}>
              {children(index)}
            </div>
          ))}
        </div>
      </div>
    </div>
  )
}
