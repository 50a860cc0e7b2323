import type * as z from 'zod'
import { sameJson } from '../../lib/json'
import { toUsage, usageSchema } from '../../providers/anthropic/decode'
import { anything, fields, flag, has, maybe, moment, text } from './lenient-schemas'
import { readMessage } from './messages'
import {
  type ImportFormat,
  type Item,
  kept,
  type Reply,
  type Transcript,
  type UserItem,
} from './transcript'

const recordSchema = fields({
  type: text,
  subtype: text,
  uuid: text,
  parentUuid: text,
  timestamp: moment,
  agentId: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  customTitle: text,
  aiTitle: text,
  summary: text,
  message: fields({
    id: text,
    model: text,
    content: anything,
    stop_reason: text,
    usage: maybe(usageSchema),
  }),
})

type Line = z.infer<typeof recordSchema>

export const claudeCode: ImportFormat = {
  name: 'Claude Code',
  recognises: (records) =>
    records.some(
      (record) => has(record, 'type', 'uuid', 'message') || has(record, 'type', 'parentUuid'),
    ),

  read(records) {
    const lines = records.map((record) => ({ record, line: recordSchema.parse(record) }))
    const hasMain = lines.some(({ line }) => isMessage(line) && !line.isSidechain)
    const chains = new Map<string | undefined, Chain>([[undefined, new Chain()]])
    const chainOf = new Map<string | undefined, string>()

    for (const { record, line } of lines) {
      // Older versions put each sub-agent in the same file, as a chain of its own.
      const side =
        hasMain && line.isSidechain
          ? (line.agentId ?? chainOf.get(line.parentUuid) ?? line.uuid ?? '')
          : undefined
      const chain = chains.get(side) ?? new Chain()

      if (side !== undefined && line.uuid) chainOf.set(line.uuid, side)
      chains.set(side, chain)
      chain.add(line, record)
    }

    const [main, ...sides] = Array.from(chains.values(), ({ items }): Transcript => ({ items }))
    const titled = (key: 'customTitle' | 'aiTitle' | 'summary'): string | undefined =>
      lines.findLast(({ line }) => line[key])?.line[key]
    return [
      {
        items: main?.items ?? [],
        name: titled('customTitle') ?? titled('aiTitle') ?? titled('summary'),
        children: sides,
      },
    ]
  },
}

function isMessage({ type, message }: Line): boolean {
  return (type === 'user' || type === 'assistant') && message.content !== undefined
}

class Chain {
  readonly items: Item[] = [{ kind: 'setup', api: 'anthropic' }]
  /** The reply that further lines may add to. The results of its first calls can come between its lines. */
  #open: { id: string; reply: Reply } | undefined
  #model: string | undefined
  readonly #seen = new Map<string, unknown>()
  /** The user's latest prompt under each parent record. A second prompt under one parent is a rewind. */
  readonly #prompts = new Map<string, string | undefined>()

  add(line: Line, record: unknown): void {
    const { type, subtype, uuid, timestamp: time, message } = line
    if (subtype === 'compact_boundary')
      this.items.push({ kind: 'replace', reason: 'summary', time })

    // A resumed session can repeat its records.
    const earlier = uuid === undefined ? undefined : this.#seen.get(uuid)
    if (!isMessage(line) || sameJson(earlier, message.content)) {
      this.items.push(kept(subtype ?? type, record, time))
      return
    }
    if (uuid) this.#seen.set(uuid, message.content)

    for (const item of readMessage({ role: type, content: message.content })) {
      if (item.kind === 'reply') this.#addReply(item, line)
      else if (item.kind === 'user') this.#addPrompt(item, line)
      else this.items.push({ ...item, time })
    }
  }

  #addPrompt(
    prompt: UserItem,
    { uuid, parentUuid, timestamp: time, isMeta, isCompactSummary }: Line,
  ): void {
    const label = isCompactSummary ? 'summary' : isMeta ? 'context' : undefined
    const first = parentUuid && !label ? this.#prompts.get(parentUuid) : undefined

    if (first && first !== uuid) this.items.push({ kind: 'replace', reason: 'rewind', first, time })
    if (parentUuid && !label) this.#prompts.set(parentUuid, uuid)
    this.items.push({ ...prompt, label, time, ref: uuid })
    this.#open = undefined
  }

  /** One response can take several lines, each with the usage so far. */
  #addReply({ content }: Reply, { message, timestamp: time, isApiErrorMessage }: Line): void {
    const { id, model, stop_reason } = message
    const usage = message.usage && toUsage(message.usage)

    if (isApiErrorMessage)
      return void this.items.push({
        kind: 'failure',
        message: content.map((block) => ('text' in block ? block.text : '')).join(''),
        time,
      })
    if (id && this.#open?.id === id) {
      const { reply } = this.#open
      Object.assign(reply, {
        time,
        usage: usage ?? reply.usage,
        content: [...reply.content, ...content],
      })
      return
    }

    if (model && model !== this.#model && model !== '<synthetic>')
      this.items.push({ kind: 'setup', model })
    const reply: Reply = {
      kind: 'reply',
      content,
      usage,
      time,
      finish: stop_reason === 'max_tokens' ? 'length' : undefined,
    }

    this.#model = model
    this.#open = id ? { id, reply } : undefined
    this.items.push(reply)
  }
}
