import { tryJson } from '../../lib/json'
import { callsOf, textOf } from '../../log/message'
import { jsonObjectSchema, type Usage } from '../../log/request'
import { readContent, readResult } from './content'
import { amount, has, list, text } from './lenient-schemas'
import { readMessages } from './messages'
import { listUnder, type Span, spansIn, UNANSWERED } from './otlp-spans'
import { type Exchange, toThreads } from './threads'
import { readTools } from './tools'
import { type CallResult, type ImportFormat, type Item, kept, type Transcript } from './transcript'

const CHATS = ['chat', 'generate_content', 'text_completion', 'LLM', UNANSWERED]
const TOOLS = ['execute_tool', 'TOOL']
const PARAMS = [
  'temperature',
  'top_p',
  'top_k',
  'max_tokens',
  'seed',
  'frequency_penalty',
  'presence_penalty',
]

export const otlp: ImportFormat = {
  name: 'an OTLP trace',
  recognises: ([first]) => has(first, 'resourceSpans'),

  read(records) {
    const spans = spansIn(records)
    // Each turn of a conversation may be a trace of its own.
    const conversations = new Map(
      spans.flatMap((span) => {
        const id = first(span, 'gen_ai.conversation.id', 'session.id')
        return id ? [[span.traceId, id]] : []
      }),
    )
    const groups = new Map<unknown, Span[]>()

    for (const span of spans) {
      const key = conversations.get(span.traceId) ?? span.traceId
      const group = groups.get(key) ?? []

      group.push(span)
      groups.set(key, group)
    }
    return [...groups.values()].map(toTranscript)
  },
}

function first({ attributes }: Span, ...keys: string[]): unknown {
  return keys.map((key) => attributes.get(key)).find((value) => value !== undefined)
}

function structured(value: unknown): unknown {
  return typeof value === 'string' ? (tryJson(value) ?? value) : value
}

function isOf(kinds: readonly string[], span: Span): boolean {
  return kinds.includes(String(first(span, 'gen_ai.operation.name', 'openinference.span.kind')))
}

/** The longest conversation is the session, and any others are its sub-agents. */
function toTranscript(spans: readonly Span[]): Transcript {
  const unused = new Set(spans.filter((span) => !isOf(CHATS, span)))
  const threads = toThreads(spans.filter((span) => isOf(CHATS, span)).map(toExchange)).map(
    ({ items }) => ({ items: withToolSpans(items, unused) }),
  )
  const [main, ...children] = threads.sort((a, b) => b.items.length - a.items.length)
  const name = spans.map((span) => text.parse(first(span, 'gen_ai.agent.name'))).find(Boolean)

  return {
    name,
    children,
    items: [...Array.from(unused, (span) => kept(span.name, span.raw)), ...(main?.items ?? [])],
  }
}

/** Takes each call's times from its tool span, and also its result if no later request holds that. */
function withToolSpans(items: readonly Item[], unused: Set<Span>): Item[] {
  const tools = [...unused].filter((span) => isOf(TOOLS, span))
  const idOf = (span: Span): unknown =>
    first(span, 'gen_ai.tool.call.id', 'tool_call.id', 'tool.id')
  const byId = new Map(tools.map((span) => [idOf(span), span]))
  const answered = new Set(items.flatMap((item) => (item.kind === 'result' ? [item.callId] : [])))
  const timed = new Map<string | undefined, Partial<CallResult>>()

  return items.flatMap((item): Item[] => {
    if (item.kind === 'result') return [{ ...item, ...timed.get(item.callId) }]

    const results = (item.kind === 'reply' ? callsOf(item.content) : []).flatMap(
      ({ id, name }): Item[] => {
        const isNamesake = (span: Span): boolean =>
          unused.has(span) && !idOf(span) && first(span, 'gen_ai.tool.name', 'tool.name') === name
        const span = byId.get(id) ?? tools.find(isNamesake)
        if (!span) return []

        const known = { began: span.began, time: span.time, isError: span.error !== undefined }
        const value = first(span, 'gen_ai.tool.call.result', 'output.value') ?? span.error
        unused.delete(span)
        timed.set(id, known)
        return answered.has(id) || answered.has(undefined) || value === undefined
          ? []
          : [{ kind: 'result', callId: id, content: readResult(value), ...known }]
      },
    )
    return [item, ...results]
  })
}

function toExchange(span: Span): Exchange {
  const { attributes, began, time, error } = span
  const messagesOf = (side: string): unknown[] =>
    list.parse(structured(attributes.get(`gen_ai.${side}.messages`))) ??
    listUnder(attributes, `llm.${side}_messages`).map(fromOpenInference)

  const { system: leading, items: input } = readMessages(messagesOf('input'))
  const instructions = attributes.get('gen_ai.system_instructions')
  const reply = readMessages(messagesOf('output').slice(0, 1)).items.find(
    (item) => item.kind === 'reply',
  )
  const definitions =
    list.parse(structured(attributes.get('gen_ai.tool.definitions'))) ??
    listUnder(attributes, 'llm.tools').map((tool) => structured(tool.get('tool.json_schema')))

  const setup = {
    model: text.parse(
      first(span, 'gen_ai.request.model', 'llm.model_name', 'gen_ai.response.model'),
    ),
    system:
      instructions === undefined
        ? leading
        : textOf(readContent(list.parse(structured(instructions)) ?? instructions)),
    tools: definitions.length > 0 ? readTools(definitions) : undefined,
    params: paramsOf(span),
  }
  const outcome: Item = error
    ? { kind: 'failure', message: error, began, time }
    : { kind: 'reply', content: reply?.content ?? [], usage: usageOf(span), began, time }

  // Content is opt-in. Without it, the requests of a trace are taken as one conversation.
  return {
    setup,
    input,
    output: isOf([UNANSWERED], span) ? [] : [outcome],
    time: began,
    isDelta: input.length === 0 || attributes.get('stepwell.input.is_delta') === true,
  }
}

function fromOpenInference(message: Map<string, unknown>): unknown {
  const parts = listUnder(message, 'message.contents').map((part) => ({
    type: part.get('message_content.type'),
    text: part.get('message_content.text'),
    image_url: part.get('message_content.image.image.url'),
  }))
  const calls = listUnder(message, 'message.tool_calls').map((call) => ({
    id: call.get('tool_call.id'),
    function: {
      name: call.get('tool_call.function.name'),
      arguments: call.get('tool_call.function.arguments'),
    },
  }))

  const [role, name, tool_call_id, content = parts] = [
    'role',
    'name',
    'tool_call_id',
    'content',
  ].map((field) => message.get(`message.${field}`))
  return { role, name, tool_call_id, content, tool_calls: calls }
}

function paramsOf({ attributes }: Span): Record<string, unknown> | undefined {
  const { model, messages, tools, stream, stream_options, ...given } =
    jsonObjectSchema.safeParse(structured(attributes.get('llm.invocation_parameters'))).data ?? {}
  const named = PARAMS.filter((name) => attributes.has(`gen_ai.request.${name}`)).map((name) => [
    name,
    attributes.get(`gen_ai.request.${name}`),
  ])
  const params = { ...given, ...Object.fromEntries(named) }

  return Object.keys(params).length > 0 ? params : undefined
}

function usageOf(span: Span): Usage | undefined {
  const counted = (...keys: string[]): number | undefined => amount.parse(first(span, ...keys))
  const inputTokens = counted(
    'gen_ai.usage.input_tokens',
    'gen_ai.usage.prompt_tokens',
    'llm.token_count.prompt',
  )
  const outputTokens = counted(
    'gen_ai.usage.output_tokens',
    'gen_ai.usage.completion_tokens',
    'llm.token_count.completion',
  )
  if ((inputTokens ?? outputTokens) === undefined) return undefined

  return {
    inputTokens: inputTokens ?? 0,
    outputTokens: outputTokens ?? 0,
    cachedTokens: counted(
      'gen_ai.usage.cache_read.input_tokens',
      'llm.token_count.prompt_details.cache_read',
    ),
    cacheWriteTokens: counted(
      'gen_ai.usage.cache_creation.input_tokens',
      'gen_ai.usage.cache_write.input_tokens',
      'llm.token_count.prompt_details.cache_write',
    ),
    reasoningTokens: counted(
      'gen_ai.usage.reasoning.output_tokens',
      'llm.token_count.completion_details.reasoning',
    ),
  }
}
