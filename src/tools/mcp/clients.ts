import type { Access } from '../../agent/access'
import { Secrets } from '../../agent/secrets'
import { unlessAborted } from '../../lib/abort'
import { memoize } from '../../lib/memoize'
import type { ToolOutput } from '../../log/events'
import { jsonObjectSchema } from '../../log/request'
import type { Connection } from './connect'
import { type McpEntry, type McpServer, remoteName } from './entry'
import { CONNECT_MS, explain, explainCall, statusOf } from './explain'
import { type Offer, readOffer } from './listing'
import { asResult, toOutput } from './result'
import { AS_LISTED } from './wire'

/** The tool's own timeout is the one that counts. */
const NO_TIMEOUT_MS = 2 ** 31 - 1

interface Use<T> {
  readonly signal: AbortSignal
  readonly work: (connection: Connection, secrets: Secrets) => Promise<T>
  /** Words a failure of `work`. */
  readonly explainWork: typeof explain
}

/** One connection to each server, made on first use and made again when it is lost. */
class McpClients {
  readonly #connections = new Map<string, Promise<Connection>>()

  constructor(private readonly access: Access) {}

  /** Every tool of a server, over all its pages, as entries for an agent file. */
  list(server: McpServer): Promise<Offer> {
    const signal = AbortSignal.timeout(CONNECT_MS)

    const work = async ({ client, wire }: Connection): Promise<Offer> => {
      const { tools } = await client.listTools(undefined, { signal, cacheMode: 'bypass' })
      const listed = tools.map(({ _meta }) => wire.restore(_meta?.[AS_LISTED]))
      return readOffer(listed, server)
    }
    return this.#using(server, { signal, work, explainWork: explain })
  }

  call(entry: McpEntry, input: unknown, signal: AbortSignal): Promise<ToolOutput> {
    const name = remoteName(entry)
    const args = jsonObjectSchema.parse(input)

    const work = async ({ client, wire }: Connection, secrets: Secrets): Promise<ToolOutput> => {
      // Given a definition, the client never repeats a call, nor refuses a result for its shape.
      const inputSchema = { ...entry.parameters, type: 'object' } as const
      const options = { signal, timeout: NO_TIMEOUT_MS, toolDefinition: { name, inputSchema } }
      const result = await client
        .callTool({ name, arguments: wire.hide(args) }, options)
        .catch(asResult)

      return toOutput(
        { ...result, structuredContent: wire.restore(result.structuredContent) },
        secrets,
      )
    }
    return this.#using(entry, { signal, work, explainWork: explainCall })
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connections.keys()].map((key) => this.#drop(key)))
  }

  async #using<T>(server: McpServer, use: Use<T>): Promise<T> {
    const { signal, work, explainWork } = use
    const secrets = new Secrets(this.access, new URL(server.url).origin)
    const headers = secrets.fill(server.headers)
    const key = JSON.stringify([server.url, headers])
    const wasConnected = this.#connections.has(key)
    const connecting =
      this.#connections.get(key) ??
      import('./connect').then(({ connect }) => connect(server.url, headers))
    this.#connections.set(key, connecting)

    let connection: Connection | undefined
    let hasSession = false
    try {
      connection = await unlessAborted(connecting, signal)
      hasSession = connection.client.transport?.sessionId !== undefined
      return await work(connection, secrets)
    } catch (error) {
      const isRefused = [400, 404].includes(statusOf(error) ?? 0)
      if ((isRefused || !connection) && this.#connections.get(key) === connecting)
        void this.#drop(key)
      // A server that has forgotten a session refuses its requests unread, so nothing runs twice.
      if (isRefused && wasConnected && hasSession) return this.#using(server, use)

      const cause = signal.aborted ? signal.reason : error
      throw new Error((connection ? explainWork : explain)(server.url, cause, secrets))
    }
  }

  async #drop(key: string): Promise<void> {
    const connecting = this.#connections.get(key)
    this.#connections.delete(key)
    await connecting?.then(({ client }) => client.close()).catch(() => {})
  }
}

export const mcpClientsOf = memoize((access: Access) => new McpClients(access))
