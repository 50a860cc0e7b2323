import assert from 'node:assert/strict'
import { expectPaired } from '../paired'
import { delta, event } from '../server'

const COMMON = [
  'model',
  'messages',
  'tools',
  'tool_choice',
  'stream',
  'response_format',
  'temperature',
]
const replies = ({ messages }) => messages.filter(({ role }) => role === 'assistant')
const isForced = ({ tool_choice }) => tool_choice && !['auto', 'none'].includes(tool_choice)
const hasField = (body, field) => replies(body).some((reply) => field in reply)

function onlyFields(body, ...more) {
  for (const field of Object.keys(body))
    assert([...COMMON, ...more].includes(field), `Unknown name "${field}"`)
}

function passedBack(body, issued) {
  for (const reply of body.tools ? replies(body) : []) {
    const own = issued.get(reply.tool_calls?.[0].id)
    assert(
      typeof reply.reasoning_content === 'string',
      'reasoning_content must be passed back to the API',
    )
    assert(!own || reply.reasoning_content === own, 'reasoning_content was changed')
  }
  assert(
    !isForced(body) || body.thinking?.type === 'disabled',
    'Thinking mode does not support this tool_choice',
  )
}

/** How each provider streams its reasoning and names its calls, and what it refuses beyond the format. */
const PROVIDERS = {
  openai: {
    think: () => ({}),
    check(body) {
      onlyFields(body, 'stream_options', 'max_completion_tokens')
      assert(
        !hasField(body, 'reasoning_content') && !hasField(body, 'reasoning_details'),
        'Foreign reasoning',
      )
    },
  },
  deepseek: {
    think: (text) => ({ reasoning_content: text }),
    check(body, issued) {
      passedBack(body, issued)
      assert(
        body.response_format?.type !== 'json_schema',
        'This response_format type is unavailable now',
      )
      assert(
        replies(body).every(({ content }) => typeof content === 'string'),
        'Content must be a string',
      )
      assert(!JSON.stringify(body).includes('image_url'), 'unknown variant image_url')
    },
  },
  moonshot: {
    think: (text) => ({ reasoning_content: text }),
    id: (n) => `functions.t:${n}`,
    check: passedBack,
  },
  groq: {
    think: (text) => ({ reasoning: text }),
    check: (body) =>
      assert(!hasField(body, 'reasoning_content'), "property 'reasoning_content' is unsupported"),
  },
  gemini: {
    think: () => ({}),
    sign: (text) => ({ extra_content: { google: { thought_signature: text } } }),
    allows: ['authorization', 'content-type'],
    check(body, issued) {
      onlyFields(body, 'stream_options', 'max_completion_tokens')
      for (const { id, extra_content } of replies(body).flatMap(({ tool_calls = [] }) =>
        tool_calls.slice(0, 1),
      )) {
        const signature = extra_content?.google.thought_signature
        assert.equal(
          signature,
          issued.get(id) ?? 'skip_thought_signature_validator',
          'Function call is missing a thought_signature',
        )
      }
    },
  },
  openrouter: {
    think: (text, signature) => ({
      reasoning: text,
      reasoning_details: [{ type: 'reasoning.text', index: 0, text, signature }],
    }),
    id: (n) => `toolu_vrtx_${'0'.repeat(24)}${n}`,
    check(body, issued) {
      for (const { tool_calls, reasoning_details } of replies(body).filter(
        ({ tool_calls }) => tool_calls,
      )) {
        const own = issued.get(tool_calls[0].id)
        assert.deepEqual(
          reasoning_details,
          own && [{ type: 'reasoning.text', index: 0, text: own, signature: 'signed' }],
        )
      }
    },
  },
  mistral: {
    think: (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] }),
    id: (n) => `Mis${String(n).padStart(6, '0')}`,
    allows: ['authorization', 'content-type'],
    check(body) {
      const roles = body.messages.map(({ role }) => role).join()
      onlyFields(body, 'max_tokens')
      assert(!roles.includes('tool,user'), "Unexpected role 'user' after role 'tool'")
      assert(/(user|tool)$/.test(roles), 'Expected last role User or Tool')
      assert(!(isForced(body) && body.response_format), 'A schema cannot go beside forced tools')
      for (const { content, tool_calls = [] } of replies(body)) {
        assert(
          content.length + tool_calls.length > 0,
          'Assistant message must have either content or tool_calls',
        )
        for (const { id } of tool_calls) assert.match(id, /^[a-zA-Z0-9]{9}$/)
      }
    },
  },
  ollama: {
    think: (text) => ({ reasoning: text }),
    check: (body) =>
      onlyFields(
        { ...body, ...('tool_choice' in body && { unsupported: 1 }) },
        'stream_options',
        'max_tokens',
      ),
  },
  lmstudio: {
    think: (text) => ({ reasoning_content: text }),
    check: (body) => assert(typeof body.tool_choice !== 'object', 'Invalid tool_choice type'),
  },
}

export const CHAT_PROVIDERS = Object.keys(PROVIDERS)

let calls = 0

export function chatRules(name) {
  const {
    think,
    sign = () => ({}),
    id = (n) => `call_${name}${n}`,
    allows,
    check,
  } = PROVIDERS[name]
  const issued = new Map()

  return {
    path: '/v1/chat/completions',
    allows,
    mayCall: (body) => body.tools && body.tool_choice !== 'none',

    check(body) {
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
      check(body, issued)
    },

    reply(_, nth, inputs) {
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
        event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } }),
        'data: [DONE]\n\n',
      ]
    },
  }
}
