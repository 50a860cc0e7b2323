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

test.each([
  [{ 'retry-after': '2' }, 'Please try again in 9s.', 2000],
  [{ 'retry-after-ms': '1250', 'retry-after': '2' }, '', 1250],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:00 GMT' }, '', 0],
  [{ 'retry-after': 'soon' }, 'Please retry in 9.5s', 9500],
  [{}, { details: [{ retryDelay: '1.5s' }] }, 1500],
  [{}, 'Limit 30000, Used 29000. Please try again in 1m26.4s. Visit', 86_400],
  [{}, 'Please try again in 950ms.', 950],
  [{}, 'Please try again in 2h3m', 7_380_000],
  [{}, 'Please retry after 6 seconds.', 6000],
  [{}, 'Try again in 1 minute 5 seconds', 65_000],
  [{}, 'Please try again in 3 months', undefined],
])('with the headers %j and the words %j, the wait is %s ms', async (headers, error, ms) => {
  const { failure } = await ask((response) => refuse(response, 429, { error }, headers))
  expect([failure.kind, failure.retryAfterMs]).toEqual(['rate-limit', ms])
})

test.each([
  ['top_p is not supported with this model', 'remove top_p'],
  ["Unsupported value: 'temperature' does not support 0.2 with this model.", 'remove temperature'],
  ['`temperature` is deprecated for this model.', 'remove temperature'],
  ['llama3.2-vision does not support tools', undefined],
  ['Streaming is not supported with this model', undefined],
  ['image_url is only supported by certain models.', 'Send images'],
  ['image input is not supported - hint: you may need to provide the mmproj', 'Send images'],
  ['This model does not support image input', 'Send images'],
  ['No endpoints found that support image input', 'Send images'],
  ['m is not a multimodal model', 'Send images'],
])('the advice on "%s" is: %s', async (message, advice) => {
  const { failure } = await ask((response) => refuse(response, 400, { error: { message } }))
  expect(failure.message.split('\n')[1]).toEqual(advice && expect.stringContaining(advice))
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

test.each([
  ['ollama', 'Run ollama pull'],
  ['letmein', 'Run [key] pull'],
])('with the short key %s, an error that holds it reads "%s"', async (key, words) => {
  const echo = (response) => refuse(response, 404, { error: { message: `Run ${key} pull` } })
  const { failure } = await ask(echo, { key })

  expect(failure.message).toContain(words)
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
