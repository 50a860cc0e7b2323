import * as z from 'zod'
import type { StreamEnd } from '../../agent/provider'
import type { Chunk } from '../../log/chunks'
import { tryJson } from '../../log/json'
import type { Usage } from '../../log/request'
import { fail, refusal } from '../errors'
import type { Decoder } from '../event-stream'

const text = z.string().nullish()
const count = z.number().nullish()

const partSchema = z.object({ text, thinking: z.array(z.object({ text })).nullish() })

const callSchema = z.object({
  index: count,
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
})

const deltaSchema = z.object({
  content: z.union([z.string(), z.array(partSchema)]).nullish(),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z.array(callSchema).nullish(),
})

const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
})

const choiceSchema = z.object({
  delta: deltaSchema.nullish(),
  /** Stands for `delta` when a server answers in one piece. */
  message: deltaSchema.nullish(),
  finish_reason: text,
})

const eventSchema = z.object({
  choices: z.array(choiceSchema).nullish(),
  usage: usageSchema.nullish(),
  error: z.unknown().optional(),
})

export class ChatDecoder implements Decoder {
  done = false
  #finish: string | undefined
  #usage: Usage | undefined
  /** The calls so far, as the provider numbers and names them. */
  readonly #calls: { index?: number | null; id?: string | null; named: boolean }[] = []

  /** A finish reason counts as the end marker too: some servers never send `[DONE]`. */
  get end(): StreamEnd | undefined {
    if (!this.done && !this.#finish) return undefined
    return { finish: this.#finish === 'length' ? 'length' : 'stop', usage: this.#usage }
  }

  read(data: string, chunks: Chunk[]): void {
    this.done ||= data === '[DONE]'
    if (this.done || data === '') return

    const event = eventSchema.safeParse(tryJson(data)).data
    if (!event) throw fail('server', `The server sent an unreadable event: ${data}`)
    if (event.error) throw refusal(data)
    if (event.usage) this.#usage = toUsage(event.usage)

    const choice = event.choices?.[0]
    const delta = choice?.delta ?? choice?.message
    this.#finish = choice?.finish_reason || this.#finish
    if (!delta) return

    readWords(delta, chunks)
    for (const call of delta.tool_calls ?? []) chunks.push(this.#readCall(call))
  }

  /** Providers leave out or reuse `index`, so a new id also opens a new call. */
  #readCall({ index, id, function: part }: z.infer<typeof callSchema>): Chunk {
    const calls = this.#calls
    let at = calls.findLastIndex((call) => typeof index !== 'number' || call.index === index)

    const known = calls[at]
    const isUnmarkedNext = typeof index !== 'number' && !id && part?.name && known?.named
    const isNew = !known || (id && known.id && id !== known.id) || isUnmarkedNext
    const call = isNew ? { index, id: undefined, named: false } : known
    if (isNew) at = calls.push(call) - 1

    const opening = {
      ...(id && !call.id ? { id } : {}),
      ...(part?.name && !call.named ? { name: part.name } : {}),
    }
    call.id ||= id
    call.named ||= Boolean(part?.name)

    const value = part?.arguments ?? ''
    const piece = typeof value === 'string' ? value : JSON.stringify(value)
    return { kind: 'tool-call', index: at, ...opening, text: piece }
  }
}

function readWords(delta: z.infer<typeof deltaSchema>, chunks: Chunk[]): void {
  const add = (kind: 'text' | 'reasoning', words: string | null | undefined): void => {
    if (words) chunks.push({ kind, text: words })
  }

  add('reasoning', delta.reasoning_content || delta.reasoning)
  if (!Array.isArray(delta.content)) {
    add('text', delta.content || delta.refusal)
    return
  }

  for (const part of delta.content) {
    for (const thought of part.thinking ?? []) add('reasoning', thought.text)
    add('text', part.text)
  }
}

/** The total shows when a provider leaves reasoning out of its completion count. */
function toUsage(usage: z.infer<typeof usageSchema>): Usage {
  const inputTokens = usage.prompt_tokens ?? 0

  return {
    inputTokens,
    outputTokens: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - inputTokens),
    cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? undefined,
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens ?? undefined,
  }
}
