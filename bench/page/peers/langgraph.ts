import { BaseLanguageModel } from '@langchain/core/language_models/base'
import { tool } from '@langchain/core/tools'
import { createReactAgent } from '@langchain/langgraph/prebuilt'
import { MemorySaver } from '@langchain/langgraph/web'
import { ChatOpenAI } from '@langchain/openai'
import * as z from 'zod'

// It would download a tokeniser to estimate usage, which no other runner does.
BaseLanguageModel.prototype.getNumTokens = async () => 0

function bytesIn(value) {
  if (value instanceof Uint8Array || typeof value === 'string') return value.length
  return Object.values(value ?? {}).reduce((sum, inner) => sum + bytesIn(inner), 0)
}

export async function run({ baseUrl, size }) {
  const checkpointer = new MemorySaver()
  const llm = new ChatOpenAI({
    model: 'm',
    apiKey: 'none',
    streaming: true,
    configuration: { baseURL: baseUrl },
  })

  const agent = createReactAgent({
    llm,
    tools: [tool(() => 'Found it', { name: 'lookup', schema: z.object({ q: z.string() }) })],
    checkpointer,
  })

  const { messages } = await agent.invoke(
    { messages: [{ role: 'user', content: 'Go' }] },
    { recursionLimit: 2 * size + 1, configurable: { thread_id: '1' } },
  )
  return {
    text: messages.at(-1).content,
    stored: bytesIn([checkpointer.storage, checkpointer.writes]),
  }
}
