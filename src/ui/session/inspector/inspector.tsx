import './inspector.css'
import type { ReactNode } from 'react'
import { lazyPart } from '../../base/controls/lazy-part'
import { Empty, Tabbed } from '../../base/controls/panel'
import { type InspectorTab, useScreen } from '../../base/stores/screen'
import { useSubject } from './subject'

const SummaryTab = lazyPart(async () => (await import('./summary-tab')).SummaryTab, {
  isSoonNeeded: true,
})

const RequestTab = lazyPart(async () => (await import('./request-tab')).RequestTab)
const DiffTab = lazyPart(async () => (await import('./diff-tab')).DiffTab)
const StateTab = lazyPart(async () => (await import('./data-tabs')).StateTab)
const RawTab = lazyPart(async () => (await import('./data-tabs')).RawTab)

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
