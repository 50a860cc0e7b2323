import type { Client } from '@modelcontextprotocol/client'
import { version } from '../../../package.json'
import type { Access } from '../../agent/access'
import { Secrets } from '../../agent/secrets'
import { unlessAborted } from '../../lib/abort'
import { firstIssue } from '../../lib/errors'
import { memoize } from '../../lib/memoize'
import type { ToolOutput } from '../../log/events'
import { toToolName } from '../../log/message'
import { jsonObjectSchema } from '../../log/request'
import { listingOf, type McpEntry, type McpServer, mcpSchema, remoteName } from './entry'
import { CONNECT_MS, explain, statusOf } from './explain'
import { asResult, toOutput } from './result'

const MAX_PAGES = 1000
/** The tool's own timeout is the one that counts. */
const NO_TIMEOUT_MS = 2 ** 31 - 1

/** One connection to each server, made on first use and made again when it is lost. */
class McpClients {
  readonly #clients = new Map<string, Promise<Client>>()

  constructor(private readonly access: Access) {}

  /** Every tool of a server, over all its pages, as entries for an agent file. */
  list(server: McpServer): Promise<McpEntry[]> {
    const signal = AbortSignal.timeout(CONNECT_MS)

    return this.#using(server, signal, async (client) => {
      const { tools } = await client.listTools(undefined, { signal, cacheMode: 'refresh' })

      return tools.map(({ name: tool, description, inputSchema: parameters }) => {
        const name = toToolName(tool)
        const { url, headers } = server
        const { data: entry, error } = mcpSchema.safeParse({
          kind: 'mcp',
          name,
          description,
          parameters,
          url,
          headers,
          ...(name !== tool && { tool }),
        })

        if (error) throw new Error(`Its tool ${name} cannot be used. ${firstIssue(error)}.`)
        return { ...entry, listed: listingOf(entry) }
      })
    })
  }

  call(entry: McpEntry, input: unknown, signal: AbortSignal): Promise<ToolOutput> {
    const params = { name: remoteName(entry), arguments: jsonObjectSchema.parse(input) }

    return this.#using(entry, signal, async (client, secrets) => {
      const result = await client
        .callTool(params, { signal, timeout: NO_TIMEOUT_MS })
        .catch(asResult)
      return toOutput(result, secrets)
    })
  }

  async close(): Promise<void> {
    await Promise.all([...this.#clients.keys()].map((key) => this.#drop(key)))
  }

  async #using<T>(
    server: McpServer,
    signal: AbortSignal,
    work: (client: Client, secrets: Secrets) => Promise<T>,
  ): Promise<T> {
    const secrets = new Secrets(this.access, new URL(server.url).origin)
    const headers = secrets.fill(server.headers)
    const key = JSON.stringify([server.url, headers])
    const wasConnected = this.#clients.has(key)
    const connecting = this.#clients.get(key) ?? connect(server.url, headers)
    this.#clients.set(key, connecting)

    let isConnected = false
    try {
      const client = await unlessAborted(connecting, signal)
      isConnected = true
      return await work(client, secrets)
    } catch (error) {
      // The server has forgotten the session and refused the request unread, so nothing runs twice.
      const isForgotten = [400, 404].includes(statusOf(error) ?? 0)
      if ((isForgotten || !isConnected) && this.#clients.get(key) === connecting)
        void this.#drop(key)
      if (isForgotten && wasConnected && isConnected) return this.#using(server, signal, work)

      throw new Error(explain(server.url, signal.aborted ? signal.reason : error, secrets))
    }
  }

  async #drop(key: string): Promise<void> {
    const connecting = this.#clients.get(key)
    this.#clients.delete(key)
    await connecting?.then((client) => client.close()).catch(() => {})
  }
}

export const mcpClientsOf = memoize((access: Access) => new McpClients(access))

async function connect(url: string, headers: Record<string, string>): Promise<Client> {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client')
  const client = new Client({ name: 'stepwell', version }, { listMaxPages: MAX_PAGES })
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })

  await client.connect(transport, { timeout: CONNECT_MS })
  return client
}
