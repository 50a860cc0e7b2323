import './inspector.css'
import type { ReactNode } from 'react'
import { runStateOf } from '../../../debugger/run-state'
import { writeEntry } from '../../../formats/log-file'
import { lazyPart } from '../../base/controls/lazy-part'
import { Empty, Tabbed } from '../../base/controls/panel'
import { TextBlock } from '../../base/controls/text-block'
import { toJson } from '../../base/format'
import { type InspectorTab, useScreen } from '../../base/stores/screen'
import { useSession, useView } from '../../base/stores/session'
import { useSubject } from './subject'

const SummaryTab = lazyPart(async () => (await import('./summary-tab')).SummaryTab, {
  isSoonNeeded: true,
})

const RequestTab = lazyPart(async () => (await import('./request-tab')).RequestTab)
const DiffTab = lazyPart(async () => (await import('./request-tab')).DiffTab)

const TABS: readonly (readonly [InspectorTab, ReactNode])[] = [
  ['Summary', <Summary key="summary" />],
  ['Request', <RequestTab key="request" />],
  ['Diff', <DiffTab key="diff" />],
  ['State', <StateTab key="state" />],
  ['Raw', <RawTab key="raw" />],
]

export function Inspector(): ReactNode {
  const shown = useScreen((screen) => screen.inspectorTab)

  return (
    <section className="inspector" aria-label="Inspector">
      <Tabbed
        label="Details"
        kept="Summary"
        tabs={TABS}
        shown={shown}
        onShow={(inspectorTab) => useScreen.setState({ inspectorTab })}
      />
    </section>
  )
}

function Summary(): ReactNode {
  const subject = useSubject()
  if (subject.kind !== 'none') return <SummaryTab subject={subject} />
  return <Empty>Select anything in the conversation, plan, timeline or events.</Empty>
}

function StateTab(): ReactNode {
  return (
    <div className="scroller padded">
      <TextBlock
        label="Run state at the cursor"
        text={toJson(runStateOf(useView().state))}
        foldAt={10_000}
      />
    </div>
  )
}

function RawTab(): ReactNode {
  const subject = useSubject()
  const { log } = useView().trace
  const selected = useSession((store) => store.selection?.seq)
  if (subject.kind === 'none' || subject.kind === 'unsent')
    return <Empty>Select something to see its events.</Empty>

  const events =
    subject.kind === 'event' ? [subject.event] : subject.spans.flatMap((span) => span.events)
  const isChunks = selected !== undefined && !events.some(({ seq }) => seq === selected)
  const chunks = isChunks ? log.runs(selected, events.find(({ seq }) => seq > selected)?.seq) : []

  return (
    <div className="scroller stack padded">
      {isChunks && <TextBlock label="Chunks" text={chunks.map(writeEntry).join('')} />}
      {events.map((event) => (
        <TextBlock key={event.seq} label={`${event.seq} ${event.type}`} text={toJson(event)} />
      ))}
    </div>
  )
}
