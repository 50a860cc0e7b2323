import type { WireFormat } from '../agent/provider'
import { anthropicFormat } from './anthropic/encode'
import { type Api, knownApi } from './apis'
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
} satisfies Record<Api, Endpoint>

export function wireFormatOf(api: string): Endpoint {
  return wireFormats[knownApi(api)]
}
