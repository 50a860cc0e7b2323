import assert from 'node:assert/strict'
import { delta, event } from '../server'
import { checkClaude } from './claude'
import { checkOpenAiSchemas, overTokensAMinute } from './openai'
import { Refusal, tokensIn } from './refusal'

const COMMON = [
  'model',
  'messages',
  'tools',
  'tool_choice',
  'stream',
  'response_format',
  'temperature',
]
export const replies = ({ messages }) => messages.filter(({ role }) => role === 'assistant')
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

export const OLLAMA_HEADERS = ['authorization', 'content-type', 'user-agent', 'accept']

const finishing = (reason, ...texts) => [
  ...texts.map((content) => delta({ content })),
  delta({}, reason),
  event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } }),
]

const schemasIn = ({ response_format, tools }) => [
  response_format?.json_schema,
  tools?.map((tool) => tool.function),
]

/** Ollama keeps the system prompt and the last message, and of the others the latest that fit. */
function tokensKept([system, ...messages]) {
  const fits = (from) => tokensIn([system, ...messages.slice(from)]) <= 4096
  return tokensIn([system, ...messages.slice(messages.findIndex((_, from) => fits(from)))])
}

/** How each provider streams its reasoning and names its calls, and what it refuses beyond the format. */
export const PROVIDERS = {
  openai: {
    tooLarge: overTokensAMinute(429),
    think: () => ({}),
    check(body) {
      checkOpenAiSchemas(...schemasIn(body))
      assert(!('top_p' in body), "Unsupported parameter: 'top_p' is not supported with this model.")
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
    tooLarge: overTokensAMinute(413),
    think: (text) => ({ reasoning: text }),
    special(says) {
      const error = {
        message: 'Tool call validation failed: parameters for tool t did not match schema',
        type: 'invalid_request_error',
        code: 'tool_use_failed',
        failed_generation: '{"name": "t", "arguments": {"about": "context window"}}',
      }
      return says('Botch') ? [`event: error\n${event({ error })}`] : undefined
    },
    check(body) {
      assert(!hasField(body, 'reasoning_content'), "property 'reasoning_content' is unsupported")
    },
  },
  gemini: {
    think: () => ({}),
    sign: (text) => ({ extra_content: { google: { thought_signature: text } } }),
    allows: ['authorization', 'content-type'],
    envelope: (answer) => [answer],
    special(says) {
      if (says('Botch')) return finishing('function_call_filter: MALFORMED_FUNCTION_CALL')
      return says('Offend') ? finishing('content_filter: PROHIBITED_CONTENT', 'Well') : undefined
    },
    check(body, issued, { authorization }) {
      if (authorization?.includes('wrong'))
        throw new Refusal(400, {
          code: 400,
          message: 'Please pass a valid API key',
          status: 'INVALID_ARGUMENT',
        })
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
    envelope: (answer) => ({
      error: {
        message: 'Provider returned error',
        code: 400,
        metadata: { raw: JSON.stringify(answer), provider_name: 'Upstream' },
      },
    }),
    count: ({ model, cache_control }) => ({
      prompt_tokens: 100,
      prompt_tokens_details: { cached_tokens: cache_control || !model.includes('claude') ? 60 : 0 },
    }),
    check(body, issued) {
      const [format, tools] = schemasIn(body)
      if (body.model.includes('claude'))
        checkClaude({
          model: body.model.replace('anthropic/', '').replace('.', '-'),
          maxTokens: body.max_tokens,
          isForced: isForced(body),
          schema: format?.schema,
          tools,
        })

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
  vllm: {
    think: (text) => ({ reasoning: text }),
    /** With no reasoning parser, a template that opens the tag itself leaves only the closing one. */
    special: (says) =>
      says('Muse') ? finishing('stop', 'Let me', ' see.\n</th', 'ink>\n\nFour.') : undefined,
    check(body, issued) {
      for (const { tool_calls, reasoning } of replies(body).filter(({ tool_calls }) => tool_calls))
        assert.equal(reasoning, issued.get(tool_calls[0].id), 'The template lacks the reasoning')
    },
  },
  ollama: {
    think: (text) => ({ reasoning: text }),
    allows: OLLAMA_HEADERS,
    count: ({ messages }) => ({ prompt_tokens: tokensKept(messages) }),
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
