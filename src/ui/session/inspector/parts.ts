import { sameJson, stringifyJson } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import { callsOf, type Message, textOf } from '../../../log/message'
import { describeSource } from '../../../trace/describe'
import type { Trace } from '../../../trace/trace'
import type { Rebuilt } from './rebuilt'

export const GROUPS = ['Tools', 'System', 'User', 'Plugins', 'Model', 'Results'] as const

/** One piece of a request, and who put it there. */
export interface Part {
  readonly group: (typeof GROUPS)[number]
  readonly source: string
  readonly text: string
  readonly value: unknown
  readonly size: number
  /** The event that put the part in the request. */
  readonly seq: number | undefined
}

/** A request's parts, in the order in which providers cache them. */
export function partsOf({ request, seq, items }: Rebuilt, trace: Trace): Part[] {
  const { system, tools, messages, purpose } = request
  const events = trace.log.eventsIn(0, seq)
  const opened = events.findLast(({ type }) => type === 'request/open')?.seq
  const configured = (key: string): number | undefined =>
    events.findLast((event) => event.type === 'session/config' && key in event.data.changes)?.seq

  const parts: Omit<Part, 'size'>[] = []
  if (tools.length > 0) {
    const text = tools.map(({ name }) => name).join(', ')
    parts.push({
      group: 'Tools',
      source: count(tools.length, 'tool'),
      text,
      value: tools,
      seq: configured('tools'),
    })
  }
  if (system) {
    const [source, from] =
      purpose === 'main' ? ['system prompt', configured('system')] : [`${purpose} prompt`, opened]
    parts.push({ group: 'System', source, text: system, value: system, seq: from })
  }

  for (const message of messages) {
    const from = items.get(message)?.seq
    const [event] = from === undefined ? [] : trace.log.eventsIn(from, from + 1)
    const change = event?.type === 'surface/replace' ? ` · ${event.data.reason}` : ''
    const { group, source } = originOf(message)

    const calls = callsOf(message.content).map((call) => `${call.name} ${call.arguments}`)
    const text = [textOf(message.content), ...calls].join(' ')
    const place = from ?? (purpose === 'main' ? undefined : opened)
    parts.push({ group, source: source + change, text, value: [message.role, text], seq: place })
  }
  return parts.map((part) => ({ ...part, size: stringifyJson(part.value).length }))
}

/** How many parts two requests share from their start. A provider can cache only that prefix. */
export function sharedPrefix(parts: readonly Part[], previous: readonly Part[]): number {
  const index = parts.findIndex((part, place) => !sameJson(part.value, previous[place]?.value))
  return index < 0 ? parts.length : index
}

function originOf(message: Message): Pick<Part, 'group' | 'source'> {
  if (message.role === 'assistant') return { group: 'Model', source: 'model' }
  if (message.role === 'tool') return { group: 'Results', source: 'tool result' }
  return {
    group: message.source.kind === 'user' ? 'User' : 'Plugins',
    source: describeSource(message.source),
  }
}
