import { firstIssue } from '../lib/errors'
import type { Model } from '../log/request'
import { APIS, demoModel, isApi } from '../providers/apis'
import { baseUrlSchema, originOf } from '../providers/base-url'
import { modelEntrySchema, withOwnQuirks, withSettingsOf } from '../providers/model'
import { presetOf } from '../providers/presets'
import { UsageError } from './usage-error'

export interface ConnectionFlags {
  readonly baseUrl?: string
  readonly api?: string
  readonly preset?: string
  readonly model?: string
}

export function namesConnection({ api, preset, baseUrl, model }: ConnectionFlags): boolean {
  return Boolean(api ?? preset ?? baseUrl ?? model)
}

/** A file's model with the flags laid over it. */
export function withFlags(model: Model, flags: ConnectionFlags): Model {
  const { api, preset, baseUrl, model: id } = flags
  if (!namesConnection(flags)) return model

  if (api && !isApi(api)) throw new UsageError(`Unknown --api "${api}". Known: ${APIS.join(', ')}.`)
  if (api === 'demo') return model.api === 'demo' ? model : demoModel

  // What belongs to the file's server stays behind when the flags name another.
  const isMoved =
    baseUrl !== undefined && keyOrigin(flags) !== (model.baseUrl && originOf(model.baseUrl))
  const own =
    model.api === 'demo'
      ? {}
      : { ...withOwnQuirks(model), ...(isMoved && { headers: undefined, keySlot: undefined }) }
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
  return model.api === 'demo' ? withSettingsOf(model, data) : data
}

export function assertComplete({ api, baseUrl, id }: Model): void {
  if (api === 'demo') return
  if (!baseUrl) throw new UsageError('Give the endpoint with --base-url.')
  if (!id) throw new UsageError('Name the model with --model.')
}

/** The only origin that the API key may go to. */
export function keyOrigin(flags: ConnectionFlags): string | undefined {
  const baseUrl = baseUrlFrom(flags)
  return baseUrl && originOf(baseUrl)
}

export function baseUrlFrom({ baseUrl }: ConnectionFlags): string | undefined {
  const { data, error } = baseUrlSchema.optional().safeParse(baseUrl)
  if (error) throw new UsageError(`--base-url: ${firstIssue(error)}.`)
  return data
}
