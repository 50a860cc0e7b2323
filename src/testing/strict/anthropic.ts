import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { event } from '../server'
import { checkClaude } from './claude'
import { Refusal } from './refusal'

const FIELDS = [
  'model',
  'messages',
  'system',
  'tools',
  'tool_choice',
  'stream',
  'max_tokens',
  'thinking',
  'output_config',
]
const SEARCH = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search' }

const ofType = (message, wanted) => message?.content.filter(({ type }) => type === wanted) ?? []

/** Binds thinking to all that came before it, but for cache marks. */
function signatureOf({ system, tools }, messages, thinking) {
  const bound = JSON.stringify([system, tools, messages, thinking], (key, value) =>
    key === 'cache_control' ? undefined : value,
  )
  return createHash('sha256').update(bound).digest('base64')
}

export function anthropicRules() {
  let calls = 0

  return {
    path: '/v1/messages',
    tooLarge: () =>
      new Refusal(413, { type: 'request_too_large', message: 'Request exceeds the maximum size' }),
    mayCall: (body) => body.tools && body.tool_choice?.type !== 'none',

    check(body, headers) {
      const { messages, thinking, tool_choice } = body
      const text = JSON.stringify(body)
      const isPaused = messages.at(-1).content.at(-1)?.type === SEARCH.type

      checkClaude({
        model: body.model,
        maxTokens: body.max_tokens,
        isForced: ['any', 'tool'].includes(tool_choice?.type),
        schema: body.output_config?.format?.schema,
        tools: body.tools?.map(({ input_schema, strict }) => ({
          parameters: input_schema,
          strict,
        })),
      })
      assert(
        isPaused || !text.includes(SEARCH.type),
        'server_tool_use was found without its result',
      )

      assert(
        headers['anthropic-version'] && headers['anthropic-dangerous-direct-browser-access'],
        'A header is missing',
      )
      assert(body.max_tokens > (thinking?.budget_tokens ?? 0), 'max_tokens: Field required')
      assert(
        !thinking || !['any', 'tool'].includes(tool_choice?.type),
        'Thinking may not be enabled when tool_choice forces tool use',
      )
      assert(
        body.tools || !text.includes('"tool_use"'),
        'Requests with tool_use blocks must define tools',
      )
      assert(text.split('"cache_control"').length <= 5, 'A maximum of 4 blocks with cache_control')
      assert.doesNotMatch(
        text,
        /"type":"text","text":"\s*"/,
        'text content blocks must be non-empty',
      )
      assert.match(
        messages.map(({ role }) => role).join(),
        isPaused ? /^user,assistant(,user,assistant)*$/ : /^user(,assistant,user)*$/,
      )
      for (const field of Object.keys(body))
        assert(FIELDS.includes(field), `${field}: Extra inputs are not permitted`)

      for (const [index, message] of messages.entries()) {
        const asked = ofType(messages[index - 1], 'tool_use').map(({ id }) => id)
        const answered = message.content
          .slice(0, asked.length)
          .map(({ tool_use_id }) => tool_use_id)

        assert(message.content.length > 0, 'all messages must have non-empty content')
        assert.deepEqual(
          [answered, ofType(message, 'tool_result').length],
          [asked, asked.length],
          'tool_use ids were found without tool_result',
        )
        for (const id of asked) assert.match(id, /^[\w-]+$/)

        for (const block of ofType(message, 'thinking')) {
          assert.equal(
            block.signature,
            signatureOf(body, messages.slice(0, index), block.thinking),
            'The block is bound to a different conversation',
          )
        }
      }

      const start = messages.findLastIndex(
        (message) => message.role === 'user' && ofType(message, 'tool_result').length === 0,
      )
      assert(
        !thinking || !messages[start + 1] || ofType(messages[start + 1], 'thinking')[0],
        'Expected thinking, but found tool_use',
      )
    },

    /** "Search" starts one of the server's own tools, and pauses twice before the answer. */
    special(says, body, nth) {
      const searches = ofType(body.messages.at(-1), SEARCH.type).length
      if (!says('Search') && searches !== 1) return undefined

      const said = [
        { type: 'text', text: '' },
        { type: 'text_delta', text: `Looking ${nth}` },
      ]
      const search = [
        { ...SEARCH, input: {} },
        { type: 'input_json_delta', partial_json: `{"q":${nth}}` },
      ]
      return eventsOf([said, search], 'pause_turn')
    },

    reply(body, nth, inputs) {
      const thinking = `Thought ${nth}`
      const signature = signatureOf(body, body.messages, thinking)
      const thought = [
        { type: 'thinking' },
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature },
      ]
      const said = [{ type: 'text' }, { type: 'text_delta', text: `Answer ${nth}` }]
      const uses = inputs.map((input) => [
        { type: 'tool_use', id: `toolu_${++calls}`, name: 't', input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ])

      return eventsOf(
        [...(body.thinking ? [thought] : []), ...(uses[0] ? uses : [said])],
        'end_turn',
      )
    },
  }
}

function eventsOf(blocks, stop_reason) {
  const usage = { output_tokens: 10, output_tokens_details: { thinking_tokens: 4 } }

  return [
    {
      type: 'message_start',
      message: { usage: { input_tokens: 40, cache_read_input_tokens: 60 } },
    },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ].map(event)
}
