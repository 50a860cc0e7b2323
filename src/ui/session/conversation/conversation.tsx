import './conversation.css'
import { type ReactNode, useRef } from 'react'
import { conversationRows } from '../../../trace/rows'
import { lazyPart } from '../../base/controls/lazy-part'
import { useShownSession } from '../../base/stores/shown-session'
import { Composer } from './composer'
import { useFinding, useFindShortcut } from './find/finding'
import { Waiting } from './waiting'
import { Welcome } from './welcome'

const Rows = lazyPart(async () => (await import('./rows')).Rows, {
  isSoonNeeded: true,
  fallback: () => <div className="scroller" />,
})
const Find = lazyPart(async () => (await import('./find/find')).Find, { isSoonNeeded: true })

export function Conversation(): ReactNode {
  const panel = useRef<HTMLElement>(null)
  const isFinding = useFinding(({ requests }) => requests > 0)
  useFindShortcut(panel)

  return (
    <section ref={panel} className="conversation" aria-label="Conversation">
      {isFinding && <Find panel={panel} />}
      <RowsOrWelcome />
      <Waiting />
      <Composer />
    </section>
  )
}

function RowsOrWelcome(): ReactNode {
  const { trace, at, subAgents } = useShownSession()
  const isEmpty =
    trace.head.turns === 0 && subAgents.length === 0 && conversationRows(trace, at).length === 0

  return isEmpty ? <Welcome /> : <Rows />
}
