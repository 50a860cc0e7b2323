import type { Host } from '../agent/plugin'
import type { Provider } from '../agent/provider'
import { demoProvider } from './demo'
import { type KeyLookup, openAiChat } from './openai-chat'
import { type Api, isApi } from './wire-formats'

export function createProviders(keyFor: KeyLookup, sleep: Host['sleep']): Host['provider'] {
  const providers: Record<Api, Provider> = {
    'openai-chat': openAiChat(keyFor),
    demo: demoProvider(sleep),
  }

  return (api) => {
    if (isApi(api)) return providers[api]
    throw new Error(`This version of Stepwell does not speak the API "${api}".`)
  }
}
