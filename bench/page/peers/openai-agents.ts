import { Agent, OpenAIChatCompletionsModel, Runner, tool } from '@openai/agents'
import { OpenAI } from 'openai'
import * as z from 'zod'

export async function run({ baseUrl, size }) {
  const client = new OpenAI({ baseURL: baseUrl, apiKey: 'none', dangerouslyAllowBrowser: true })
  const lookup = tool({
    name: 'lookup',
    description: '',
    parameters: z.object({ q: z.string() }),
    execute: () => 'Found it',
  })
  const agent = new Agent({
    name: 'a',
    model: new OpenAIChatCompletionsModel(client, 'm'),
    tools: [lookup],
  })
  const result = await new Runner({ tracingDisabled: true }).run(agent, 'Go', {
    stream: true,
    maxTurns: size,
  })

  for await (const _ of result);
  return { text: result.finalOutput }
}
