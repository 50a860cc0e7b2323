import * as z from 'zod'
import { ProviderError } from '../agent/provider'
import { messageOf } from '../lib/errors'
import { tryJson } from '../lib/json'
import type { Failure } from '../log/request'

type Kind = Failure['kind']

const CHECK_URL = 'Check the model and the base URL, which often ends in /v1.'

/** Wording that says more than the status does. The first match wins. */
const WORDINGS: readonly [Kind, RegExp][] = [
  ['quota', /insufficient_quota|exceeded_current_quota|arrearage|credit balance/i],
  ['quota', /billing_error|billing_hard_limit|spend(ing)? limit|api usage limits/i],
  ['rate-limit', /rate_limit_(error|exceeded)/],
  ['overflow', /context[_ ](length|size|window)|prompt is too long|maximum prompt length/i],
  ['overflow', /input token count.*exceeds|reduce the length of the messages/i],
  ['overflow', /range of input length|exceeded model token limit/i],
  ['key', /authentication_error/],
  ['key', /(invalid|incorrect)[_ ]api[_ ]key|api key not valid/i],
]

/** Refusals that a setting of the model mends. */
const HINTS: readonly [RegExp, string][] = [
  [
    /Function tools with reasoning_effort|only supported in v1\/responses/i,
    'Use the OpenAI Responses format for this model.',
  ],
  [
    /(image|vision|multimodal).{0,40}not supported|not (support|a multimodal).{0,20}(image|model)/i,
    'If the model takes no images, switch off Send images in its settings.',
  ],
]

const STATUSES = new Map<number, Kind>([
  [401, 'key'],
  [402, 'quota'],
  [403, 'key'],
  [408, 'timeout'],
  [429, 'rate-limit'],
])

const LEADS: Partial<Record<Kind, string>> = {
  key: 'The server refused the API key',
  quota: 'The account is out of quota',
  'rate-limit': 'The server is limiting the rate of requests',
  overflow: "The request is too long for the model's context window",
  timeout: 'The server timed out',
  server: 'The server failed',
}

const detailSchema = z.object({ message: z.string(), code: z.unknown().optional() })

/** Every envelope that providers put around their words, reduced to those words. */
const wordsSchema = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.tuple([z.object({ error: detailSchema })]).transform(([{ error }]) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error, code: undefined })),
  z
    .object({ detail: z.string() })
    .transform(({ detail }) => ({ message: detail, code: undefined })),
  detailSchema,
])

export function fail(kind: Kind, message: string): ProviderError {
  return new ProviderError({ kind, message })
}

export function htmlPage(): ProviderError {
  return fail('bad-request', `The server sent an HTML page, not a model's reply. ${CHECK_URL}`)
}

export function isHtml(text: string): boolean {
  return /^\s*<(!doctype|html|head|body)/i.test(text)
}

/** An error body, from an HTTP error or from inside a stream, as a classed failure. */
export function refusal(body: string, response?: Response): ProviderError {
  const words = wordsSchema.safeParse(tryJson(body)).data
  const status = response?.status ?? z.int().min(400).max(599).safeParse(words?.code).data
  const kind = kindOf(body, status)

  const lead = LEADS[kind] ?? 'The server refused the request'
  const quoted = isHtml(body) ? 'it sent an HTML page' : (words?.message ?? body.trim())
  const detail = quoted ? `: ${quoted}` : ''
  const advice = status === 404 ? CHECK_URL : HINTS.find(([wording]) => wording.test(body))?.[1]
  const hint = advice ? `\n${advice}` : ''
  const message = `${lead}${status ? ` (HTTP ${status})` : ''}${detail}${hint}`

  return new ProviderError({ kind, message, status, retryAfterMs: retryAfter(body, response) })
}

function kindOf(body: string, status: number | undefined): Kind {
  const worded = WORDINGS.find(([, wording]) => wording.test(body))?.[0]
  if (worded) return worded
  if (status === undefined) return /invalid_(request|prompt)/.test(body) ? 'bad-request' : 'server'
  return STATUSES.get(status) ?? (status >= 500 ? 'server' : 'bad-request')
}

/** From `Retry-After`, in seconds or as a date, or from the `retryDelay` in Gemini's body. */
function retryAfter(body: string, response: Response | undefined): number | undefined {
  const value =
    response?.headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]
  if (!value) return undefined

  const ms = Number.isFinite(Number(value)) ? Number(value) * 1000 : Date.parse(value) - Date.now()
  return Number.isNaN(ms) ? undefined : Math.max(0, Math.round(ms))
}

export function unreachable(baseUrl: string, error: unknown): ProviderError {
  // Node gives a cause. A browser does not say whether the server is down or refuses the page.
  const cause = error instanceof Error ? error.cause : undefined
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : undefined
  const advice = cause
    ? 'Check the URL, and that the server is running.'
    : 'Check the URL and key, that the server is running, and that it allows this page (CORS).'

  return fail(
    'network',
    `Could not reach ${baseUrl} (${code ?? messageOf(cause ?? error)}). ${advice}`,
  )
}
