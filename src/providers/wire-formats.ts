import type { WireFormat } from '../agent/provider'
import type { Model } from '../log/request'
import { anthropicFormat } from './anthropic/encode'
import { openAiChatFormat } from './openai-chat/encode'
import { openAiResponsesFormat } from './openai-responses/encode'

/** A format's encoder, and where and how its bodies are sent. */
interface Endpoint extends WireFormat {
  readonly name: string
  readonly path: string
  /** The URL that the format's paths are added to. */
  root(baseUrl: string): string
  headers(key: string | undefined): Record<string, string>
}

export function bearerHeaders(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {}
}

const OPENAI = { root: (baseUrl: string) => baseUrl, headers: bearerHeaders }

const chat: Endpoint = {
  ...openAiChatFormat,
  ...OPENAI,
  name: 'OpenAI chat',
  path: '/chat/completions',
}

/** The format of each `api`. The inspector uses these without loading any transport. */
export const wireFormats = {
  'openai-chat': chat,
  'openai-responses': {
    ...openAiResponsesFormat,
    ...OPENAI,
    name: 'OpenAI Responses',
    path: '/responses',
  },
  anthropic: {
    ...anthropicFormat,
    name: 'Anthropic Messages',
    path: '/messages',
    root: (baseUrl) => baseUrl.replace(/(\/v1)?$/, '/v1'),
    headers: (key) => ({
      ...(key && { 'x-api-key': key }),
      // Later versions refuse `temperature`, and other servers of this format know only this one.
      'anthropic-version': '2023-06-01',
      'anthropic-dangerous-direct-browser-access': 'true',
    }),
  },
  demo: chat,
} satisfies Record<string, Endpoint>

export type Api = keyof typeof wireFormats

export const demoModel: Model & { api: Api } = { api: 'demo', id: 'scripted', params: {} }

export function isApi(api: string): api is Api {
  return Object.hasOwn(wireFormats, api)
}

export function knownApi(api: string): Api {
  if (isApi(api)) return api
  throw new Error(`This version of Stepwell does not speak the API "${api}".`)
}

export function wireFormatOf(api: string): Endpoint {
  return wireFormats[knownApi(api)]
}

export function describeModel({ api, id }: Pick<Model, 'api' | 'id'>): string {
  return api === 'demo' ? 'Demo model (scripted)' : id
}
