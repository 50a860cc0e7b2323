import * as z from 'zod'
import type { ChatMessage } from '../../formats/case'
import { isMessage } from '../../formats/import/history'
import { readMessage } from '../../formats/import/messages'
import { fieldsOf } from '../../lib/json'
import { oneLine } from '../../lib/shorten'
import { type Content, callsOf, textOf } from '../../log/message'
import { asText } from '../../tools/output'

const callSchema = z.looseObject({
  id: z.string().optional(),
  function: z.looseObject({ name: z.string(), arguments: z.unknown().optional() }),
})

type ChatCall = z.infer<typeof callSchema>

/** A message's calls, if they are written as OpenAI's API takes them. */
export function callsIn({ tool_calls }: ChatMessage): ChatCall[] {
  return z.array(callSchema).safeParse(tool_calls).data ?? []
}

/** The texts of a message that a form can edit. One with none has a blank one. */
export function textsOfMessage({ content }: ChatMessage): string[] {
  if (!Array.isArray(content)) return [asText(content ?? '')]
  return content.filter(isTextPart).map(({ text }) => text)
}

function isTextPart(part: unknown): part is { text: string } {
  return typeof fieldsOf(part).text === 'string'
}

/** A message with one of those texts changed, and its images kept. */
export function withText(message: ChatMessage, place: number, text: string): ChatMessage {
  const { content } = message
  if (!Array.isArray(content)) return { ...message, content: text }

  const edited = content.filter(isTextPart)[place]
  return {
    ...message,
    content: content.map((part) => (part === edited ? { ...part, text } : part)),
  }
}

export function contentOf(message: ChatMessage): Content {
  return readMessage(message)
    .filter(isMessage)
    .flatMap(({ content }) => content)
}

export function describeMessage(message: ChatMessage): string {
  const content = contentOf(message)
  const [call] = callsOf(content)
  const text = `“${oneLine(textOf(content), 120)}”`

  if (message.role === 'tool') return `the result ${text}`
  return call ? `a call of ${call.name}` : text
}

/** A history with a call and its blank result at the end. */
export function withCall(history: readonly ChatMessage[], name: string): ChatMessage[] {
  const used = new Set(history.flatMap(callsIn).map(({ id }) => id))
  let number = used.size + 1
  while (used.has(`call_${number}`)) number++

  const id = `call_${number}`
  const call = { id, type: 'function', function: { name, arguments: '{}' } }
  return [
    ...history,
    { role: 'assistant', content: '', tool_calls: [call] },
    { role: 'tool', tool_call_id: id, content: '' },
  ]
}

/** A reply takes the results of its calls along. */
export function withoutMessage(history: readonly ChatMessage[], place: number): ChatMessage[] {
  const hasResults = history[place]?.role === 'assistant'
  let end = place + 1
  while (hasResults && history[end]?.role === 'tool') end++

  return history.toSpliced(place, end - place)
}
