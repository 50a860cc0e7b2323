import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { stepCountIs, streamText } from 'ai'
import * as z from 'zod'

export async function run({ baseUrl, size }) {
  const result = streamText({
    model: createOpenAICompatible({ name: 'local', baseURL: baseUrl })('m'),
    prompt: 'Go',
    tools: { lookup: { inputSchema: z.object({ q: z.string() }), execute: () => 'Found it' } },
    stopWhen: stepCountIs(size),
  })

  for await (const _ of result.textStream);
  return { text: await result.text }
}
