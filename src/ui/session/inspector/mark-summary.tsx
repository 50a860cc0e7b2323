import { type ReactNode, useMemo } from 'react'
import { count } from '../../../lib/numbers'
import type { LogEvent } from '../../../log/events'
import type { Message } from '../../../log/message'
import { describeEvent } from '../../../trace/describe'
import { TextBlock } from '../../base/controls/text-block'
import { toJson } from '../../base/format'
import { useView } from '../../base/stores/session'
import { plainText } from './content-view'

interface MarkProps {
  readonly event: LogEvent
  readonly meaning?: string
}

export function MarkSummary({ event, meaning }: MarkProps): ReactNode {
  return (
    <>
      <p className="prose">{describeEvent(event)}</p>
      <p className="muted">{meaning}</p>
      {event.type === 'surface/replace' && <Replacement event={event} />}
      {event.type === 'plan/reject' && <TextBlock label="Reply" text={event.data.reply} />}
      {event.type === 'session/config' && (
        <TextBlock label="Changes" text={toJson(event.data.changes)} />
      )}
      {'dag' in event.data && <TextBlock label="Nodes" text={toJson(event.data.dag)} />}
    </>
  )
}

function Replacement({ event }: { readonly event: LogEvent<'surface/replace'> }): ReactNode {
  const { trace } = useView()
  const { first, last, messages } = event.data

  const before = useMemo(() => {
    const { items } = trace.past.stateAt(event.seq).surface
    const indexOf = (wanted: number): number => items.findIndex(({ id }) => id === wanted)
    return items.slice(indexOf(first), indexOf(last) + 1)
  }, [trace, event.seq, first, last])

  const block = (label: string, items: readonly { message: Message }[]): ReactNode => {
    const text = items
      .map(({ message }) => `${message.role}: ${plainText(message.content)}`)
      .join('\n\n')
    return (
      <TextBlock label={`${label}: ${count(text.length, 'character')}`} text={text} foldAt={200} />
    )
  }

  return (
    <>
      {block('Before', before)}
      {block('After', messages)}
    </>
  )
}
