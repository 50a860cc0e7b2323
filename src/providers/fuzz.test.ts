import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ProviderError } from '../agent/provider'
import { chunkSchema } from '../log/chunks'
import { usageSchema } from '../log/request'
import { FUZZING, mutated, spliced } from '../testing/mutations'
import { event } from '../testing/server'
import { anthropicRules } from '../testing/strict/anthropic'
import { chatRules } from '../testing/strict/chat'
import { responsesRules } from '../testing/strict/responses'
import { DECODERS } from './decoders'
import { readEvents } from './event-stream'

const BODY = {
  model: 'm',
  messages: [],
  input: [],
  thinking: { type: 'enabled' },
  include: ['reasoning.encrypted_content'],
}

test.each([
  ['openai-chat', chatRules('openrouter')],
  ['openai-chat', chatRules('mistral')],
  ['openai-responses', responsesRules()],
  ['anthropic', anthropicRules()],
])(
  'a damaged %s stream gives a reply that can be logged, or a failure',
  async (api, rules) => {
    const text = rules.reply(BODY, 1, [{ n: 1 }, { n: 2 }]).join('')
    const events = Array.from(text.matchAll(/^data: (\{.*)/gm), ([, data]) => JSON.parse(data))
    const streams = fc.oneof(
      { weight: 4, arbitrary: mutated(events).map((list) => list.map(event).join('')) },
      spliced(Buffer.from(text)),
    )

    const decode = async (bytes) => {
      const decoder = new DECODERS[api]({
        messages: [],
        tools: [],
        config: { api, id: 'm', params: {} },
      })
      const emit = (chunks) => chunks.map((chunk) => chunkSchema.parse(chunk))
      const end = await readEvents(new Response(bytes).body, { decoder, emit, onBytes() {} }).catch(
        (error) => {
          if (!(error instanceof ProviderError)) throw error
        },
      )
      expect(
        usageSchema.optional().safeParse(JSON.parse(JSON.stringify({ ...end })).usage).error,
      ).toBeUndefined()
    }
    await fc.assert(fc.asyncProperty(streams, decode), FUZZING)
  },
  600_000,
)
