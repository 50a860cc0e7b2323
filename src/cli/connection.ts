import type { AgentFile } from '../formats/agent-file'
import { firstIssue } from '../log/json'
import { baseUrlSchema, originOf } from '../providers/base-url'
import { modelEntrySchema, withOwnQuirks } from '../providers/model'
import { presetOf } from '../providers/presets'
import { demoModel, isApi, wireFormats } from '../providers/wire-formats'
import { UsageError } from './usage-error'

export interface ConnectionFlags {
  readonly baseUrl?: string
  readonly api?: string
  readonly preset?: string
  readonly model?: string
}

/** The agent file's model with the flags laid over it. */
export function modelFrom(
  { model }: Pick<AgentFile, 'model'>,
  flags: ConnectionFlags,
): AgentFile['model'] {
  const { api, preset, baseUrl, model: id } = flags
  const isDemo = api ? api === 'demo' : model.api === 'demo' && !(baseUrl ?? id ?? preset)

  if (api && !isApi(api))
    throw new UsageError(`Unknown --api "${api}". Known: ${Object.keys(wireFormats).join(', ')}.`)
  if (isDemo) return model.api === 'demo' ? model : demoModel

  // What belongs to the file's server stays behind when the flags name another.
  const isMoved =
    baseUrl !== undefined && keyOrigin(flags) !== (model.baseUrl && originOf(model.baseUrl))
  const own =
    model.api === 'demo' ? {} : { ...withOwnQuirks(model), ...(isMoved && { headers: undefined }) }
  const isForeign =
    isMoved &&
    !presetOf({ preset, baseUrl: baseUrlFrom(flags) }).apis.some((name) => name === model.api)
  const given = Object.entries({ api, preset, baseUrl, id }).filter(
    ([, value]) => value !== undefined,
  )

  const { data, error } = modelEntrySchema.safeParse({
    ...own,
    ...(isForeign && { api: undefined }),
    ...Object.fromEntries(given),
  })
  if (error) throw new UsageError(`--${firstIssue(error)}.`)
  if (!data.baseUrl) throw new UsageError('Give the endpoint with --base-url.')
  if (!data.id) throw new UsageError('Name the model with --model.')
  return data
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
