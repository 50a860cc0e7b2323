import type { Access } from '../agent/access'
import type { Host } from '../agent/plugin'
import { knownApi } from './apis'
import { demoProvider } from './demo'
import { remoteProvider } from './remote'

export function createProviders(access: Access, sleep: Host['sleep']): Host['provider'] {
  const demo = demoProvider(sleep)

  return (name) => {
    const api = knownApi(name)
    return api === 'demo' ? demo : remoteProvider(api, access)
  }
}
