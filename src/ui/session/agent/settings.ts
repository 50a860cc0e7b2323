import { type AgentFile, agentSchema } from '../../../formats/agent-file'
import { jsonObjectSchema } from '../../../log/request'

/** A key of the agent file, or a field of the object under it. */
export interface Place {
  readonly key: string
  readonly field?: string
}

function partOf(agent: AgentFile, key: string): unknown {
  return Object.entries(agent).find(([name]) => name === key)?.[1]
}

export function valueIn(agent: AgentFile, { key, field }: Place): unknown {
  const part = partOf(agent, key)
  return field === undefined ? part : jsonObjectSchema.parse(part)[field]
}

/** The change that sets one setting. An absent value takes its default, and a bad one throws. */
export function withSetting(
  agent: AgentFile,
  { key, field }: Place,
  value: unknown,
): Partial<AgentFile> {
  const whole =
    field === undefined ? value : { ...jsonObjectSchema.parse(partOf(agent, key)), [field]: value }
  return { [key]: partOf(agentSchema.parse({ [key]: whole }), key) }
}
