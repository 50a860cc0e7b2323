import { spawn } from 'node:child_process'
import { once } from 'node:events'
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

/** A server with one tool to a page. `call` answers a call, and `forget` drops its sessions. */
export async function pagedServer(names, call) {
  let session = 1

  const server = await serve(async (response, message, nth) => {
    const { headers } = server.requests[nth - 1]
    const reply = (fields) =>
      response
        .writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': session })
        .end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...fields }))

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
    if (message.method === 'tools/call') return reply(await call(message.params))

    const page = Number(message.params?.cursor ?? 0)
    const tools = [{ name: names[page], inputSchema: { type: 'object' } }]
    return reply({ result: { tools, nextCursor: names[page + 1] && String(page + 1) } })
  })

  const methods = () => server.requests.map(({ body }) => JSON.parse(body || '{}').method)
  return { ...server, url: `${server.origin}/mcp`, methods, forget: () => session++ }
}
