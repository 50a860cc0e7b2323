import { type Content, textOf } from '../../log/message'
import { readContent, readResult } from './content'
import { anything, fields, list, text, typeOf } from './lenient-schemas'
import type { Item } from './transcript'

const messageSchema = fields({
  role: text,
  content: anything,
  parts: list,
  name: text,
  tool_call_id: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: list,
  function_call: anything,
})

/** One message of any provider, or one item of a Responses list. A system message is labelled so. */
export function readMessage(raw: unknown): Item[] {
  const {
    role,
    content,
    parts,
    name,
    tool_call_id,
    tool_calls = [],
    function_call,
    ...more
  } = messageSchema.parse(raw)
  const others: Item[] = []

  if ((role === 'tool' || role === 'function') && !parts) {
    return [
      { kind: 'result', callId: tool_call_id, name, content: readResult(content, others) },
      ...others,
    ]
  }

  const blocks = readContent(role ? (parts ?? content) : [raw], others)
  if (role && !['assistant', 'model', 'ai'].includes(role)) {
    const visible = blocks.filter(({ type }) => type === 'text' || type === 'image')
    const label = ['user', 'human'].includes(role) ? undefined : role
    return visible.length > 0 ? [...others, { kind: 'user', content: visible, label }] : others
  }

  const reasoning = more.reasoning_content ?? more.reasoning
  const calls = readContent(
    [...tool_calls, ...(function_call ? [{ function: function_call }] : [])],
    others,
  )
  const reply: Content = [
    ...(reasoning ? [{ type: 'reasoning', text: reasoning } as const] : []),
    ...blocks,
    ...calls,
  ]

  return role || reply.length > 0 ? [{ kind: 'reply', content: reply }, ...others] : others
}

/** A list of messages. The system messages at its start are its system prompt, and a reply in several items is one. */
export function readMessages(messages: readonly unknown[]): {
  system: string | undefined
  items: Item[]
} {
  const system: string[] = []
  const items: Item[] = []

  for (const raw of messages) {
    const isItem = typeOf(raw) !== undefined

    for (const item of readMessage(raw)) {
      const last = items.at(-1)

      if (item.kind === 'user' && item.label && !last) system.push(textOf(item.content))
      else if (item.kind === 'reply' && last?.kind === 'reply' && isItem)
        last.content.push(...item.content)
      else items.push(item)
    }
  }
  return { system: system.length > 0 ? system.join('\n\n') : undefined, items }
}
