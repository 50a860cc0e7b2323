import type { AgentFile } from '../formats/agent-file'
import { firstIssue } from '../log/json'
import { baseUrlSchema, originOf } from '../providers/base-url'
import { demoModel, isApi, wireFormats } from '../providers/wire-formats'
import { UsageError } from './usage-error'

export interface ConnectionFlags {
  readonly baseUrl?: string
  readonly api?: string
  readonly model?: string
}

/** The agent file's model with the flags laid over it. */
export function modelFrom({ model }: AgentFile, flags: ConnectionFlags): AgentFile['model'] {
  const leavesDemo = model.api === 'demo' && (flags.baseUrl ?? flags.model) !== undefined
  const base = leavesDemo ? { api: 'openai-chat', id: '', params: {} } : model
  const api = flags.api ?? base.api

  if (!isApi(api)) {
    throw new UsageError(`Unknown --api "${api}". Known: ${Object.keys(wireFormats).join(', ')}.`)
  }
  if (api === 'demo') return model.api === 'demo' ? model : demoModel

  const baseUrl = baseUrlFrom(flags) ?? model.baseUrl
  const id = flags.model ?? base.id
  if (!baseUrl) throw new UsageError('Give the endpoint with --base-url.')
  if (!id) throw new UsageError('Name the model with --model.')

  return { ...base, api, baseUrl, id }
}

/** The only origin that the API key may go to. */
export function keyOrigin(flags: ConnectionFlags): string | undefined {
  const baseUrl = baseUrlFrom(flags)
  return baseUrl && originOf(baseUrl)
}

function baseUrlFrom({ baseUrl }: ConnectionFlags): string | undefined {
  const { data, error } = baseUrlSchema.optional().safeParse(baseUrl)
  if (error) throw new UsageError(`--base-url: ${firstIssue(error)}.`)
  return data
}
