import assert from 'node:assert/strict'
import { expectPaired } from '../paired'
import { delta, event } from '../server'
import { PROVIDERS, replies } from './chat-providers'

export const CHAT_PROVIDERS = Object.keys(PROVIDERS)

let calls = 0

export function chatRules(name) {
  const {
    think,
    sign = () => ({}),
    id = (n) => `call_${name}${n}`,
    count = () => ({ prompt_tokens: 100 }),
    check,
    ...own
  } = PROVIDERS[name]
  const issued = new Map()

  return {
    path: '/v1/chat/completions',
    ...own,
    mayCall: (body) => body.tools && body.tool_choice !== 'none',

    check(body, headers) {
      expectPaired(JSON.stringify(body))
      assert(
        body.messages.slice(1).every(({ role }) => role !== 'system'),
        'System message must be at the beginning',
      )
      assert(body.tools || !body.tool_choice, 'tool_choice needs tools')
      for (const { role, content } of body.messages)
        assert(role !== 'tool' || typeof content === 'string', 'A result holds only text')

      for (const call of replies(body).flatMap(({ tool_calls = [] }) => tool_calls)) {
        assert(call.id.length <= 40, 'string too long')
        assert.match(call.function.name, /^[\w-]{1,64}$/)
        JSON.parse(call.function.arguments)
      }
      check(body, issued, headers)
    },

    reply(body, nth, inputs) {
      const toolCalls = inputs.map((input, index) => ({
        index,
        id: id(++calls),
        function: { name: 't', arguments: JSON.stringify(input) },
        ...(index === 0 && sign(`Thought ${nth}`)),
      }))
      if (toolCalls[0]) issued.set(toolCalls[0].id, `Thought ${nth}`)

      return [
        delta(think('Thought ')),
        delta(think(String(nth), 'signed')),
        delta(toolCalls[0] ? { tool_calls: toolCalls } : { content: `Answer ${nth}` }, 'stop'),
        event({ choices: [], usage: { ...count(body), completion_tokens: 10 } }),
        'data: [DONE]\n\n',
      ]
    },
  }
}
