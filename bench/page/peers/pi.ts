import { Agent } from '@earendil-works/pi-agent-core'
import { streamSimple } from '@earendil-works/pi-ai/api/openai-completions'

export async function run({ baseUrl }) {
  const model = {
    id: 'm',
    api: 'openai-completions',
    provider: 'local',
    baseUrl,
    input: ['text'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 1e9,
    maxTokens: 1e6,
  }
  const lookup = {
    name: 'lookup',
    description: '',
    parameters: { type: 'object' },
    execute: async () => ({ content: [{ type: 'text', text: 'Found it' }], details: {} }),
  }
  const agent = new Agent({
    initialState: { model, tools: [lookup] },
    streamFn: (to, context, options) => streamSimple(to, context, { ...options, apiKey: 'none' }),
  })

  await agent.prompt('Go')
  const { content, errorMessage } = agent.state.messages.at(-1)
  return { text: errorMessage ?? content[0].text }
}
