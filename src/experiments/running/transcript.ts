import type { Result } from '../../formats/result'
import { head } from '../../lib/shorten'
import { callsOf, type Message, type ToolCall, textOf } from '../../log/message'
import { contentAt, type Span } from '../../trace/span'
import type { Trace } from '../../trace/trace'

/** The label of a simulated user's messages. */
export const SIMULATED = 'simulated user'

const SHOWN_CHARS = 1000
const JUDGED_RESULT_CHARS = 4000

/** The messages of each turn of a run, without those of plugins. Unlike the surface, compaction does not cut them. */
export function turnsOf({ spans }: Trace): Message[][] {
  const turns: Message[][] = []

  for (const span of spans) {
    const message = messageIn(span)
    if (span.kind === 'turn') turns.push([])
    if (message) turns.at(-1)?.push(message)
  }
  return turns
}

function messageIn(span: Span): Message | undefined {
  const said = contentAt(span, Infinity)
  if (!said) return undefined

  const { content, isError } = said
  if (span.kind === 'call')
    return { role: 'tool', callId: span.start.data.callId, content, isError }
  if (span.kind === 'request' && span.purpose === 'main') return { role: 'assistant', content }

  const isUsers = span.kind === 'message' && span.message.source.kind === 'user'
  return isUsers ? { role: 'user', content, source: span.message.source } : undefined
}

/** What a result keeps of a conversation. */
export function shortTurnsOf(trace: Trace): Result['turns'] {
  return turnsOf(trace).map((messages) => {
    const sent = messages.find((message) => message.role === 'user')
    const reply = messages.findLast(({ role }) => role === 'assistant')

    return {
      user: head(textOf(sent?.content ?? []), SHOWN_CHARS),
      reply: head(textOf(reply?.content ?? []), SHOWN_CHARS),
      ...(sent?.source.label === SIMULATED && { isSimulated: true }),
    }
  })
}

/** One thing that was said or done. Those of the history have no turn. */
export interface Line {
  readonly turn?: number
  readonly from: 'user' | 'agent' | 'tool'
  readonly text: string
}

/** A whole conversation, as its judge reads it. */
export function linesOf(history: readonly Message[], trace: Trace): Line[] {
  const own = turnsOf(trace).flatMap((messages, place) =>
    messages.flatMap(linesIn).map((line) => ({ turn: place + 1, ...line })),
  )
  return [...history.flatMap(linesIn), ...own]
}

function linesIn({ role, content }: Message): Line[] {
  if (role === 'user') return [{ from: 'user', text: textOf(content) }]
  if (role === 'tool') return [{ from: 'tool', text: head(textOf(content), JUDGED_RESULT_CHARS) }]

  return [textOf(content), ...describeCalls(callsOf(content))]
    .filter(Boolean)
    .map((text) => ({ from: 'agent', text }))
}

export function describeCalls(calls: readonly ToolCall[]): string[] {
  return calls.map((call) => `Calls ${call.name} ${call.arguments}`)
}
