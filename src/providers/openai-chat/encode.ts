import type { WireFormat } from '../../agent/provider'
import { memoize } from '../../agent/slice'
import { tryJson } from '../../log/json'
import { type Content, callsOf, type Message, type ToolCall, textOf } from '../../log/message'

const DEFAULT_PARAMS = { stream_options: { include_usage: true } }

/** Fields that the log decides. A parameter of the same name cannot replace them. */
const OWN_FIELDS = ['model', 'messages', 'tools', 'stream']

/** Parameters that servers refuse in a request with no tools. */
const TOOL_FIELDS = ['tool_choice', 'parallel_tool_calls']

const utf8 = new TextEncoder()

export const openAiChatFormat: WireFormat = {
  complete: (config) => ({ ...config, params: { ...DEFAULT_PARAMS, ...config.params } }),

  encode({ system, tools, config, messages, toolChoice }) {
    const hasTools = tools.length > 0
    const barred = hasTools ? OWN_FIELDS : [...OWN_FIELDS, ...TOOL_FIELDS]
    const params = Object.entries({
      ...config.params,
      ...(toolChoice && { tool_choice: toolChoice }),
    })

    const rest = JSON.stringify({
      tools: hasTools ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      stream: true,
      ...Object.fromEntries(
        params.filter(([key, value]) => value !== null && !barred.includes(key)),
      ),
    })
    const head = system ? [encodeItem({ role: 'system', content: system })] : []
    const items = head.concat(messages.map(encodeMessage))
    if (items[0]) items[0] = items[0].subarray(1)

    const start = utf8.encode(`{"model":${JSON.stringify(config.id)},"messages":[`)
    return concat([start, ...items, utf8.encode(`],${rest.slice(1)}`)])
  },
}

// Every request repeats the messages of the last, so each is encoded once.
const encodeMessage = memoize((message: Message) => encodeItem(toWire(message)))

/** A list item, with the comma that goes before all but the first. */
function encodeItem(value: object): Uint8Array {
  return utf8.encode(`,${JSON.stringify(value)}`)
}

function concat(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0))
  let offset = 0

  for (const part of parts) {
    whole.set(part, offset)
    offset += part.length
  }
  return whole
}

function toWire(message: Message): object {
  const { role, content } = message
  if (role === 'user') return { role, content: userContent(content) }
  if (role === 'tool') return { role, tool_call_id: message.callId, content: textOf(content) }

  const calls = callsOf(content).map(encodeCall)
  return { role, content: textOf(content), tool_calls: calls.length > 0 ? calls : undefined }
}

function userContent(content: Content): string | object[] {
  const images = content.filter((block) => block.type === 'image')
  if (images.length === 0) return textOf(content)

  return [
    { type: 'text', text: textOf(content) },
    ...images.map(({ mediaType, data }) => ({
      type: 'image_url',
      image_url: { url: `data:${mediaType};base64,${data}` },
    })),
  ]
}

/** Servers refuse a history whose arguments are not a JSON object, so broken ones go back empty. */
function encodeCall({ id, name, arguments: text }: ToolCall): object {
  const isObject = text.trimStart().startsWith('{') && tryJson(text) !== undefined
  return { id, type: 'function', function: { name, arguments: isObject ? text : '{}' } }
}
