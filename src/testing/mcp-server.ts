import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server'
import { stringifyJson } from '../lib/json'
import { serve } from './server'

/** The protocol's reference server, on a free port. */
export async function everythingServer() {
  const placeholder = await serve(() => {})
  await placeholder.close()

  const { port } = new URL(placeholder.origin)
  const program = 'node_modules/@modelcontextprotocol/server-everything/dist/index.js'
  const child = spawn(process.execPath, [program, 'streamableHttp'], {
    env: { PORT: port },
    stdio: ['ignore', 'ignore', 'pipe'],
  })

  for (let said = ''; !said.includes('listening'); ) said += await once(child.stderr, 'data')
  return { url: `${placeholder.origin}/mcp`, close: () => child.kill() }
}

/** A server of the protocol's own SDK that speaks only 2026-07-28. `hello` wants its argument in a header too. */
export async function modernServer(options) {
  const properties = { region: { type: 'string', 'x-mcp-header': 'Region' } }
  const inputSchema = fromJsonSchema({ type: 'object', properties })

  function create() {
    const mcp = new McpServer({ name: 'modern', version: '1' })
    mcp.registerTool('hello', { inputSchema }, ({ region }) => ({
      content: [{ type: 'text', text: `Hello, ${region}` }],
    }))
    return mcp
  }
  const handler = createMcpHandler(create, { legacy: 'reject' })

  const server = await serve(async (response, _, nth) => {
    const { url, method, headers, body } = server.requests[nth - 1]
    const request = new Request(server.origin + url, { method, headers, body: body || undefined })
    const reply = await handler.fetch(request)

    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text())
  }, options)
  return { ...server, url: `${server.origin}/mcp` }
}

/**
 * A server with one tool to a page, each given by its name or whole. `call` gives the answer to a
 * call, or else writes the response itself. `forget` drops the sessions.
 */
export async function pagedServer(offered, call, options) {
  let session = 1

  const server = await serve(async (response, message, nth) => {
    const { headers } = server.requests[nth - 1]
    const reply = (fields) =>
      response
        .writeHead(200, {
          'content-type': 'application/json',
          'mcp-session-id': session,
          'access-control-expose-headers': 'mcp-session-id',
        })
        .end(stringifyJson({ jsonrpc: '2.0', id: message.id, ...fields }))

    if (!message) return response.writeHead(405).end()
    if (message.method === 'initialize') {
      const { protocolVersion } = message.params
      return reply({
        result: {
          protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: 'paged', version: '1' },
        },
      })
    }
    if (Number(headers['mcp-session-id']) !== session) return response.writeHead(404).end()
    if (message.id === undefined) return response.writeHead(202).end()
    if (message.method === 'tools/call') {
      const answer = await call(message.params, response, message.id)
      return (answer?.result || answer?.error) && reply(answer)
    }

    const page = Number(message.params?.cursor ?? 0)
    const tool = offered[page]
    const tools = [
      typeof tool === 'string' ? { name: tool, inputSchema: { type: 'object' } } : tool,
    ]
    return reply({ result: { tools, nextCursor: offered[page + 1] && String(page + 1) } })
  }, options)

  const methods = () => server.requests.map(({ body }) => JSON.parse(body || '{}').method)
  return { ...server, url: `${server.origin}/mcp`, methods, forget: () => session++ }
}
