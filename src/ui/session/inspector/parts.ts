import { sameJson } from '../../../lib/json'
import { count } from '../../../lib/numbers'
import { callsOf, type Message, textOf } from '../../../log/message'
import { lengthOf } from '../../../trace/context-ledger'
import { describeSource } from '../../../trace/describe'
import { type ContextPart, promptSize } from '../../../trace/overview/context'
import type { Trace } from '../../../trace/trace'
import type { Rebuilt } from './rebuilt'
import { sharesOf } from './shares'

/** One piece of a request, and who put it there. */
export interface Part {
  readonly group: ContextPart
  readonly source: string
  readonly text: string
  readonly value: unknown
  /** An estimate of its share of the request's input. */
  readonly tokens: number
  /** The event that put the part in the request. */
  readonly seq: number | undefined
}

/** A request's parts, in the order in which providers cache them. */
export function partsOf({ request, seq, span, items }: Rebuilt, trace: Trace): Part[] {
  const { system, tools, messages, purpose } = request
  const events = trace.log.eventsIn(0, seq)
  const opened = events.findLast(({ type }) => type === 'request/open')?.seq
  const configured = (key: string): number | undefined =>
    events.findLast((event) => event.type === 'session/config' && key in event.data.changes)?.seq

  const { rate, parts: shares } = sharesOf(request, span, trace)
  const prompt = promptSize(request)
  // An imported log may lack some of its prompt, and what it has is not charged for the rest.
  const promptRate = Math.min(rate, shares.prompt / prompt)

  const parts: Part[] = []
  if (tools.length > 0) {
    const text = tools.map(({ name }) => name).join(', ')
    parts.push({
      group: 'prompt',
      source: count(tools.length, 'tool'),
      text,
      value: tools,
      tokens: (prompt - system.length) * promptRate,
      seq: configured('tools'),
    })
  }
  if (system) {
    const [source, from] =
      purpose === 'main' ? ['system prompt', configured('system')] : [`${purpose} prompt`, opened]
    parts.push({
      group: 'prompt',
      source,
      text: system,
      value: system,
      tokens: system.length * promptRate,
      seq: from,
    })
  }

  for (const message of messages) {
    const from = items.get(message)?.seq
    const [event] = from === undefined ? [] : trace.log.eventsIn(from, from + 1)
    const change = event?.type === 'surface/replace' ? ` · ${event.data.reason}` : ''

    const calls = callsOf(message.content).map((call) => `${call.name} ${call.arguments}`)
    const text = [textOf(message.content), ...calls].join(' ')
    const place = from ?? (purpose === 'main' ? undefined : opened)
    parts.push({
      group: message.role,
      source: authorOf(message) + change,
      text,
      value: [message.role, text],
      tokens: lengthOf(message.content) * rate,
      seq: place,
    })
  }
  return parts
}

/** How many parts two requests share from their start. A provider can cache only that prefix. */
export function sharedPrefix(parts: readonly Part[], previous: readonly Part[]): number {
  const index = parts.findIndex((part, place) => !sameJson(part.value, previous[place]?.value))
  return index < 0 ? parts.length : index
}

const SHOWN = { least: 8, most: 20 }

/**
 * The parts that are listed at first: the `prompt` at the top, and the messages from `start` to `end`.
 * Those are the latest, unless the request stops sharing its prefix before them.
 */
export function firstShown(
  parts: readonly Part[],
  shared = Infinity,
): { prompt: number; start: number; end: number } {
  const prompt = parts.filter(({ group }) => group === 'prompt').length
  const start = Math.max(prompt, Math.min(parts.length - SHOWN.least, shared))
  return { prompt, start, end: Math.min(parts.length, start + SHOWN.most) }
}

function authorOf(message: Message): string {
  if (message.role === 'user') return describeSource(message.source)
  return message.role === 'tool' ? 'tool result' : 'model'
}
