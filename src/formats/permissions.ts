import { secretNames } from '../agent/secrets'
import { routeOf } from '../log/request'
import { permissionTextOf } from '../tools/entries'
import type { AgentFile } from './agent-file'

/** Code that an agent runs, or an address that it calls, which the user must enable first. */
export interface Permission {
  readonly kind: 'model' | 'tool' | 'hook' | 'condition'
  readonly name: string
  /** What the user sees, and enables. */
  readonly text: string
}

/** The permissions that an agent needs. A tool or hook that is switched off needs none. */
export function permissionsOf({ model, sideModel, tools, hooks }: AgentFile): Permission[] {
  const isOn = ({ enabled }: { enabled?: boolean }): boolean => enabled !== false
  const models = sideModel ? [model, sideModel] : [model]

  const all: Permission[] = [
    ...models.map((used): Permission => ({ kind: 'model', name: used.id, text: routeOf(used) })),
    ...hooks.filter(isOn).map(({ name, code }): Permission => ({ kind: 'hook', name, text: code })),
    ...tools.filter(isOn).map(
      (tool): Permission => ({
        kind: 'tool',
        name: tool.name,
        text: permissionTextOf(tool) ?? '',
      }),
    ),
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
