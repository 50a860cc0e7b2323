import fc from 'fast-check'
import { expect, test } from 'vitest'
import { assembleChunks } from '../log/chunks'
import { callsOf, textOf } from '../log/message'
import { ask } from '../testing/ask'
import { DONE, delta, event, refuse, stream } from '../testing/server'
import { ThinkTags } from './openai-chat/think-tags'

// These streams are synthetic: they follow providers' documentation and bug reports.

const streaming =
  (...events) =>
  (response) =>
    stream(response).end(
      events.map((data) => (typeof data === 'string' ? data : event(data))).join(''),
    )

test.each([
  ['\n<think>a < b</think>\n\nSo <think> it is', 'a < b', 'So <think> it is'],
  ['<think>Cut off </thi', 'Cut off </thi', ''],
  [' <thin ice', '', ' <thin ice'],
  ['<', '', '<'],
  ['So a < b.\n</think>\n\nYes, </think> it is', 'So a < b.\n', 'Yes, </think> it is'],
  ['Use `x`.</think>Yes', 'Use `x`.', 'Yes'],
  ['Well. </think>\nYes', 'Well. ', 'Yes'],
  ['</think>\n\nYes', '', 'Yes'],
  ...[
    'It ends with </think> as a rule',
    'It ends with </think>',
    'It ends with `</think>`',
    'It ends with "</think>"',
    'As in <think>a</think>b',
    'Thus:\n```\n</think>\n```',
    '{"tag": "a</think>"}',
  ].map((text) => [text, '', text]),
])('%j gives the same reasoning and text however it is split', (whole, reasoning, text) => {
  const property = fc.property(fc.array(fc.nat(whole.length)), (cuts) => {
    const [tags, chunks] = [new ThinkTags(), []]
    const places = [0, ...cuts].sort((a, b) => a - b)
    for (const [index, at] of places.entries())
      tags.read(whole.slice(at, places[index + 1]), chunks)
    tags.flush(chunks)

    const content = assembleChunks(chunks)
    expect([textOf(content, 'reasoning'), textOf(content)]).toEqual([reasoning, text])
  })
  fc.assert(property, { seed: 4747 })
})

test('a closing tag is only text in a reply whose reasoning has a field of its own', async () => {
  const content = 'The tag:\n</think>'
  const reply = await ask(streaming(delta({ reasoning: 'Hm' }), delta({ content }), DONE))

  expect([textOf(reply.content, 'reasoning'), textOf(reply.content)]).toEqual(['Hm', content])
})

test('a signature in a delta of its own joins its call', async () => {
  const extra_content = { google: { thought_signature: 'S' } }
  const parts = [
    { id: 'a', function: { name: 't', arguments: '{' } },
    { function: { arguments: '}' } },
    { extra_content },
  ]
  const { content } = await ask(
    streaming(...parts.map((call) => delta({ tool_calls: [call] })), DONE),
  )

  expect(content).toMatchObject([{ id: 'a', arguments: '{}', opaque: { data: { extra_content } } }])
})

test('usage is read from the choice, and cached input from any of its names', async () => {
  const usage = { prompt_tokens: 9, completion_tokens: 2, prompt_cache_hit_tokens: 4 }

  expect(
    (await ask(streaming({ choices: [{ finish_reason: 'stop', usage }] }))).usage,
  ).toMatchObject({ inputTokens: 9, outputTokens: 2, cachedTokens: 4 })
})

const stopped = (stop_reason) => [
  { type: 'message_delta', delta: { stop_reason } },
  { type: 'message_stop' },
]

test.each([
  [
    'anthropic',
    [{ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
    'server',
  ],
  [
    'anthropic',
    [{ type: 'error', error: { type: 'rate_limit_error', message: 'Slow' } }],
    'rate-limit',
  ],
  ['anthropic', stopped('model_context_window_exceeded'), 'overflow'],
  ['anthropic', stopped('schema_enforcement_failed'), 'server'],
  ['anthropic', stopped('end_turn').slice(0, 1), 'dropped'],
  [
    'openai-responses',
    [{ type: 'error', code: 'context_length_exceeded', message: 'Long' }],
    'overflow',
  ],
  ['openai-responses', [{ type: 'response.failed', response: { status: 'failed' } }], 'server'],
  [
    'openai-responses',
    [{ type: 'response.output_text.delta', delta: 'Ha' }, 'data: [DONE]\n\n'],
    'dropped',
  ],
  ['openai-chat', [delta({ content: 'Ha' }, 'content_filter')], 'bad-request'],
  ['openai-chat', [delta({ content: 'Ha' }, 'RECITATION')], 'bad-request'],
  ['openai-chat', [delta({ content: 'Ha' }, 'MALFORMED_FUNCTION_CALL')], 'bad-reply'],
  ['openai-chat', [delta({ content: 'Ha' }, 'abort')], 'server'],
  ['anthropic', stopped('pause_turn'), 'bad-request'],
])('in %s, %j is a failure of the kind %s', async (api, events, kind) => {
  expect((await ask(streaming(...events), { api })).failure.kind).toBe(kind)
})

test.each([
  ['openai-chat', [delta({ content: 'Ha' }, 'eclipse')]],
  ['anthropic', stopped('eclipse')],
  [
    'openai-responses',
    [
      {
        type: 'response.incomplete',
        response: { status: 'incomplete', incomplete_details: { reason: 'eclipse' } },
      },
    ],
  ],
  ['openai-responses', [{ type: 'response.done', response: { status: 'eclipse' } }]],
])('in %s, an unknown finish reason is a failure that names it', async (api, events) => {
  expect((await ask(streaming(...events), { api })).failure.message).toMatch(/not know.*eclipse/)
})

test.each([
  ['STOP', 'stop'],
  ['eos', 'stop'],
  ['tool_calls', 'stop'],
  ['MAX_TOKENS', 'length'],
])('the finish reason %s means %s', async (reason, finish) => {
  expect(await ask(streaming(delta({ content: 'Ha' }, reason)))).toMatchObject({ finish })
})

test('an incomplete response is a reply cut off by its limit', async () => {
  const response = { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }

  expect(
    (await ask(streaming({ type: 'response.incomplete', response }), { api: 'openai-responses' }))
      .finish,
  ).toBe('length')
})

test.each([
  [
    'anthropic',
    {
      type: 'message',
      content: [
        { type: 'text', text: 'Hi' },
        { type: 'tool_use', id: 'c', name: 't', input: { a: 1 } },
      ],
    },
  ],
  [
    'openai-responses',
    {
      output: [
        { type: 'message', content: [{ text: 'Hi' }] },
        { type: 'function_call', call_id: 'c', name: 't', arguments: '{"a":1}' },
      ],
    },
  ],
])('a whole %s reply in one piece is accepted', async (api, body) => {
  const { content } = await ask((response) => refuse(response, 200, body), { api })

  expect([textOf(content), callsOf(content)]).toEqual([
    'Hi',
    [{ type: 'tool-call', id: 'c', name: 't', arguments: '{"a":1}' }],
  ])
})

test.each([
  [400, 'prompt is too long: 9 tokens > 8 maximum', 'overflow'],
  [400, 'The input token count (9) exceeds the maximum number of tokens allowed (8)', 'overflow'],
  [400, "This model's maximum context length is 8 tokens", 'overflow'],
  [400, 'Please reduce the length of the messages or completion', 'overflow'],
  [400, "This model's maximum prompt length is 8", 'overflow'],
  [400, 'Range of input length should be [1, 8]', 'overflow'],
  [400, 'Your request exceeded model token limit: 8', 'overflow'],
  [429, 'You exceeded your current quota. Please retry in 9s', 'rate-limit'],
  [400, 'You have reached your specified API usage limits', 'quota'],
  [400, 'Arrearage', 'quota'],
  [402, 'Insufficient Balance', 'quota'],
  [413, 'Payload Too Large', 'overflow'],
  [400, 'API key expired. Please renew the API key.', 'key'],
  [500, 'error parsing tool call: invalid character', 'bad-reply'],
  [529, 'Overloaded', 'server'],
])('HTTP %i with "%s" is classed as %s', async (status, message, kind) => {
  const { failure } = await ask((response) => refuse(response, status, { error: { message } }))

  expect(failure).toMatchObject({ kind, message: expect.stringContaining(message) })
})
