import type * as z from 'zod'
import { type AgentFile, agentSchema } from '../../../formats/agent-file'
import { sameJson } from '../../../lib/json'
import { valueAt, withValueAt } from '../../../lib/json-path'
import { jsonObjectSchema } from '../../../log/request'

const DEFAULTS = agentSchema.parse({})

/** A key of the agent file, or a field of the object under it. */
export interface Place {
  readonly key: string
  readonly field?: string
  /** Leads on from the field, into its own JSON. */
  readonly path?: readonly string[]
  /** For a value that the agent file itself would take in any form. */
  readonly schema?: z.ZodType
}

function partOf(agent: AgentFile, key: string): unknown {
  return Object.entries(agent).find(([name]) => name === key)?.[1]
}

export function valueIn(agent: AgentFile, { key, field, path = [] }: Place): unknown {
  const part = partOf(agent, key)
  return field === undefined ? part : valueAt(part, [field, ...path])
}

export function isDefault(agent: AgentFile, place: Place): boolean {
  return sameJson(valueIn(agent, place), valueIn(DEFAULTS, place))
}

/** The change that sets one setting. An absent value takes its default, and a bad one throws. */
export function withSetting(
  agent: AgentFile,
  { key, field, path = [], schema }: Place,
  value: unknown,
): Partial<AgentFile> {
  schema?.optional().parse(value)

  const inner = withValueAt(valueIn(agent, { key, field }), path, value)
  const whole =
    field === undefined ? value : { ...jsonObjectSchema.parse(partOf(agent, key)), [field]: inner }
  return { [key]: partOf(agentSchema.parse({ [key]: whole }), key) }
}
