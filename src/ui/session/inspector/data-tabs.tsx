import type { ReactNode } from 'react'
import { runStateOf } from '../../../debugger/run-state'
import { writeEntry } from '../../../formats/log-file'
import { memoize } from '../../../lib/memoize'
import type { LogEvent } from '../../../log/events'
import { Empty } from '../../base/controls/panel'
import { TextBlock } from '../../base/controls/text-block'
import { toJson } from '../../base/format'
import { useSession, useView } from '../../base/stores/session'
import { useSubject } from './subject'

export function StateTab(): ReactNode {
  return (
    <div className="scroller padded">
      <TextBlock label="Run state at the cursor" text={toJson(runStateOf(useView().state))} />
    </div>
  )
}

/** A live run draws the same events again and again. */
const jsonOf = memoize((event: LogEvent) => toJson(event))

export function RawTab(): ReactNode {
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
        <TextBlock key={event.seq} label={`${event.seq} ${event.type}`} text={jsonOf(event)} />
      ))}
    </div>
  )
}
