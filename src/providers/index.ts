import type { Access } from '../agent/access'
import type { Host } from '../agent/plugin'
import type { Provider } from '../agent/provider'
import { demoProvider } from './demo'
import { openAiChat } from './openai-chat'
import { type Api, knownApi } from './wire-formats'

export function createProviders(access: Access, sleep: Host['sleep']): Host['provider'] {
  const providers: Record<Api, Provider> = {
    'openai-chat': openAiChat(access),
    demo: demoProvider(sleep),
  }

  return (api) => providers[knownApi(api)]
}
