import { messageOf } from '../lib/errors'
import { unreachable } from '../providers/errors'

/** Node's codes for a failure that comes before anything is sent. A browser gives no code. */
const NOT_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_|E(HOST|NET)UNREACH|UND_ERR_CONNECT)|CERT|SIGNATURE/

/** For the model, which would otherwise take the error as a reason to call again. */
export function outcomeUnknown(what: string): string {
  return `${what}: outcome unknown. The server may have done the work, so check before calling again.`
}

/** Why a request that may change something got no reply. */
export function unanswered(address: string, error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : ''
  if (NOT_SENT.test(code)) return unreachable(address, error).message

  const unknown = outcomeUnknown(
    `No reply came from ${address} (${code || messageOf(cause ?? error)})`,
  )
  return cause
    ? unknown
    : `${unknown} It may also be down, or not allow this page (CORS), which a browser does not tell apart.`
}
