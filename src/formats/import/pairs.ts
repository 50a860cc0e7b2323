import { createParser } from 'eventsource-parser'
import * as z from 'zod'
import { messageOf } from '../../lib/errors'
import { stringifyJson, tryJson } from '../../lib/json'
import { assembleChunks, type Chunk } from '../../log/chunks'
import { fitName } from '../../providers/body'
import { DECODERS } from '../../providers/decoders'
import type { RemoteApi } from '../../providers/presets'
import { asText } from '../../tools/output'
import { anything, fields, has, maybe, moment } from './lenient-schemas'
import { isBody, readBody } from './request-body'
import { type Exchange, toThreads } from './threads'
import { type ImportFormat, type Item, kept, RecordError } from './transcript'

const instant = maybe(z.union([z.number(), z.bigint().transform(Number), moment]))
const pairSchema = fields({ request: anything, response: anything, start: instant, end: instant })
const wrapperSchema = fields({ body: anything })

/** A body may be given as JSON, as its text, or under `body` beside a URL and headers. */
function bodyIn(given: unknown): unknown {
  const body = has(given, 'body') ? wrapperSchema.parse(given).body : given
  return typeof body === 'string' ? (tryJson(body) ?? body) : body
}

export const pairs: ImportFormat = {
  name: 'request and response pairs',
  recognises: ([first]) => has(first, 'request', 'response'),
  read: (records) => toThreads(records.map(toExchange)),
}

/** Headers can hold a key, so nothing but the two bodies is kept. */
function toExchange(record: unknown, index: number): Exchange {
  const { request, response, start, end } = pairSchema.parse(record)
  const [body, answer] = [bodyIn(request), bodyIn(response)]
  if (!isBody(body)) throw new RecordError(index, 'its request has no messages')

  const { setup, items } = readBody(body)
  const api =
    /"type": ?"message(_start)?"/.test(asText(answer ?? '').slice(0, 300)) &&
    setup.api === 'openai-chat'
      ? 'anthropic'
      : setup.api
  const outcome = decode(answer, api ?? 'openai-chat').map((item) => ({
    ...item,
    began: start,
    time: end,
  }))

  return {
    setup: { ...setup, api },
    input: items,
    output: [{ kind: 'request', body: stringifyJson(body) }, ...outcome],
    time: start,
  }
}

/** A response is whole, or the text of its stream, or a list of its events. */
function decode(response: unknown, api: RemoteApi): Item[] {
  const decoder = new DECODERS[api]({
    purpose: 'main',
    system: '',
    tools: [],
    messages: [],
    config: { api, id: '', params: {} },
  })
  const chunks: Chunk[] = []

  try {
    if (typeof response === 'string')
      createParser({ onEvent: ({ data }) => data && decoder.read(data, chunks) }).feed(
        `${response}\n\n`,
      )
    else for (const event of [response].flat()) decoder.read(stringifyJson(event ?? {}), chunks)

    const end = decoder.close(chunks)
    if (!end && chunks.length === 0)
      return [
        { kind: 'failure', message: 'The response holds no reply.' },
        kept('response', response),
      ]

    const content = assembleChunks(chunks).map((block) =>
      block.type === 'tool-call' ? { ...block, name: fitName(block) } : block,
    )
    return [
      {
        kind: 'reply',
        content,
        usage: end?.usage,
        finish: end ? (end.finish === 'length' ? 'length' : undefined) : 'interrupted',
      },
    ]
  } catch (error) {
    return [{ kind: 'failure', message: messageOf(error) }, kept('response', response)]
  }
}
