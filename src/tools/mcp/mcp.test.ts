import { expect, onTestFinished, test, vi } from 'vitest'
import { cancel } from '../../agent/inbox'
import { testEnvironment } from '../../testing/environment'
import { pagedServer } from '../../testing/mcp-server'
import { calls, never, rig } from '../../testing/rig'
import { serve } from '../../testing/server'
import { mcpClientsOf } from './clients'
import { withMcpSchemas } from './describe'

const SECRET = 'planted-secret'
const textResult = (text) => ({ result: { content: [{ type: 'text', text }] } })

async function agentOn(call, options = {}) {
  const server = await pagedServer(['files.read', 'b', 'c'], call)
  const environment = testEnvironment({ [`${server.origin} TOKEN`]: SECRET })
  onTestFinished(() => mcpClientsOf(environment).close().then(server.close))

  const headers = { Authorization: 'Bearer {{secret.TOKEN}}' }
  const { tools: listed } = await mcpClientsOf(environment).list({ url: server.url, headers })
  const tools = listed.map((tool) => ({ ...tool, ask: false, ...options }))
  const main = ({ messages }) => (messages.at(-1).role === 'tool' ? 'Done.' : calls(['files_read']))

  return { ...rig({ file: { tools }, main, environment }), server, listed, environment }
}

test('every page of tools is listed, and each is called by its name on the server', async () => {
  const r = await agentOn(({ name }) => textResult(`${name} ${SECRET}`))
  await r.send()

  expect(r.listed.map(({ name }) => name)).toEqual(['files_read', 'b', 'c'])
  expect(r.results()).toEqual(['files.read [secret TOKEN]'])
  expect(r.server.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`)
})

test.each([
  [{ result: { content: [], structuredContent: { a: 1 } } }, '{"a":1}', false],
  [
    { result: { content: [{ type: 'text', text: '{ "a": 1 }' }], structuredContent: { a: 1 } } },
    '{ "a": 1 }',
    false,
  ],
  [
    { result: { content: [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }] } },
    /^\[3 bytes of audio/,
    false,
  ],
  [{ result: { ...textResult('No such file').result, isError: true } }, 'No such file', true],
  [{ error: { code: -32602, message: 'Bad params' } }, /Bad params/, true],
])('the reply %j becomes a result', async (reply, text, isError) => {
  const r = await agentOn(() => reply)
  await r.send()

  expect(r.results()[0]).toMatch(text)
  expect(r.data('tool/result')[0].isError).toBe(isError)
})

test.each([
  [['[1 of 2] Done'], { a: 1 }, '[1 of 2] Done\n{"a":1}'],
  [['{"ok": true}'], { a: 1 }, '{"ok": true}\n{"a":1}'],
  [['[1, 2]'], { result: [1, 2] }, '[1, 2]'],
  [['Sunny'], { result: 'Sunny' }, 'Sunny'],
  [['{"a": 1}', '{"a": 2}'], { result: [{ a: 1 }, { a: 2 }] }, '{"a": 1}\n{"a": 2}'],
])(
  'beside the texts %j, %j is given unless they repeat it',
  async (texts, structuredContent, text) => {
    const content = texts.map((text) => ({ type: 'text', text }))
    const r = await agentOn(() => ({ result: { content, structuredContent } }))
    await r.send()

    expect(r.results()).toEqual([text])
  },
)

test('a 10 MB result is cut', async () => {
  const r = await agentOn(() => textResult('x'.repeat(10e6)))
  await r.send()

  expect(r.results()[0]).toMatch(/^x{200000}\n\[Cut off/)
})

test('a forgotten session is opened again, and the call runs once', async () => {
  const call = vi.fn(() => textResult('Back'))
  const r = await agentOn(call)

  r.server.forget()
  await r.send()
  expect([r.results(), call.mock.calls.length]).toEqual([['Back'], 1])
})

test('a cancel and a timeout both reach the server', async () => {
  const cancelled = await agentOn(() => never(cancelled.agent.input(cancel('Stop'))))
  const slow = await agentOn(never, { timeoutMs: 50 })
  await Promise.all([cancelled.send(), slow.send()])

  expect([cancelled.ends(), slow.results()]).toEqual([
    ['aborted'],
    ['files_read timed out after 50 ms: outcome unknown.'],
  ])
  for (const { server } of [cancelled, slow])
    await expect.poll(server.methods).toContain('notifications/cancelled')
})

test('a tool asks first by default', async () => {
  const r = await agentOn(() => textResult('Ran'), { ask: undefined })
  await r.send()

  expect([r.data('tool/decision')[0].decision.kind, r.results()]).toEqual(['ask', []])
})

test('a tool written by hand gets its schema from the server', async () => {
  const { server, environment } = await agentOn(never)
  const byHand = (name) => withMcpSchemas([{ kind: 'mcp', name, url: server.url }], environment)

  expect(await byHand('b')).toMatchObject([{ parameters: { type: 'object' } }])
  await expect(byHand('z')).rejects.toThrow('no tool "z". It has: files.read, b, c')
})

test('a wrong path, a refusal and a server that is down are told apart', async () => {
  const server = await serve((response) =>
    response.writeHead(response.req.url === '/' ? 404 : 401).end(),
  )
  const list = (path = '') => mcpClientsOf(testEnvironment()).list({ url: server.origin + path })

  await expect(list()).rejects.toThrow(/ends in \/mcp/)
  await expect(list('/mcp')).rejects.toThrow(/refused access/)
  await server.close()
  await expect(list()).rejects.toThrow(/Could not reach/)
})

const answering = (status, type, body) => (response) =>
  response.writeHead(status, { 'content-type': type }).end(body)

const resultless = (response, { id }) =>
  answering(200, 'application/json', JSON.stringify({ jsonrpc: '2.0', id, result: {} }))(response)

const NOT_MCP = 'answered, but not as an MCP server does. Check the URL.'

test.each([
  ['other JSON', answering(200, 'application/json', '{"ok": true}'), NOT_MCP],
  ['broken JSON', answering(200, 'application/json', '{ok'), NOT_MCP],
  ['a web page', answering(200, 'text/html', '<p>Hello</p>'), NOT_MCP],
  ['an error page', answering(500, 'text/html', '<p>Oops</p>'.repeat(500)), /HTTP 500\.$/],
  ['a refusal', answering(400, 'text/plain', 'No model.\n'.repeat(500)), 'HTTP 400. No model. No'],
  ['an empty result', resultless, 'sent a reply that does not follow the MCP protocol.'],
])('a server that answers with %s is explained in a line', async (_, handle, expected) => {
  const server = await serve(handle)
  onTestFinished(server.close)

  const { message } = await mcpClientsOf(testEnvironment({}))
    .list({ url: server.origin })
    .catch((error) => error)

  expect(message).toMatch(expected)
  expect(message).toMatch(/^http.{1,400}$/)
})
