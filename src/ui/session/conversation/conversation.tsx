import './conversation.css'
import { type ReactNode, useMemo } from 'react'
import { countBefore } from '../../../log/log'
import { conversationRows } from '../../../trace/rows'
import { VirtualList } from '../../base/controls/virtual-list'
import { useSession, useView } from '../../base/stores/session'
import { isHeld } from '../../base/stores/status'
import { Composer } from './composer'
import { Row } from './row'
import { Waiting } from './waiting'
import { Welcome } from './welcome'

/** A conversation this short is drawn whole while it rests, so that the browser's Find sees all of it. */
const WHOLE_ROWS = 80

export function Conversation(): ReactNode {
  return (
    <section className="conversation" aria-label="Conversation">
      <Rows />
      <Waiting />
      <Composer />
    </section>
  )
}

function Rows(): ReactNode {
  const view = useView()
  const selected = useSession((store) => store.selection?.span)
  const rows = useMemo(() => conversationRows(view.trace, view.at), [view])
  if (view.trace.head.turns === 0 && rows.length === 0) return <Welcome />

  const reveal = selected && Math.min(countBefore(rows, selected.seq), rows.length - 1)
  return (
    <VirtualList
      count={rows.length}
      rowHeight={90}
      overscan={rows.length <= WHOLE_ROWS && isHeld(view) ? WHOLE_ROWS : 2}
      reveal={reveal}
      className="talks"
    >
      {(place) => rows[place] && <Row key={rows[place].key} span={rows[place]} view={view} />}
    </VirtualList>
  )
}
