import type { Access } from '../agent/access'
import { ProviderError } from '../agent/provider'
import { Secrets } from '../agent/secrets'
import { type Model, routeOf } from '../log/request'
import { originOf } from './base-url'
import { readWhole } from './bounded'
import { fail, refusal, unreachable, withoutKey } from './errors'
import { presetOf } from './presets'
import { bearerHeaders, wireFormatOf } from './wire-formats'

const MAX_MESSAGE_CHARS = 1000

let sdk: Promise<typeof import('openai')> | undefined

/** The SDK is big, so it loads only for a session that has a server to call. */
export function loadSdk(): Promise<typeof import('openai')> {
  sdk ??= import('openai')
  return sdk
}

interface Call {
  readonly path: string
  /** With no body, the call is a GET. */
  readonly body?: Uint8Array<ArrayBuffer>
  readonly signal: AbortSignal
}

/** Calls a model's server, and has `read` take the response. No secret is left in what it throws. */
export async function callServer<T>(
  config: Model,
  access: Access,
  call: Call,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const { baseUrl } = config
  if (!baseUrl)
    throw fail(
      'bad-request',
      "The model has no base URL. Add a connection, or pick one under the session's title.",
    )
  access.assertEnabled(routeOf(config))

  const format = wireFormatOf(config.api)
  const secrets = new Secrets(access, originOf(baseUrl))
  const headersFor = presetOf(config).allowsFewHeaders ? bearerHeaders : format.headers
  const headers = { ...headersFor(secrets.key(config.keySlot)), ...secrets.fill(config.headers) }
  // A redirect to another origin drops `authorization`, but would carry any other header along.
  const isExposed = secrets.areUsed && Object.keys(headers).some((name) => name !== 'authorization')

  try {
    return await read(
      await send(format.root(baseUrl), call, {
        headers,
        redirect: isExposed ? 'manual' : 'follow',
      }),
    )
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error

    // Secrets go first, so that the cut cannot leave a part of one.
    const message = secrets.scrub(error.failure.message).slice(0, MAX_MESSAGE_CHARS)
    const failure = { ...error.failure, message }
    throw new ProviderError(secrets.areUsed ? failure : withoutKey(failure, baseUrl), error.usage)
  }
}

async function send(
  baseURL: string,
  { path, body, signal }: Call,
  init: { headers: Record<string, string>; redirect: RequestRedirect },
): Promise<Response> {
  let problem: ProviderError | undefined

  // The SDK's own headers fail some preflights and can come from the environment, and its errors
  // lose the body. So this sets every header itself and keeps what went wrong.
  const ownFetch: typeof fetch = async (url, { method } = {}) => {
    const headers = { ...(body && { 'content-type': 'application/json' }), ...init.headers }
    const response = await fetch(url, { ...init, method, headers, body, signal }).catch((error) => {
      problem = unreachable(baseURL, error)
      throw error
    })

    if (isRedirect(response))
      problem = fail(
        'bad-request',
        'The server redirects, and the key may not follow. Use the final URL as the base URL.',
      )
    else if (!response.ok)
      problem = await readWhole(response).then(
        (text) => refusal(text, response),
        (error) => error,
      )

    if (problem) throw problem
    return response
  }

  const { OpenAI } = await loadSdk()
  const options = { baseURL, fetch: ownFetch, maxRetries: 0, dangerouslyAllowBrowser: true }
  const client = new OpenAI({ ...options, apiKey: 'set above', logLevel: 'off' })

  try {
    return await (body ? client.post(path, { body }) : client.get(path)).asResponse()
  } catch (error) {
    throw problem ?? unreachable(baseURL, error)
  }
}

/** A redirect that was not followed, as a browser or as Node reports it. */
export function isRedirect({ type, status, headers }: Response): boolean {
  return type === 'opaqueredirect' || (status >= 300 && status < 400 && headers.has('location'))
}
