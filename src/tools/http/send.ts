import { base64 } from '@scure/base'
import type { Access } from '../../agent/access'
import { Secrets } from '../../agent/secrets'
import { failure } from '../../agent/tool'
import type { ToolOutput } from '../../log/events'
import { type Block, MAX_IMAGE_BYTES } from '../../log/message'
import { readUpTo } from '../../providers/bounded'
import { isRedirect } from '../../providers/call'
import { unreachable } from '../../providers/errors'
import { fromBase64, textBlock } from '../output'
import { outcomeUnknown, unanswered } from '../unanswered'
import type { HttpEntry } from './entry'
import { ArgumentError, buildHttpRequest } from './request'
import { decodeReply } from './text'

/** Nothing bigger can be used, as an image or as text, so no more is downloaded. */
const MAX_BYTES = MAX_IMAGE_BYTES
const TEXT_TYPE = /^$|^text\/|json|xml|yaml|javascript|urlencoded|csv|graphql/

export function runHttp(...call: Parameters<typeof send>): Promise<ToolOutput> {
  return send(...call).catch((error: unknown) => {
    if (error instanceof ArgumentError) return failure(error.message)
    throw error
  })
}

async function send(
  entry: HttpEntry,
  input: unknown,
  { signal, access }: { readonly signal: AbortSignal; readonly access: Access },
): Promise<ToolOutput> {
  const { origin } = new URL(entry.url)
  const secrets = new Secrets(access, origin)
  const { url, init } = buildHttpRequest(entry, input, secrets)

  // A redirect would carry the secrets to wherever it leads.
  const redirect = secrets.areUsed ? 'manual' : 'follow'
  const onlyReads = entry.method === 'GET'
  const options = { redirect, signal, credentials: 'omit', cache: 'no-store' } as const

  const response = await fetch(url, { ...init, ...options }).catch((error: unknown) => {
    const problem = onlyReads ? unreachable(origin, error).message : unanswered(origin, error)
    throw new Error(secrets.scrub(problem))
  })

  if (isRedirect(response)) {
    return failure(
      'The server redirects this request. One with a secret follows no redirect, so give the final URL.',
    )
  }

  const bytes = await readUpTo(response, MAX_BYTES).catch(() => {
    const problem = `The reply from ${origin} (HTTP ${response.status}) broke off`
    throw new Error(onlyReads ? `${problem}.` : outcomeUnknown(problem))
  })
  const body = toBlock(bytes, response.headers.get('content-type') ?? '', secrets)
  if (response.ok)
    return {
      content: [body ?? textBlock(`HTTP ${response.status}, with no body.`)],
      isError: false,
    }
  return {
    content: [textBlock(`HTTP ${response.status}\n`), ...(body ? [body] : [])],
    isError: true,
    outage: [401, 429].includes(response.status) || response.status >= 500 || undefined,
  }
}

function toBlock(bytes: Uint8Array, contentType: string, secrets: Secrets): Block | undefined {
  const type = contentType.replace(/;.*/, '').trim().toLowerCase()
  const isCut = bytes.length > MAX_BYTES
  if (bytes.length === 0) return undefined

  const decoded = TEXT_TYPE.test(type) ? decodeReply(bytes, contentType) : undefined
  if (decoded !== undefined && !decoded.includes('\0')) {
    const text = secrets.scrub(decoded)
    return textBlock(isCut ? `${text}\n[Cut off after ${MAX_BYTES} bytes.]` : text)
  }
  if (isCut)
    return textBlock(
      `[Over ${MAX_BYTES} bytes of ${type || 'binary data'}, which cannot be shown to the model]`,
    )
  return fromBase64(type, base64.encode(bytes))
}
