import * as z from 'zod'
import type { FormField } from '../../../agent/plugin'
import type { AgentFile } from '../../../formats/agent-file'
import type { Model } from '../../../log/request'
import { builtInPlugins } from '../../../plugins'
import { numberParametersOf } from '../../../providers/parameters'
import { isDefault, type Place, valueIn } from './settings'

/** One setting of the agent file, as its field in the panel shows it. */
export interface Setting extends Place {
  readonly label: string
  readonly kind: FormField[2] | 'line'
  readonly hint?: string
}

function under(key: string, ...entries: FormField[]): Setting[] {
  return entries.map(([label, field, kind, hint]) => ({ label, key, field, kind, hint }))
}

export const SYSTEM: Setting = { label: 'System prompt', key: 'system', kind: 'prompt' }

export const VARIABLES: Setting = {
  label: 'Variables',
  key: 'variables',
  kind: 'json',
  hint: 'Each fills {{name}} in any prompt.',
}

export function parametersOf(model: Model): Setting[] {
  return numberParametersOf(model).map((parameter) => ({
    ...parameter,
    key: 'model',
    field: 'params',
    kind: 'number',
  }))
}

export const MODEL_NAME: Setting = {
  label: 'Model name',
  key: 'model',
  field: 'id',
  kind: 'line',
  schema: z.string().regex(/^\S+$/, "Give the model's name, with no spaces."),
  hint: 'Another model of the same provider.',
}

/** What goes into a request's body as it is. */
export const BODY = under(
  'model',
  [
    'Parameters',
    'params',
    'json',
    'All that is added to the body, such as {"seed": 1} or {"service_tier": "flex"}.',
  ],
  ['Reply schema', 'schema', 'json', 'A JSON Schema, for structured output.'],
)

export const MODEL = [
  ...under('model', [
    'Context window',
    'contextWindow',
    'number',
    'In tokens. Lets compaction start before an overflow.',
  ]),
  ...BODY,
  ...under('model', [
    'Longest silence, in ms',
    'silenceMs',
    'number',
    'Then the request is retried. Five minutes by default.',
  ]),
]

export interface PluginSection {
  /** The plugin's key in the agent file. */
  readonly key: string
  readonly title: string
  readonly isCommon?: boolean
  readonly settings: readonly Setting[]
}

/** The plugins' settings, a section each. */
export const SECTIONS: readonly PluginSection[] = builtInPlugins
  .flatMap(({ name, form }) => (form ? { key: name, ...form } : []))
  .sort((a, b) => a.place - b.place)
  .map(({ fields, ...section }) => ({ ...section, settings: under(section.key, ...fields) }))

/** How a plugin differs from the usual in an agent, in a word or two. It is empty if it does not. */
export function standingOf({ key, settings }: PluginSection, agent: AgentFile): string {
  if (valueIn(agent, { key, field: 'enabled' }) === false) return 'off'

  const whole = valueIn(agent, { key })
  if (typeof whole === 'boolean') return whole ? 'on' : ''

  const isChanged = settings.some((setting) => !isDefault(agent, setting))
  return [agent.strategy === key && 'on', isChanged && 'changed'].filter(Boolean).join(', ')
}
