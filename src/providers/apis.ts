import type { Model } from '../log/request'

/** What a model's `api` may be. The first screen needs these, and none of their encoders. */
export const APIS = ['openai-chat', 'openai-responses', 'anthropic', 'demo'] as const

export type Api = (typeof APIS)[number]

export const demoModel: Model & { api: Api } = { api: 'demo', id: 'scripted', params: {} }

/** The demo model's reply to anything but an example. */
export const DEMO_REFUSAL =
  'I am a scripted demo model, so I only know the examples that a new session offers. ' +
  'To talk to a real model, choose **Add connection**, or pass `--base-url` and `--model` ' +
  'on the command line.'

export function isApi(api: string): api is Api {
  return APIS.some((known) => known === api)
}

export function knownApi(api: string): Api {
  if (isApi(api)) return api
  throw new Error(`This version of Stepwell does not speak the API "${api}".`)
}

export function describeModel({ api, id }: Pick<Model, 'api' | 'id'>): string {
  return api === 'demo' ? 'Demo model (scripted)' : id
}

/** The names that formats and providers give the output limit. */
export const LIMIT_FIELDS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens']
