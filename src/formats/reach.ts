import { secretNames } from '../agent/secrets'
import { routeOf } from '../log/request'
import { reachOf } from '../tools/entries'
import type { AgentFile } from './agent-file'

/** Code that an agent runs, or an address that it calls. */
export interface Reach {
  readonly kind: 'model' | 'tool' | 'hook' | 'condition'
  readonly name: string
  /** What the user sees, and enables. */
  readonly text: string
}

/** All of it in an agent, but for what is switched off. */
export function reachesOf({ model, sideModel, tools, hooks }: AgentFile): Reach[] {
  const isOn = ({ enabled }: { enabled?: boolean }): boolean => enabled !== false
  const models = sideModel ? [model, sideModel] : [model]

  const all: Reach[] = [
    ...models.map((used): Reach => ({ kind: 'model', name: used.id, text: routeOf(used) })),
    ...hooks.filter(isOn).map(({ name, code }): Reach => ({ kind: 'hook', name, text: code })),
    ...tools
      .filter(isOn)
      .map((tool): Reach => ({ kind: 'tool', name: tool.name, text: reachOf(tool) ?? '' })),
  ]
  return all.filter(({ text }) => text !== '')
}

export interface SecretUse {
  readonly origin: string
  readonly name: string
}

/** The named secrets that something with an address refers to. */
export function secretsOf(sender: {
  readonly url: string
  readonly headers?: unknown
  readonly body?: unknown
}): SecretUse[] {
  const { url, headers, body } = sender
  return secretNames([url, headers, body]).map((name) => ({ origin: new URL(url).origin, name }))
}

export function secretsOfAgent({ tools, model, sideModel }: AgentFile): SecretUse[] {
  const uses = [
    ...tools.flatMap((tool) => ('url' in tool && tool.enabled !== false ? secretsOf(tool) : [])),
    ...[model, sideModel].flatMap((used) =>
      used?.baseUrl ? secretsOf({ ...used, url: used.baseUrl }) : [],
    ),
  ]
  return [...new Map(uses.map((use) => [`${use.origin} ${use.name}`, use])).values()]
}
