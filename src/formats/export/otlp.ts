import { digest } from '../../lib/digest'
import { parseArguments, stringifyJson } from '../../lib/json'
import { type Block, callsOf } from '../../log/message'
import type { Model } from '../../log/request'
import { presetIdOf } from '../../providers/presets'
import { SIMULATED, UNANSWERED } from '../import/otlp/attributes'
import { type Dialogue, type DialogueMessage, type DialogueReply, withImageNotes } from './dialogue'
import type { Writer } from './writer'

const [INTERNAL, CLIENT] = [1, 3]
const FAILED = 2
/** Past this many messages, a request lists only the new ones, or the file would grow with the square of the session. */
const WHOLE_HISTORY = 100

interface SpanFields {
  readonly name: string
  readonly kind: number
  readonly began: number
  readonly time: number
  readonly error?: string
  readonly callId?: string
  readonly attributes: Record<string, unknown>
}

const RESOURCE = { attributes: toAttributes({ 'service.name': 'stepwell' }) }

const HEAD = `{"resourceSpans":[{"resource":${JSON.stringify(RESOURCE)},"scopeSpans":[{"scope":{"name":"stepwell"},"spans":[`

/** The conventions' names for providers, where a preset has another. */
const PROVIDERS: Record<string, string> = {
  azure: 'azure.ai.openai',
  gemini: 'gcp.gemini',
  mistral: 'mistral_ai',
  moonshot: 'moonshot_ai',
  xai: 'x_ai',
}

/** An imported model has no address, so only its name can tell its preset. */
const MAKERS = [
  [/^(models\/)?gemini/, 'gemini'],
  [/^claude/, 'anthropic'],
  [/^deepseek/, 'deepseek'],
  [/^grok/, 'xai'],
  [/^mistral/, 'mistral'],
] as const

/** One trace for each session. A sub-agent is in its parent's, under the call that started it. */
export function otlpWriter(): Writer {
  const traces = new Map<string, string>()

  const session = (dialogue: Dialogue): string[] => {
    const { id, parent } = dialogue.info
    const parentTrace = parent?.callId && traces.get(parent.id)
    const traceId = parentTrace || (digest(id) + digest(id, 'trace')).slice(0, 32)

    traces.set(id, traceId)
    return toSpans(
      dialogue,
      traceId,
      parentTrace ? spanIdOf(parent.id, `call ${parent.callId}`) : undefined,
    )
  }
  return { head: () => HEAD, session, joint: ',', end: ']}]}]}\n' }
}

function spanIdOf(session: string, part: string): string {
  return digest(session, part).slice(0, 16)
}

/** A span for each turn, with one under it for each request and call. */
function toSpans(dialogue: Dialogue, traceId: string, under: string | undefined): string[] {
  const { info, name, config, turns } = dialogue
  const spans: object[] = []
  const history: object[] = []
  let sent = 0

  const add = (
    { began, time, error, attributes, callId, ...span }: SpanFields,
    parentSpanId = under,
  ): string => {
    const spanId = spanIdOf(info.id, callId ? `call ${callId}` : String(spans.length))
    const all = {
      'gen_ai.operation.name': span.name.split(' ')[0],
      'gen_ai.conversation.id': info.id,
      ...attributes,
      'error.type': error && '_OTHER',
    }
    const times = { startTimeUnixNano: nanoseconds(began), endTimeUnixNano: nanoseconds(time) }

    spans.push({
      traceId,
      spanId,
      parentSpanId,
      ...span,
      ...times,
      attributes: toAttributes(all),
      status: error ? { code: FAILED, message: error } : undefined,
    })
    return spanId
  }

  for (const { began, time, ending, messages } of turns) {
    const attributes = {
      'gen_ai.agent.name': name,
      'stepwell.session.name': name,
      'gen_ai.provider.name': providerOf(config),
    }
    const turn = add({
      name: `invoke_agent ${name}`,
      kind: INTERNAL,
      began,
      time,
      error: ending,
      attributes,
    })

    for (const message of messages) {
      if (message.role === 'assistant') {
        const isDelta = sent > 0 && history.length > WHOLE_HISTORY
        add(chatSpan(dialogue, message, history.slice(isDelta ? sent : 0), isDelta), turn)
        for (const span of toolSpans(message)) add(span, turn)
        sent = history.length + 1
      }
      history.push(...toMessages(message))
    }
  }

  const all = turns.flatMap(({ messages }) => messages)
  const unanswered = all.slice(all.findLastIndex(({ role }) => role === 'assistant') + 1)
  const time = unanswered.at(-1)?.time
  const attributes = {
    'gen_ai.input.messages': stringifyJson(unanswered.flatMap(toMessages)),
    'stepwell.input.is_delta': true,
  }

  // No request holds the messages after the last reply, so they get a span of their own.
  if (time !== undefined) add({ name: UNANSWERED, kind: INTERNAL, began: time, time, attributes })
  return spans.map((span) => JSON.stringify(span))
}

function chatSpan(
  { system, tools }: Dialogue,
  reply: DialogueReply,
  input: object[],
  isDelta: boolean,
): SpanFields {
  const { config, usage, began, time, content, isCutOff } = reply
  const finish = isCutOff ? 'length' : callsOf(content).length > 0 ? 'tool_call' : 'stop'

  const attributes = {
    'gen_ai.provider.name': providerOf(config),
    'gen_ai.request.model': config.id,
    'gen_ai.response.finish_reasons': [finish],
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cachedTokens,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
    'gen_ai.system_instructions':
      system && !isDelta ? JSON.stringify([{ type: 'text', content: system }]) : undefined,
    'gen_ai.tool.definitions':
      tools.length > 0 && !isDelta
        ? stringifyJson(tools.map((tool) => ({ type: 'function', ...tool })))
        : undefined,
    'gen_ai.input.messages': stringifyJson(input),
    'gen_ai.output.messages': stringifyJson([
      { role: 'assistant', parts: content.map(toPart), finish_reason: finish },
    ]),
    'stepwell.input.is_delta': isDelta || undefined,
  }
  return { name: `chat ${config.id}`, kind: CLIENT, began, time, attributes }
}

/** A call with no result has a span too, since a sub-agent may be under it. */
function toolSpans(reply: DialogueReply): SpanFields[] {
  return reply.calls.map(({ result, ...call }) => {
    const text = result && withImageNotes(result.content)
    const attributes = {
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': call.id,
      'gen_ai.tool.call.arguments': call.arguments,
      'gen_ai.tool.call.result': text,
      [SIMULATED]: result?.simulated,
    }
    return {
      name: `execute_tool ${call.name}`,
      kind: INTERNAL,
      callId: call.id,
      began: result?.began ?? reply.time,
      time: result?.time ?? reply.time,
      error: result?.isError ? 'The call failed.' : undefined,
      attributes,
    }
  })
}

function toMessages(message: DialogueMessage | DialogueReply): object[] {
  const results = (message.role === 'assistant' ? message.calls : []).flatMap(({ id, result }) =>
    result
      ? {
          role: 'tool',
          parts: [{ type: 'tool_call_response', id, response: withImageNotes(result.content) }],
        }
      : [],
  )
  return [{ role: message.role, parts: message.content.map(toPart) }, ...results]
}

function toPart(block: Block): object {
  if (block.type === 'image')
    return { type: 'blob', modality: 'image', mime_type: block.mediaType, content: block.data }
  if (block.type !== 'tool-call') return { type: block.type, content: block.text }

  return {
    type: 'tool_call',
    id: block.id,
    name: block.name,
    arguments: parseArguments(block.arguments) ?? block.arguments,
  }
}

function providerOf(config: Model): string {
  const isImported = !config.baseUrl && !config.preset
  const maker = isImported ? MAKERS.find(([pattern]) => pattern.test(config.id))?.[1] : undefined
  const preset = maker ?? presetIdOf(config)

  return preset === 'custom' ? config.api.replace(/-.*/, '') : (PROVIDERS[preset] ?? preset)
}

function nanoseconds(ms: number): string {
  return String(BigInt(Math.round(ms)) * 1_000_000n)
}

function toAttributes(values: Record<string, unknown>): object[] {
  return Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: toValue(value) },
  )
}

function toValue(value: unknown): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toValue) } }
  if (typeof value === 'number') return { intValue: String(Math.round(value)) }
  return typeof value === 'boolean' ? { boolValue: value } : { stringValue: value }
}
