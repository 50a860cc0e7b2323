import type { Access } from '../agent/access'
import { type ModelRequest, ProviderError } from '../agent/provider'
import { sleep } from '../lib/abort'
import { textContent } from '../log/message'
import type { Failure, Model } from '../log/request'
import { createProviders } from '.'
import { originOf } from './base-url'
import { callServer } from './call'
import { fail, NO_KEY, refusedParameter } from './errors'
import { modelsIn } from './model-list'
import { presetOf } from './presets'
import { wireFormatOf } from './wire-formats'

const LIST_MS = 15_000
/** A local server may first have to load the model. */
const REPLY_MS = 90_000
const ABOUT_MODEL = /model|deployment/i
const NOT_FOUND =
  /not[ _]?(be )?found|not exist|unknown|invalid|not a valid|no such|not (currently )?(available|loaded|supported)/i

export interface Diagnosis {
  readonly kind: 'ok' | 'down' | 'cors' | 'path' | 'key' | 'model' | 'other'
  readonly message: string
  readonly providerMessage?: string
  /** A base URL that did answer. */
  readonly baseUrl?: string
}

type Fault = Exclude<Diagnosis['kind'], 'ok' | 'other'>

/** What is wrong, and the fix for a provider that has none of its own. */
const FAULTS: Record<Fault, readonly [what: string, fix: string]> = {
  down: [
    'Nothing answers at this address.',
    'Check the URL and that the server is running, and let this page reach local servers if the browser asks.',
  ],
  cors: [
    'The server is there, but does not allow this page (CORS).',
    "Allow this page's origin and the request's headers on the server.",
  ],
  path: [
    'The server has no such endpoint.',
    'Check the format, and the base URL, which often ends in /v1.',
  ],
  key: ['The server refuses the key.', 'Check that it is whole, and for this provider.'],
  model: ['The server does not have this model.', 'List its models, and pick one.'],
}

const KEYLESS = ['The server wants an API key.', 'Enter one above.']

export function listModels(config: Model, access: Access): Promise<string[]> {
  const path = config.api === 'anthropic' ? '/models?limit=1000' : '/models'

  return callServer(
    config,
    access,
    { path, signal: AbortSignal.timeout(LIST_MS) },
    async (response) => {
      const models = await modelsIn(response)
      if (!models)
        throw fail('bad-request', 'The server does not list its models here. Type the name.')

      return models
    },
  )
}

/** Sends a real request, stops it at the first token, and works out why if it fails. */
export async function testConnection(config: Model, access: Access): Promise<Diagnosis> {
  const failure = await firstToken(config, access)
  if (!failure) return { kind: 'ok', message: 'It works: the model answered.' }

  const fault = await faultOf(failure, config, access)
  const providerMessage = failure.kind === 'network' ? undefined : failure.message.split('\n')[0]
  if (!fault)
    return {
      kind: 'other',
      message: 'The server was reached, but the request failed.',
      providerMessage,
    }

  const baseUrl = fault === 'path' || fault === 'cors' ? await betterUrl(config, access) : undefined
  if (baseUrl)
    return {
      kind: 'path',
      message: `${FAULTS.path[0]} It answers at ${baseUrl}.`,
      providerMessage,
      baseUrl,
    }

  const isKeyless = fault === 'key' && failure.message.startsWith(NO_KEY)
  const [what, fix] = isKeyless ? KEYLESS : FAULTS[fault]
  const own = fault === 'path' ? undefined : presetOf(config).fixes?.[fault]
  return { kind: fault, message: `${what} ${own ?? fix}`, providerMessage }
}

async function firstToken(model: Model, access: Access): Promise<Failure | undefined> {
  const provider = createProviders(access, sleep)(model.api)
  const config = provider.complete({ ...model, silenceMs: REPLY_MS })
  const message = {
    role: 'user',
    content: textContent('Say OK.'),
    source: { kind: 'user' },
  } as const
  const request: ModelRequest = {
    purpose: 'test',
    system: '',
    tools: [],
    config,
    messages: [message],
  }
  const firstChunk = new AbortController()

  try {
    await provider.stream({
      request,
      body: provider.encode(request),
      signal: firstChunk.signal,
      emit: () => firstChunk.abort(),
    })
    return undefined
  } catch (error) {
    if (firstChunk.signal.aborted) return undefined
    if (error instanceof ProviderError) return error.failure
    throw error
  }
}

async function faultOf(
  { kind, status, message }: Failure,
  config: Model,
  access: Access,
): Promise<Fault | undefined> {
  const words = message.split('\n')[0] ?? ''

  if (kind === 'network') return whyUnreachable(config)
  if (kind === 'key') return /\bCORS\b/.test(words) ? 'cors' : 'key'
  if (/HTML page/.test(words) && kind !== 'server') return 'path'
  if (kind !== 'bad-request' || refusedParameter(words)) return undefined
  if (ABOUT_MODEL.test(words) && NOT_FOUND.test(words)) return 'model'
  if (status !== 404 && status !== 405) return status === undefined ? 'path' : undefined

  const models = await listModels(config, access).catch(() => undefined)
  return models && !models.includes(config.id) ? 'model' : 'path'
}

/** A page is not told why a request failed, but it can see which plainer ones get through. */
async function whyUnreachable(config: Model): Promise<Fault> {
  const format = wireFormatOf(config.api)
  const root = format.root(config.baseUrl ?? '')
  const passes = (path: string, init: RequestInit): Promise<boolean> =>
    fetch(root + path, { ...init, signal: AbortSignal.timeout(LIST_MS) }).then(
      () => true,
      () => false,
    )

  if (!(await passes('/models', { mode: 'no-cors' }))) return 'down'
  return presetOf(config).hidesKeyErrors ? 'key' : 'cors'
}

/** The usual base URL of the same server, if its models can be listed there. */
async function betterUrl(config: Model, access: Access): Promise<string | undefined> {
  const given = config.baseUrl ?? ''
  const origin = originOf(given)
  const usual = presetOf(config).baseUrl
  const candidates = new Set([
    `${given}/v1`,
    `${origin}/v1`,
    ...(usual.startsWith(origin) ? [usual] : []),
  ])
  const rootOf = wireFormatOf(config.api).root

  for (const baseUrl of candidates) {
    if (rootOf(baseUrl) === rootOf(given) || baseUrl.endsWith('/v1/v1')) continue
    if (await listModels({ ...config, baseUrl }, access).catch(() => undefined)) return baseUrl
  }
  return undefined
}
