import type { Secrets } from '../../agent/secrets'
import { isSchemaError, messageOf } from '../../lib/errors'
import { unreachable } from '../../providers/errors'
import { outcomeUnknown, unanswered } from '../unanswered'

const MAX_QUOTED_CHARS = 300
export const CONNECT_MS = 15_000
const PATH_HINT = 'Its path often ends in /mcp.'

/** The error that stands for an answer that never came. Its code is outside the protocol's own. */
export const DROPPED = { code: -1, message: 'The connection closed before the server answered' }

export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'status' in error ? Number(error.status) : undefined
}

/** Whether the server turned down the handshake itself, as one that speaks only a later protocol does. */
export function isRefusedHandshake(error: unknown): boolean {
  const status = statusOf(error)
  return status ? [400, 404, 405].includes(status) : typeof codeOf(error) === 'number'
}

/** As `explain`, for a call that the server may have got. */
export function explainCall(url: string, error: unknown, secrets: Secrets): string {
  if (error instanceof TypeError) return secrets.scrub(unanswered(url, error))
  if (messageOf(error).endsWith(DROPPED.message)) return outcomeUnknown(DROPPED.message)
  return explain(url, error, secrets)
}

/** Why a server could not be used, in a line or two. */
export function explain(url: string, error: unknown, secrets: Secrets): string {
  // Before it is shortened, which could cut a secret in two.
  const message = secrets.scrub(messageOf(error))
  const status = statusOf(error)

  if (error instanceof TypeError) return secrets.scrub(unreachable(url, error).message)
  if (error instanceof Error && error.name === 'TimeoutError')
    return `${url} did not answer in ${CONNECT_MS / 1000} s.`
  if (status === 401 || status === 403)
    return `${url} refused access (HTTP ${status}). Check the headers and secrets.`
  if (status === 404 || status === 405)
    return `${url} is no Streamable HTTP endpoint (HTTP ${status}). ${PATH_HINT}`
  if (status) return `${url} answered with HTTP ${status}. ${bodyIn(message)}`.trim()
  if (codeOf(error) === 'INVALID_RESULT')
    return `${url} sent a reply that does not follow the MCP protocol.`
  if (isOtherProtocol(error))
    return `${url} answered, but not as an MCP server does. Check the URL. ${PATH_HINT}`
  return shortened(message)
}

function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined
}

/** The reply is not JSON, or is JSON but not JSON-RPC. */
function isOtherProtocol(error: unknown): boolean {
  return (
    error instanceof SyntaxError ||
    isSchemaError(error) ||
    codeOf(error) === 'CLIENT_HTTP_UNEXPECTED_CONTENT'
  )
}

/** The server's own words, unless they are a web page. */
function bodyIn(message: string): string {
  const body = message.replace('Error POSTing to endpoint:', '').trim()
  return body.startsWith('<') ? '' : shortened(body)
}

function shortened(text: string): string {
  const line = text.replace(/\s+/g, ' ')
  return line.length > MAX_QUOTED_CHARS ? `${line.slice(0, MAX_QUOTED_CHARS)}…` : line
}
