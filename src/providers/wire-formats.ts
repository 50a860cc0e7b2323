import type { WireFormat } from '../agent/provider'
import type { Model } from '../log/request'
import { openAiChatFormat } from './openai-chat/encode'

/** The encoder of each `api`. The inspector uses these without loading any transport. */
export const wireFormats = {
  'openai-chat': openAiChatFormat,
  demo: openAiChatFormat,
} satisfies Record<string, WireFormat>

export type Api = keyof typeof wireFormats

export const demoModel: Model & { api: Api } = { api: 'demo', id: 'scripted', params: {} }

export function isApi(api: string): api is Api {
  return Object.hasOwn(wireFormats, api)
}

export function knownApi(api: string): Api {
  if (isApi(api)) return api
  throw new Error(`This version of Stepwell does not speak the API "${api}".`)
}

export function wireFormatOf(api: string): WireFormat {
  return wireFormats[knownApi(api)]
}

export function describeModel({ api, id }: Model): string {
  return api === 'demo' ? 'Demo model (scripted)' : id
}
