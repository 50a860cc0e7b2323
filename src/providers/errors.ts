import * as z from 'zod'
import { ProviderError } from '../agent/provider'
import { messageOf } from '../lib/errors'
import { stringifyJson, tryJson } from '../lib/json'
import type { Failure } from '../log/request'
import { presetOf } from './presets'
import { retryAfterMs } from './retry-after'

type Kind = Failure['kind']

const CHECK_URL = 'Check the model and the base URL, which often ends in /v1.'

const KEY_REFUSED = 'The server refused the API key'
export const NO_KEY = 'No API key was sent, and the server wants one'
const GIVE_KEY =
  'Give it with Edit connection or Add connection, or on the command line with STEPWELL_API_KEY and --base-url.'

const TOO_LARGE = /request[_ ](entity )?too[_ ]large/i

/** Wording that says more than the status does. The first match wins. */
const WORDINGS: readonly [Kind, RegExp][] = [
  // First, since these bodies quote the model, which may have written anything.
  ['bad-reply', /tool_use_failed|json_validate_failed|output_parse_failed/],
  ['bad-reply', /(error parsing|failed to parse) tool call|failed to parse input at pos/i],
  ['quota', /insufficient_quota|exceeded_current_quota|arrearage|credit balance/i],
  ['quota', /billing_error|billing_hard_limit|spend(ing)? limit|api usage limits/i],
  // It has a rate limit's code, but is over a whole minute's tokens, so no wait can help.
  ['overflow', TOO_LARGE],
  ['rate-limit', /rate_limit_(error|exceeded)/],
  ['overflow', /context[_ ](length|size|window)|prompt is too long|maximum prompt length/i],
  ['overflow', /input token count.*exceeds|reduce the length of the messages/i],
  ['overflow', /range of input length|exceeded model token limit/i],
  ['key', /authentication_error|API_KEY_INVALID/],
  ['key', /(invalid|incorrect)[_ ]api[_ ]key|api key (not valid|expired)|pass a valid api key/i],
]

const NO_IMAGES = 'If the model takes no images, switch off Send images in its settings.'

/** Refusals that a setting of the model mends. The first match wins. */
const HINTS: readonly [RegExp, string][] = [
  [
    /Function tools with reasoning_effort|only supported in v1\/responses/i,
    'Use the OpenAI Responses format for this model.',
  ],
  [/\b(image(s|_url)?|vision|multi-?modal)\b[\w'` ]{0,20} (not|only) supported/i, NO_IMAGES],
  [/(not|n't|that) support [\w'` ]{0,20}(image|vision|multi-?modal)/i, NO_IMAGES],
  [/not a multi-?modal model|unknown variant .?image_url/i, NO_IMAGES],
  [/tool_choice.{0,40} not supported/i, 'Set the tool choice to auto for this model.'],
  [
    /maximum allowed number of output tokens|max_\w*tokens is too large/i,
    "Lower the output limit in the model's settings.",
  ],
  [/too large.{0,200}tokens per/i, 'The output limit may count towards this, so try a lower one.'],
]

/** As in "Unsupported parameter: 'top_p' is not supported with this model". */
const REFUSED_PARAMETER =
  /unsupported (?:parameter|value): ['"`]?([\w.]*\w)|\b(temperature|[a-z]+_[a-z_]+)['"`]? is (?:not supported|deprecated)/i

const STATUSES = new Map<number, Kind>([
  [401, 'key'],
  [402, 'quota'],
  [403, 'key'],
  [408, 'timeout'],
  [413, 'overflow'],
  [429, 'rate-limit'],
])

const LEADS: Partial<Record<Kind, string>> = {
  key: KEY_REFUSED,
  quota: 'The account is out of quota',
  'rate-limit': 'The server is limiting the rate of requests',
  overflow: "The request is too long for the model's context window",
  'bad-reply': 'The provider refused what the model wrote',
  timeout: 'The server timed out',
  server: 'The server failed',
}

const detailSchema = z.object({
  message: z.string(),
  code: z.unknown().optional(),
  /** OpenRouter's own message is general, and this has the refusal of the provider behind it. */
  metadata: z
    .object({ raw: z.unknown().optional(), provider_name: z.string().nullish() })
    .optional()
    .catch(undefined),
  /** What the model wrote, when Groq refuses it. */
  failed_generation: z.string().optional().catch(undefined),
})

type Detail = z.infer<typeof detailSchema>

/** Every envelope that providers put around their words, reduced to those words. */
const wordsSchema: z.ZodType<Detail> = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.tuple([z.object({ error: detailSchema })]).transform(([{ error }]) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  z.object({ detail: z.string() }).transform(({ detail }) => ({ message: detail })),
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

  const isTooLarge = kind === 'overflow' && (status === 413 || TOO_LARGE.test(body))
  const lead = isTooLarge
    ? 'The request is larger than the server takes'
    : (LEADS[kind] ?? 'The server refused the request')
  const quoted = isHtml(body) ? 'it sent an HTML page' : words ? quote(words) : body.trim()
  const detail = quoted ? `: ${quoted}` : ''
  const advice = kind === 'bad-reply' ? undefined : adviceOn(quoted, status)
  const hint = advice ? `\n${advice}` : ''
  const message = `${lead}${status ? ` (HTTP ${status})` : ''}${detail}${hint}`

  return new ProviderError({
    kind,
    message,
    status,
    retryAfterMs: retryAfterMs(body, response?.headers),
  })
}

/** A failure of a request that had no key, which therefore cannot have been refused. */
export function withoutKey(failure: Failure, baseUrl: string): Failure {
  const { kind, message } = failure
  if (kind === 'key')
    return { ...failure, message: `${message.replace(KEY_REFUSED, NO_KEY)}\n${GIVE_KEY}` }

  const isHidden = kind === 'network' && presetOf({ baseUrl }).hidesKeyErrors
  return isHidden ? { kind: 'key', message: `${NO_KEY}.\n${GIVE_KEY}` } : failure
}

function quote({ message, metadata, failed_generation }: Detail): string {
  if (failed_generation) return `${message}\nThe model wrote: ${failed_generation}`
  if (!metadata?.raw) return message

  const { raw, provider_name } = metadata
  const text = typeof raw === 'string' ? raw : stringifyJson(raw)
  const reason = wordsSchema.safeParse(tryJson(text)).data?.message ?? text.trim()
  return `${provider_name ?? message}: ${reason}`
}

function adviceOn(words: string, status: number | undefined): string | undefined {
  const hint = HINTS.find(([wording]) => wording.test(words))?.[1]
  const parameter = refusedParameter(words)

  if (hint) return hint
  if (parameter) return `Change or remove ${parameter} in the model's parameters.`
  return status === 404 ? CHECK_URL : undefined
}

/** The parameter that a refusal is about, if it names one. */
export function refusedParameter(words: string): string | undefined {
  const [, named, bare] = REFUSED_PARAMETER.exec(words) ?? []
  return named ?? bare
}

function kindOf(body: string, status: number | undefined): Kind {
  const worded = WORDINGS.find(([, wording]) => wording.test(body))?.[0]
  if (worded) return worded
  if (status === undefined) return /invalid_(request|prompt)/.test(body) ? 'bad-request' : 'server'
  return STATUSES.get(status) ?? (status >= 500 ? 'server' : 'bad-request')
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
