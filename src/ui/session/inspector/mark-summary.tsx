import { type ReactNode, useMemo } from 'react'
import { fieldsOf } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import type { LogEvent } from '../../../log/events'
import type { Message } from '../../../log/message'
import { describeEvent } from '../../../trace/describe'
import { TextBlock } from '../../base/controls/text-block'
import { toJson } from '../../base/format'
import { useView } from '../../base/stores/session'
import { Change } from './change'
import { comparable } from './comparable'
import { plainText } from './content-view'

interface MarkProps {
  readonly event: LogEvent
  readonly meaning?: string
}

export function MarkSummary({ event, meaning }: MarkProps): ReactNode {
  if (event.type === 'import/request')
    return <TextBlock label="Original request" text={event.data.body} />
  if (event.type === 'import/record' && event.data.record !== undefined)
    return <TextBlock label={event.data.name} text={toJson(event.data.record)} />

  return (
    <>
      <p className="prose">{describeEvent(event)}</p>
      <p className="muted">{meaning}</p>
      {event.type === 'surface/replace' && <Replacement event={event} />}
      {event.type === 'plan/reject' && <TextBlock label="Reply" text={event.data.reply} />}
      {event.type === 'session/config' && <AgentChange event={event} />}
      {'dag' in event.data && <TextBlock label="Nodes" text={toJson(event.data.dag)} />}
    </>
  )
}

function AgentChange({ event }: { readonly event: LogEvent<'session/config'> }): ReactNode {
  const { trace } = useView()
  const { changes } = event.data

  const before = useMemo(() => {
    const config = fieldsOf(trace.past.stateAt(event.seq).config)
    return toJson(Object.fromEntries(Object.keys(changes).map((key) => [key, config[key]])))
  }, [trace, event.seq, changes])

  if (event.seq === 0) return <TextBlock label="Agent" text={toJson(changes)} />
  return <Change label="Changes" before={before} after={toJson(changes)} />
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
    return <TextBlock label={`${label}: ${count(text.length, 'character')}`} text={text} />
  }

  const [old, now] = [before, messages].map((items) => (items.length === 1 ? items[0] : undefined))

  return (
    <>
      {old && now && (
        <Change label="Change" {...comparable(old.message.content, now.message.content)} />
      )}
      {block('Before', before)}
      {block('After', messages)}
    </>
  )
}
