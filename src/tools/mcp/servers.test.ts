import { expect, onTestFinished, test, vi } from 'vitest'
import { stringifyJson } from '../../lib/json'
import { textOf } from '../../log/message'
import { testEnvironment } from '../../testing/environment'
import { modernServer, pagedServer } from '../../testing/mcp-server'
import { stream } from '../../testing/server'
import { mcpClientsOf } from './clients'
import { withMcpSchemas } from './describe'

const ID = 1234567890123456789n

async function connectTo(starting, headers) {
  const server = await starting
  const environment = testEnvironment()
  const clients = mcpClientsOf(environment)
  onTestFinished(() => clients.close().then(server.close))

  const offer = await clients.list({ url: server.url, headers })
  const call = (input = {}) =>
    clients.call(offer.tools[0], input, new AbortController().signal).then(
      ({ content }) => textOf(content),
      ({ message }) => message,
    )
  return { ...offer, server, environment, call }
}

const taking = (name, properties, more) => ({
  name,
  inputSchema: { type: 'object', properties },
  ...more,
})

test('a server that speaks only the 2026 protocol is listed and called', async () => {
  const { call, server } = await connectTo(modernServer())

  expect(await call({ region: 'Styria' })).toBe('Hello, Styria')
  expect(server.requests.at(-1).headers).toMatchObject({
    'mcp-protocol-version': '2026-07-28',
    'mcp-param-region': 'Styria',
  })
})

test('an odd tool is used if it can be, and else left out by name', async () => {
  const offered = [
    taking('styled', { a: { type: 'string', 'x-ui': { type: 'textarea' } } }),
    taking('anything', { a: { type: 'any' } }),
    taking('rows', {}, { outputSchema: { type: 'array' }, description: null }),
    { name: 'bare' },
    { inputSchema: { type: 'object' } },
  ]
  const { tools, skipped, server, environment } = await connectTo(pagedServer(offered))

  expect(tools.map(({ name }) => name)).toEqual(['styled', 'rows'])
  expect(skipped.map(({ name }) => name)).toEqual(['anything', 'bare', 'Tool 5'])
  await expect(
    withMcpSchemas([{ kind: 'mcp', name: 'anything', url: server.url }], environment),
  ).rejects.toThrow(/"anything" of .* cannot be used.*"any" is not a type/)
})

const echo = ({ arguments: structuredContent }) => ({ result: { content: [], structuredContent } })

function echoInEvents(params, response, id) {
  const lines = stringifyJson({ jsonrpc: '2.0', id, ...echo(params) }, 1).split('\n')
  stream(response).end(`id: ${ID}\r\n${lines.map((line) => `data: ${line}\r\n`).join('')}\r\n`)
}

test.each([echo, echoInEvents])(
  'a large integer goes there and back exactly (%#)',
  async (answer) => {
    const offered = [taking('t', { id: { const: ID } })]
    const { call, tools, server } = await connectTo(pagedServer(offered, answer))

    expect(tools[0].parameters.properties.id.const).toBe(ID)
    expect(await call({ id: ID, text: String(ID) })).toBe(`{"id":${ID},"text":"${ID}"}`)
    expect(server.requests.at(-1).body).toContain(`"id":${ID}`)
  },
)

test.each([
  ['before its reply', (_, response) => response.destroy()],
  ['within a stream', (_, response) => stream(response).write(':\n\n', () => response.destroy())],
  ['at the end of an empty stream', (_, response) => stream(response).end()],
])('a call that is dropped %s is sent once, and its outcome is unknown', async (_, drop) => {
  const answer = vi.fn(drop)
  const { call } = await connectTo(pagedServer(['t'], answer))

  expect([await call(), answer.mock.calls.length]).toEqual([
    expect.stringContaining('outcome unknown'),
    1,
  ])
})

test('each call has a uuid of its own', async () => {
  const headers = { 'Idempotency-Key': '{{call.uuid}}' }
  const { call, server } = await connectTo(pagedServer(['t'], echo), headers)
  await Promise.all([call(), call()])
  const [one, other] = server.requests.slice(-2).map(({ headers }) => headers['idempotency-key'])

  expect(one).toMatch(/^[\da-f-]{36}$/)
  expect(other).not.toBe(one)
})
