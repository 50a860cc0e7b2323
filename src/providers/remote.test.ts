import { expect, onTestFinished, test } from 'vitest'
import { bodyText } from '../agent/provider'
import { textContent } from '../log/message'
import { ask, KEY } from '../testing/ask'
import { DONE, delta, event, refuse, say, serve, stream } from '../testing/server'
import { openAiChatFormat } from './openai-chat/encode'

const request = { system: '', tools: [], messages: [] }

test('the body goes out byte for byte, with the key and none of the SDK headers', async () => {
  const { requests, content } = await ask((response) => say(response, 'Hi'))

  expect(requests).toMatchObject([
    {
      url: '/v1/chat/completions',
      body: '{"a": "é"}',
      headers: { authorization: `Bearer ${KEY}` },
    },
  ])
  expect(Object.keys(requests[0].headers).join()).not.toContain('stainless')
  expect(content).toEqual(textContent('Hi'))
})

test.each([
  ['key', 401, { error: { message: `Incorrect key ${KEY}` } }, 'Incorrect key [key]'],
  ['key', 400, { error: 'Incorrect API key provided' }, 'Incorrect API key'],
  ['quota', 429, { error: { message: 'Pay up', code: 'insufficient_quota' } }, 'Pay up'],
  ['rate-limit', 429, [{ error: { message: 'Slow down' } }], 'Slow down'],
  [
    'overflow',
    400,
    { error: { message: 'Too big', type: 'exceed_context_size_error' } },
    'Too big',
  ],
  ['bad-request', 404, { detail: 'Not Found' }, 'ends in /v1'],
  ['server', 503, { message: 'Loading model' }, 'Loading model'],
])(
  "a refusal is classed as %s (HTTP %i), in the provider's words",
  async (kind, status, body, words) => {
    const { failure } = await ask((response) => refuse(response, status, body))
    expect(failure).toMatchObject({ kind, status, message: expect.stringContaining(words) })
  },
)

test('a retry delay is read from the header or the body', async () => {
  const header = await ask((response) => refuse(response, 429, {}, { 'retry-after': '2' }))
  const body = await ask((response) => refuse(response, 429, { details: [{ retryDelay: '1.5s' }] }))

  expect([header.failure.retryAfterMs, body.failure.retryAfterMs]).toEqual([2000, 1500])
})

test.each([
  [
    'an HTML page',
    (r) => r.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hi'),
    'bad-request',
    /HTML page/,
  ],
  ['an unlabelled HTML page', (r) => r.end('<!DOCTYPE html><p>Hi'), 'bad-request', /HTML page/],
  [
    'an HTML error page',
    (r) => r.writeHead(502).end('<html>Bad</html>'),
    'server',
    /502.*HTML page/,
  ],
  ['other JSON', (r) => refuse(r, 200, { hello: 1 }), 'bad-request', /not in the format/],
  ['an early end', (r) => stream(r).end(delta({ content: 'Ha' })), 'dropped', /ended before/],
  ['an end inside an event', (r) => stream(r).end('data: {"choi'), 'dropped', /ended before/],
  ['a cut connection', (r) => stream(r).write(delta({}), () => r.destroy()), 'dropped', /dropped/],
  [
    'an error in the stream',
    (r) => stream(r).end(event({ error: { message: 'Oops' } })),
    'server',
    /Oops/,
  ],
])('%s is a failure that names its cause', async (_, handle, kind, message) => {
  expect((await ask(handle)).failure).toMatchObject({
    kind,
    message: expect.stringMatching(message),
  })
})

test('an unreachable server is named', async () => {
  const { failure } = await ask(() => {}, { closed: true })
  expect(failure).toMatchObject({
    kind: 'network',
    message: expect.stringMatching(/127.0.0.1.*ECONNREFUSED/),
  })
})

test('a stream that goes silent times out', async () => {
  const { failure } = await ask((response) => stream(response).write(': hi\n\n'), { silenceMs: 50 })
  expect(failure.kind).toBe('timeout')
})

test.each([
  [
    'in one piece',
    (r) => refuse(r, 200, { choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] }),
  ],
  ['with no [DONE]', (r) => stream(r).end(delta({ content: 'Hi' }, 'stop'))],
  ['on a connection that stays open', (r) => stream(r).write(delta({ content: 'Hi' }) + DONE)],
])('a whole reply %s is accepted', async (_, handle) => {
  expect(await ask(handle)).toMatchObject({ finish: 'stop', content: textContent('Hi') })
})

test.each([
  ['a reused index', (id) => ({ index: 0, id })],
  ['no index and no id', () => ({})],
])('calls with %s stay apart', async (_, marks) => {
  const call = (name) =>
    delta({ tool_calls: [{ ...marks(name), function: { name, arguments: '{}' } }] })
  const { content } = await ask((response) => stream(response).end(call('a') + call('b') + DONE))

  expect(content.map(({ name, arguments: text }) => name + text)).toEqual(['a{}', 'b{}'])
})

test('a body holds only what was set, and broken arguments go back as an empty object', () => {
  const call = { type: 'tool-call', id: 'c', name: 't', arguments: '{"a' }
  const params = { temperature: 0, stream_options: null, model: 'other', tool_choice: 'auto' }
  const config = openAiChatFormat.complete({ id: 'm', params })
  const body = bodyText(openAiChatFormat, {
    ...request,
    config,
    messages: [{ role: 'assistant', content: [call] }],
  })

  expect(JSON.parse(body)).toEqual({
    model: 'm',
    stream: true,
    temperature: 0,
    messages: [
      {
        role: 'assistant',
        content: '',
        tool_calls: [{ id: 'c', type: 'function', function: { name: 't', arguments: '{}' } }],
      },
    ],
  })
})

test('Anthropic gets its key in its own header, and an extra header gets its secret', async () => {
  const echo = (response) => refuse(response, 401, { error: { message: `${KEY} planted-gate` } })
  const { requests, failure } = await ask(echo, {
    api: 'anthropic',
    headers: { 'X-Gate': '{{secret.GATE}}' },
  })

  expect(requests).toMatchObject([
    { url: '/v1/messages', headers: { 'x-api-key': KEY, 'x-gate': 'planted-gate' } },
  ])
  expect(failure.message).toContain('[key] [secret GATE]')
})

test.each(['anthropic', 'openai-chat'])(
  'in %s, no key follows a redirect to another origin',
  async (api) => {
    const other = await serve((response) => say(response, 'Hi'))
    onTestFinished(other.close)
    await ask((response) => response.writeHead(307, { location: other.baseUrl }).end(), { api })

    expect(JSON.stringify(other.requests)).not.toContain(KEY)
  },
)
