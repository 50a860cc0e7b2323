import type { Host } from '../agent/plugin'
import type { Provider } from '../agent/provider'
import { demoProvider } from './demo'
import { type KeyLookup, openAiChat } from './openai-chat'
import { type Api, knownApi } from './wire-formats'

export function createProviders(keyFor: KeyLookup, sleep: Host['sleep']): Host['provider'] {
  const providers: Record<Api, Provider> = {
    'openai-chat': openAiChat(keyFor),
    demo: demoProvider(sleep),
  }

  return (api) => providers[knownApi(api)]
}
