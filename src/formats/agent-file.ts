import * as z from 'zod'
import type { Draft } from '../log/events'
import { firstIssue, messageOf } from '../log/json'
import { pluginSettings } from '../plugins'
import { policyKindSchema } from '../plugins/rounds/state'
import { hooksSchema } from '../plugins/user-hooks/state'
import { modelEntrySchema, withOwnQuirks } from '../providers/model'
import { builtInTools, toolsSchema } from '../tools/entries'
import { checkVersion, FileError } from './file-error'
import { pastPromptSchema } from './prompt-history'

const VERSION = 1

const textsSchema = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean()], 'Expected text').transform(String),
)

/** Parsing fills in every default, so that the log holds prompts and limits as resolved. */
export const agentSchema = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  /** A first message that shows the agent off, and the policy to send it under, if any. */
  example: z.strictObject({ prompt: z.string(), as: policyKindSchema.optional() }).optional(),
  system: z.string().default(''),
  variables: textsSchema.default({}),
  model: modelEntrySchema.prefault({}),
  sideModel: modelEntrySchema.nullish(),
  files: textsSchema.default({}),
  tools: toolsSchema,
  hooks: hooksSchema,
  ...pluginSettings,
  history: z.array(pastPromptSchema).optional(),
})

export type AgentFile = z.infer<typeof agentSchema>

const versionedSchema = z.looseObject({ version: z.int().default(VERSION) })

/** The agent of a new session, and of `stepwell run` when it is given none. */
export const starterAgent: AgentFile = agentSchema.parse({
  system: 'You are a helpful assistant. Use the tools when they help.',
  tools: builtInTools.map(({ name }) => ({ kind: 'builtin', name })),
})

export function parseAgent(json: unknown): AgentFile {
  const versioned = versionedSchema.safeParse(json)
  if (!versioned.success) throw new FileError(`Not an agent file. ${firstIssue(versioned.error)}.`)

  const { version, ...fields } = versioned.data
  checkVersion(version, VERSION)

  const agent = agentSchema.safeParse(fields)
  if (!agent.success) throw new FileError(`Not a valid agent file. ${firstIssue(agent.error)}.`)
  return agent.data
}

export function readAgentFile(text: string): AgentFile {
  if (text.trim() === '') throw new FileError('The file is empty.')

  try {
    return parseAgent(JSON.parse(text))
  } catch (error) {
    throw error instanceof SyntaxError
      ? new FileError(`Not valid JSON: ${messageOf(error)}`)
      : error
  }
}

export function writeAgentFile(agent: AgentFile): string {
  const models = {
    model: withOwnQuirks(agent.model),
    sideModel: agent.sideModel && withOwnQuirks(agent.sideModel),
  }
  return `${JSON.stringify({ version: VERSION, ...agent, ...models }, null, 2)}\n`
}

export function configure(changes: Partial<AgentFile>): Draft {
  return { type: 'session/config', data: { changes } }
}
