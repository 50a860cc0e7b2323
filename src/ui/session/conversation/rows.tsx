import './calls.css'
import { type ReactNode, useCallback, useMemo } from 'react'
import { VirtualList } from '../../base/controls/virtual-list'
import { useView } from '../../base/stores/session'
import { useShownSession } from '../../base/stores/shown-session'
import { isHeld } from '../../base/stores/status'
import { useOpened } from './opened'
import { type Line, outlineOf } from './outline'
import { Row } from './row'

/** A conversation this short is drawn whole while it rests, so that Tab and screen readers reach all of it. */
const WHOLE_ROWS = 80

export function Rows(): ReactNode {
  const view = useView()
  const session = useShownSession()
  const { opened, target, endRequests } = useOpened()

  const lines = useMemo(() => outlineOf(session, opened), [session, opened])
  const keyOf = useCallback((place: number) => lines[place]?.key ?? place, [lines])

  const isTarget = (line: Line): boolean =>
    target?.row === line.key || ('span' in line && target?.row === line.span)
  const place = target ? lines.findIndex(isTarget) : -1

  return (
    <VirtualList
      count={lines.length}
      rowHeight={50}
      overscan={lines.length <= WHOLE_ROWS && isHeld(view) ? WHOLE_ROWS : 2}
      reveal={place < 0 ? undefined : place}
      revealFor={place < 0 ? endRequests : target}
      keyOf={keyOf}
      className="talks"
    >
      {(place) => lines[place] && <Row line={lines[place]} />}
    </VirtualList>
  )
}
