import { isRecord } from '../../lib/json'
import { type Content, callsOf, textOf } from '../../log/message'
import { isResultPart, readContent, readResult } from './content'
import { fromLangChain } from './langchain-messages'
import { anything, fields, has, list, text, typeOf } from './lenient-schemas'
import { toPlainItems } from './responses-items'
import { type Item, type Reply, unread } from './transcript'

export const ROLE = /^(system|developer|user|human|assistant|model|ai|tool|function)$/i

const messageSchema = fields({
  role: text.transform((role) => (role && ROLE.test(role) ? role.toLowerCase() : role)),
  content: anything,
  parts: list,
  name: text,
  tool_call_id: text,
  toolCallId: text,
  refusal: text,
  thinking: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: list,
  toolCalls: list,
  function_call: anything,
  invalid_tool_calls: list,
  status: text,
  simulated: anything,
})

/** Fields of a message that hold something which the model saw or said, in a form that is not read. */
const UNREAD_FIELDS = ['audio', 'images', 'toolInvocations', 'experimental_attachments']

/** One message of any provider, or one item of a Responses list. A system message is labelled so. */
export function readMessage(raw: unknown): Item[] {
  return [...(toPlainItems(raw) ?? [raw]).flatMap(readPlainMessage), ...unreadFieldsOf(raw)]
}

function unreadFieldsOf(raw: unknown): Item[] {
  if (!isRecord(raw)) return []

  return UNREAD_FIELDS.filter((name) => [raw[name] ?? []].flat().length > 0).map((name) =>
    unread(name, raw[name]),
  )
}

function readPlainMessage(raw: unknown): Item[] {
  const { role, content, parts, name, tool_call_id, tool_calls, function_call, ...more } =
    messageSchema.parse(fromLangChain(raw))
  const others: Item[] = []
  const isResults = Array.isArray(content) && content.some(isResultPart)

  if ((role === 'tool' || role === 'function') && !parts && !isResults) {
    const isError = more.status === 'error' || undefined
    const mark = more.simulated === true && { simulated: true }
    const result = readResult(content, others)
    return [
      {
        kind: 'result',
        callId: tool_call_id ?? more.toolCallId,
        name,
        content: result,
        isError,
        ...mark,
      },
      ...others,
    ]
  }

  if (role && !isMessage(raw) && has(raw, 'message')) return [unread(`${role} message`, raw)]

  const blocks = readContent(
    role ? (parts ?? (more.refusal && !content ? more.refusal : content)) : [raw],
    others,
  )
  if (role && !['assistant', 'model', 'ai'].includes(role)) {
    const visible = blocks.filter(({ type }) => type === 'text' || type === 'image')
    const label = ['user', 'human'].includes(role) ? undefined : role

    if (visible.length < blocks.length) others.push(unread(`${role} message`, raw))
    return visible.length > 0 ? [...others, { kind: 'user', content: visible, label }] : others
  }

  const reasoning = more.reasoning_content ?? more.reasoning ?? (role && more.thinking)
  // LangChain lists a call beside the block that Anthropic gave for it.
  const inBlocks = new Set(callsOf(blocks).map(({ id }) => id))
  const calls = readContent(
    [
      ...(tool_calls ?? more.toolCalls ?? []),
      ...(more.invalid_tool_calls ?? []),
      ...(function_call ? [{ function: function_call }] : []),
    ],
    others,
  ).filter((block) => !(block.type === 'tool-call' && block.id && inBlocks.has(block.id)))
  const reply: Content = [
    ...(reasoning ? [{ type: 'reasoning', text: reasoning } as const] : []),
    ...blocks,
    ...calls,
  ]

  return role || reply.length > 0 ? [{ kind: 'reply', content: reply }, ...others] : others
}

/** An item, with the stretch of a list of messages that it was read from. */
export interface Located<T extends Item = Item> {
  readonly item: T
  readonly from: number
  readonly to: number
}

/** A list of messages. The system messages at its start are its system prompt, and a reply in several items is one. */
export function readMessages(messages: readonly unknown[]): {
  system: string | undefined
  items: Item[]
} {
  const { system, located } = locateMessages(messages)
  return { system, items: located.map(({ item }) => item) }
}

/** As `readMessages`, from the place `start` on, and it says where each item stands. */
export function locateMessages(
  messages: readonly unknown[],
  start = 0,
): { system: string | undefined; located: Located[] } {
  const system: string[] = []
  const located: Located[] = []
  let reply: Reply | undefined

  for (let place = start; place < messages.length; place++) {
    const raw = messages[place]
    const isItem = typeOf(raw) !== undefined && fromLangChain(raw) === raw

    for (const read of readMessage(raw)) {
      const item = orNamedResult(read, reply)
      const last = located.at(-1)
      if (item.kind === 'reply') reply = item

      if (
        item.kind === 'user' &&
        /^(system|developer)$/.test(item.label ?? '') &&
        !last &&
        start === 0
      ) {
        system.push(textOf(item.content))
      } else if (item.kind === 'reply' && last?.item.kind === 'reply' && isItem) {
        last.item.content.push(...item.content)
        located[located.length - 1] = { ...last, to: place + 1 }
      } else {
        located.push({ item, from: place, to: place + 1 })
      }
    }
  }
  return { system: system.length > 0 ? system.join('\n\n') : undefined, located }
}

/** LangChain's tracers give a result the name of its tool as its role. */
function orNamedResult(item: Item, reply: Reply | undefined): Item {
  if (item.kind !== 'user' || !item.label || !reply) return item

  const { label: name, content } = item
  const isCalled = callsOf(reply.content).some((call) => call.name === name)
  return isCalled && name !== 'system' ? { kind: 'result', name, content } : item
}

/** Whether a value is a message with something in it, or an item of a Responses list. */
export function isMessage(raw: unknown): boolean {
  const message = fromLangChain(raw)
  const bodies = ['content', 'parts', 'tool_calls', 'function_call']

  return has(message, 'role')
    ? bodies.some((key) => has(message, key))
    : has(message, 'call_id', 'type')
}
