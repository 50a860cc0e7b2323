import {
  Client,
  type ClientOptions,
  isJSONRPCRequest,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import { version } from '../../../package.json'
import { messageOf } from '../../lib/errors'
import { CONNECT_MS, DROPPED, isRefusedHandshake } from './explain'
import { Wire } from './wire'

const MAX_PAGES = 1000

export interface Connection {
  readonly client: Client
  readonly wire: Wire
}

/** Fails a request whose stream ends with no answer, where the client would wait for ever. */
class Transport extends StreamableHTTPClientTransport {
  override send(
    ...[message, options]: Parameters<StreamableHTTPClientTransport['send']>
  ): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options)

    // The client ignores a second answer to a request.
    const onRequestStreamEnd = (): void =>
      this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: DROPPED })
    return super.send(message, { onRequestStreamEnd, ...options })
  }
}

/**
 * Tries the handshake of the 2025 protocols first. The probe for a later one has headers that an
 * older server's CORS rules may not allow, and some such servers fail on it.
 */
export async function connect(url: string, headers: Record<string, string>): Promise<Connection> {
  const wire = new Wire()

  const open = async (options?: ClientOptions): Promise<Connection> => {
    const client = new Client(
      { name: 'stepwell', version },
      { listMaxPages: MAX_PAGES, ...options },
    )
    const transport = new Transport(new URL(url), { requestInit: { headers }, fetch: wire.fetch })

    await client.connect(transport, { timeout: CONNECT_MS })
    return { client, wire }
  }

  return open().catch((error: unknown) => {
    if (!isRefusedHandshake(error)) throw error

    return open({ versionNegotiation: { mode: 'auto' } }).catch((later: unknown) => {
      // A server that asked for another version is the right one, so what failed since says more.
      const isOtherVersion = /protocol.?version/i.test(messageOf(error))
      throw isOtherVersion && later instanceof Error ? (later.cause ?? later) : error
    })
  })
}
