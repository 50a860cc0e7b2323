import * as z from 'zod'
import { sameJson } from '../../lib/json'
import { type Message, textOf } from '../../log/message'
import type { Usage } from '../../log/request'
import { amount, anything, fields, has, list, maybe, moment, text } from './lenient-schemas'
import { readMessage, readMessages } from './messages'
import { type ImportFormat, type Item, kept, type Reply } from './transcript'

const countsSchema = maybe(
  z.object({
    input_tokens: z.number(),
    output_tokens: z.number(),
    cached_input_tokens: amount,
    reasoning_output_tokens: amount,
  }),
)

const payloadSchema = fields({
  type: text,
  model: text,
  effort: text,
  instructions: text,
  message: text,
  num_turns: amount,
  replacement_history: list,
  base_instructions: fields({ text }),
  info: fields({ last_token_usage: countsSchema, total_token_usage: anything }),
})

const lineSchema = fields({ type: text, timestamp: moment, payload: anything })

type Payload = z.infer<typeof payloadSchema>

/** What Codex itself puts in user messages. */
const CONTEXT = /^\s*(<(environment_context|user_instructions|turn_aborted|skill)|# AGENTS\.md)/

export const codex: ImportFormat = {
  name: 'Codex',
  recognises: (records) => records.some((record) => has(record, 'type', 'payload', 'timestamp')),

  read(records) {
    const reader = new Reader()
    for (const record of records) reader.add(record)
    return [{ items: reader.items }]
  },
}

class Reader {
  readonly items: Item[] = [{ kind: 'setup', api: 'openai-responses' }]
  /** The latest reply, and whether further items still belong to it. */
  #reply: Reply | undefined
  #isOpen = false
  #total: unknown
  readonly #prompts: symbol[] = []

  add(record: unknown): void {
    const { type, timestamp: time, payload: raw } = lineSchema.parse(record)
    const payload = payloadSchema.parse(raw)

    if (type === 'response_item') {
      for (const item of readMessage(raw)) this.#addItem({ ...item, time })
    } else {
      this.items.push(
        ...this.#meaningOf(type, payload).map((item) => ({ ...item, time })),
        kept(payload.type ?? type, record, time),
      )
    }
  }

  /** A step's items come one by one, and the next step begins after a result or a message. */
  #addItem(item: Item): void {
    if (item.kind === 'reply' && this.#reply && this.#isOpen) {
      Object.assign(this.#reply, {
        time: item.time,
        content: [...this.#reply.content, ...item.content],
      })
      return
    }

    if (item.kind !== 'record') this.#isOpen = item.kind === 'reply'
    if (item.kind === 'reply') this.#reply = item
    if (item.kind !== 'user') return void this.items.push(item)

    const label = item.label ?? (CONTEXT.test(textOf(item.content)) ? 'context' : undefined)
    const ref = Symbol()
    if (!label) this.#prompts.push(ref)
    this.items.push({ ...item, label, ref })
  }

  #meaningOf(type: string | undefined, payload: Payload): Item[] {
    const { model, effort, num_turns = 1, replacement_history, message = '' } = payload

    switch (type === 'event_msg' ? payload.type : type) {
      case 'session_meta':
        return [{ kind: 'setup', system: payload.base_instructions.text ?? payload.instructions }]
      case 'turn_context':
        return [{ kind: 'setup', model, params: effort ? { reasoning: { effort } } : undefined }]
      case 'token_count':
        return this.#count(payload.info)
      case 'thread_rolled_back': {
        const [first] = num_turns > 0 ? this.#prompts.splice(-num_turns) : []
        return first ? [{ kind: 'replace', reason: 'rewind', first }] : []
      }
      case 'compacted':
        this.#isOpen = false
        return [
          {
            kind: 'replace',
            reason: 'summary',
            messages: toMessages(replacement_history ?? [{ role: 'user', content: message }]),
          },
        ]
      default:
        return []
    }
  }

  /** A count is repeated whenever the rate limits are reported, with the same total. */
  #count({ last_token_usage: counts, total_token_usage: total }: Payload['info']): Item[] {
    if (!counts || (total && sameJson(total, this.#total))) return []
    this.#total = total

    const usage: Usage = {
      inputTokens: counts.input_tokens,
      outputTokens: counts.output_tokens,
      cachedTokens: counts.cached_input_tokens,
      reasoningTokens: counts.reasoning_output_tokens,
    }
    if (!this.#reply || this.#reply.usage) return [{ kind: 'side', purpose: 'other', usage }]

    this.#reply.usage = usage
    return []
  }
}

function toMessages(history: readonly unknown[]): Message[] {
  return readMessages(history).items.flatMap((item): Message[] => {
    if (item.kind === 'user')
      return [
        {
          role: 'user',
          content: item.content,
          source: { kind: 'plugin', plugin: 'Codex', label: 'summary' },
        },
      ]
    return item.kind === 'reply' && textOf(item.content)
      ? [{ role: 'assistant', content: item.content.filter(({ type }) => type === 'text') }]
      : []
  })
}
