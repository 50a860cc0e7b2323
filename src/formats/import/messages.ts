import { tryJson } from '../../log/json'
import { type Block, type Content, IMAGE_TYPES, textContent, textOf } from '../../log/message'
import type { ToolSchema } from '../../log/request'
import { toToolName } from '../../tools/mcp/entry'
import { asText } from '../../tools/output'
import { parametersSchema } from '../../tools/parameters'
import { anything, fields, flag, list, text } from './loose'
import { type Item, kept } from './transcript'

const functionSchema = fields({ name: text, arguments: anything })

/** A part of a message, in the shape of any provider or tool. */
const partSchema = fields({
  type: text,
  text,
  thinking: text,
  refusal: text,
  content: anything,
  summary: list,
  id: text,
  call_id: text,
  tool_use_id: text,
  toolCallId: text,
  name: text,
  input: anything,
  arguments: anything,
  function: functionSchema,
  output: anything,
  response: anything,
  is_error: flag,
  isError: flag,
  image_url: anything,
  mime_type: text,
  source: fields({ media_type: text, data: text }),
})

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

const toolSchema = fields({
  name: text,
  description: text,
  parameters: anything,
  input_schema: anything,
  function: anything,
})

type Part = ReturnType<typeof partSchema.parse>

const TEXTS = ['text', 'input_text', 'output_text', 'summary_text', 'reasoning_text', 'refusal']
const CALLS = [
  'tool_use',
  'tool_call',
  'tool-call',
  'function',
  'function_call',
  'custom_tool_call',
]
const RESULTS = [
  'tool_result',
  'tool-result',
  'tool_call_response',
  'function_call_output',
  'custom_tool_call_output',
]

/** The blocks of some content. Results and unknown parts go to `others`. */
export function readContent(content: unknown, others: Item[] = []): Content {
  if (content === undefined || content === null || content === '') return []
  if (typeof content !== 'object') return textContent(String(content))

  const blocks = [content].flat().flatMap((raw): Block[] => {
    if (typeof raw === 'string') return textContent(raw)

    const part = partSchema.parse(raw)
    const block = blockOf(part)
    if (!block)
      others.push(RESULTS.includes(part.type ?? '') ? resultOf(part, others) : kept(part.type, raw))
    return block ? [block] : []
  })
  return withBreaks(blocks)
}

/** Texts are joined as they are here, so separate ones get a line between them. */
function withBreaks(blocks: Content): Content {
  return blocks.map((block, index) => {
    const before = blocks[index - 1]
    const runsOn =
      block.type === 'text' &&
      before?.type === 'text' &&
      /\S$/.test(before.text.slice(-1)) &&
      /^\S/.test(block.text)
    return runsOn ? { ...block, text: `\n${block.text}` } : block
  })
}

/** A result may be any JSON, and only parts that say their type are parts. */
export function readResult(value: unknown, others: Item[] = []): Content {
  const isParts =
    value instanceof Object &&
    [value]
      .flat()
      .every((part) => /text|image|document|blob/.test(partSchema.parse(part).type ?? ''))
  return readContent(isParts || !(value instanceof Object) ? value : JSON.stringify(value), others)
}

function resultOf(part: Part, others: Item[]): Item {
  const { tool_use_id, toolCallId, call_id, id, name, content, output, response } = part
  const callId = tool_use_id ?? toolCallId ?? call_id ?? id

  return {
    kind: 'result',
    callId,
    name,
    content: readResult(content ?? output ?? response, others),
    isError: part.is_error ?? part.isError,
  }
}

function blockOf(part: Part): Block | undefined {
  const type = part.type ?? (part.function.name ? 'function' : 'text')
  const words =
    part.text ??
    part.thinking ??
    part.refusal ??
    (typeof part.content === 'string' ? part.content : undefined)

  if (TEXTS.includes(type)) return words === undefined ? undefined : { type: 'text', text: words }
  if (/^(redacted_)?thinking$|^reasoning$/.test(type)) {
    const pieces = [...(part.summary ?? []), ...[part.content ?? []].flat()].map((piece) =>
      textOf(readContent(piece)),
    )
    return { type: 'reasoning', text: words ?? pieces.join('\n\n') }
  }
  return CALLS.includes(type) ? callOf(part) : imageOf(part)
}

function callOf({
  type,
  id,
  call_id,
  name,
  input,
  arguments: given,
  function: inner,
}: Part): Block {
  const value = inner.arguments ?? given ?? input ?? {}
  // A custom tool takes free text, which other formats can carry only inside an object.
  const written = asText(type === 'custom_tool_call' ? { input: value } : value)
  const decoded = written.startsWith('"') ? tryJson(written) : undefined

  return {
    type: 'tool-call',
    id: call_id ?? id ?? '',
    name: toToolName(inner.name ?? name ?? '') || 'unnamed',
    arguments: typeof decoded === 'string' ? decoded : written,
  }
}

function imageOf({ image_url, source, mime_type, content }: Part): Block | undefined {
  const url = typeof image_url === 'string' ? image_url : fields({ url: text }).parse(image_url).url
  const [head, fromUrl] = /^data:([^;,]+);base64,/.exec(url ?? '') ?? []
  const mediaType = fromUrl ?? source.media_type ?? mime_type ?? ''
  const data = head ? url?.slice(head.length) : (source.data ?? content)

  return IMAGE_TYPES.includes(mediaType) && typeof data === 'string'
    ? { type: 'image', mediaType, data }
    : undefined
}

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
    const said = blocks.filter(({ type }) => type === 'text' || type === 'image')
    const label = ['user', 'human'].includes(role) ? undefined : role
    return said.length > 0 ? [...others, { kind: 'user', content: said, label }] : others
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
    for (const item of readMessage(raw)) {
      const last = items.at(-1)
      const isItem = fields({ type: text }).parse(raw).type !== undefined

      if (item.kind === 'user' && item.label && !last) system.push(textOf(item.content))
      else if (item.kind === 'reply' && last?.kind === 'reply' && isItem)
        last.content.push(...item.content)
      else items.push(item)
    }
  }
  return { system: system.length > 0 ? system.join('\n\n') : undefined, items }
}

/** Function tools in any provider's shape. One that the provider runs itself has no schema, and is left out. */
export function readTools(definitions: readonly unknown[] | undefined): ToolSchema[] | undefined {
  return definitions?.flatMap((raw) => {
    const outer = toolSchema.parse(raw)
    const {
      name,
      description = '',
      parameters,
      input_schema,
    } = outer.function ? toolSchema.parse(outer.function) : outer
    const schema = parametersSchema.safeParse(parameters ?? input_schema).data ?? { type: 'object' }
    const isHosted = !/^(function|custom|)$/.test(fields({ type: text }).parse(raw).type ?? '')

    return name && !isHosted ? [{ name: toToolName(name), description, parameters: schema }] : []
  })
}
