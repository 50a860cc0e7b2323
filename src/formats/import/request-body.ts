import { stringifyJson } from '../../lib/json'
import { textOf } from '../../log/message'
import { jsonObjectSchema } from '../../log/request'
import type { RemoteApi } from '../../providers/presets'
import { readContent } from './content'
import { fields, has, list, text } from './lenient-schemas'
import { readMessages } from './messages'
import { readTools } from './tools'
import { type ImportFormat, type Item, RecordError, type Setup } from './transcript'

const ANTHROPIC_BLOCK = /"type":"(tool_use|tool_result|thinking)"/

const bodySchema = fields({ messages: list })

export function isBody(value: unknown): boolean {
  return bodySchema.parse(value).messages !== undefined || has(value, 'model', 'input')
}

/** A request body in any of the three formats: its setup, and its messages. */
export function readBody(body: unknown): { setup: Setup; items: Item[] } {
  const {
    model,
    messages,
    input,
    system,
    instructions,
    tools,
    functions,
    stream,
    stream_options,
    ...params
  } = jsonObjectSchema.parse(body)
  const given = messages ?? (typeof input === 'string' ? [{ role: 'user', content: input }] : input)
  const { system: leading, items } = readMessages(list.parse(given) ?? [])
  const definitions = list.parse(tools ?? functions)

  const isAnthropic =
    system !== undefined ||
    definitions?.some((tool) => has(tool, 'input_schema')) ||
    ANTHROPIC_BLOCK.test(stringifyJson(given) ?? '')
  const api: RemoteApi =
    messages === undefined ? 'openai-responses' : isAnthropic ? 'anthropic' : 'openai-chat'
  const prompt = [textOf(readContent(system ?? instructions)), leading].filter(Boolean).join('\n\n')

  return {
    items,
    setup: {
      api,
      model: text.parse(model),
      system: prompt,
      tools: readTools(definitions) ?? [],
      params,
    },
  }
}

/** A fine-tuning file is request bodies with no model, a line each. */
export const requestBodies: ImportFormat = {
  name: 'request bodies or fine-tuning lines',
  recognises: ([first]) => isBody(first),

  read: (records) =>
    records.map((record, index) => {
      if (!isBody(record)) throw new RecordError(index, 'it has no list of messages')

      const { setup, items } = readBody(record)
      const isRequest = setup.model !== undefined && items.at(-1)?.kind !== 'reply'
      return {
        items: [
          { kind: 'setup', ...setup },
          ...items,
          ...(isRequest ? [{ kind: 'request', body: stringifyJson(record) } as const] : []),
        ],
      }
    }),
}

export const messageList: ImportFormat = {
  name: 'a list of messages',
  recognises: ([first]) => has(first, 'role'),

  read(messages) {
    const { setup, items } = readBody({ messages })
    return [
      { items: [{ kind: 'setup', api: setup.api, system: setup.system || undefined }, ...items] },
    ]
  },
}
