import * as z from 'zod'
import { headersSchema } from '../agent/secrets'
import { sameJson } from '../lib/json'
import { isSameModel, jsonObjectSchema, type Model, modelSchema } from '../log/request'
import { APIS, demoModel, LIMIT_FIELDS } from './apis'
import { baseUrlSchema, hintsIn } from './base-url'
import { PRESET_IDS, presetIdOf, presetOf, USUAL } from './presets'
import { type Quirks, quirksSchema } from './quirks'

const nameSchema = z.string().trim().toLowerCase()

/** A model in an agent file. Parsing fills in its format and its preset's quirks. */
export const modelEntrySchema = z
  .preprocess(
    (given) => {
      const { baseUrl, ...fields } = jsonObjectSchema.safeParse(given).data ?? {}
      return typeof baseUrl === 'string'
        ? { ...hintsIn(baseUrl), ...withoutAbsent(fields), baseUrl }
        : given
    },
    z.strictObject({
      ...modelSchema.shape,
      api: nameSchema.pipe(z.enum(APIS)).optional(),
      preset: nameSchema.pipe(z.enum(PRESET_IDS)).optional(),
      baseUrl: baseUrlSchema.optional(),
      id: z.string().trim().optional(),
      params: jsonObjectSchema.default({}),
      headers: headersSchema.optional(),
      quirks: quirksSchema.optional(),
    }),
  )
  .transform(({ api, id, ...rest }): Model => {
    if (api === 'demo' || !(api || id || rest.baseUrl || rest.preset))
      return { api: 'demo', id: id ?? demoModel.id, ...rest }

    const preset = presetOf(rest)
    const baseUrl = rest.baseUrl ?? (preset.baseUrl || undefined)
    const usual = preset.apis.includes('openai-chat') ? 'openai-chat' : preset.apis[0]

    return {
      api: api ?? usual ?? 'openai-chat',
      id: id ?? '',
      ...rest,
      baseUrl,
      quirks: { ...quirksFor(rest), ...rest.quirks },
    }
  })

function withoutAbsent(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
}

function quirksFor(model: Pick<Model, 'preset' | 'baseUrl'>): Quirks {
  const { quirks, prices } = presetOf(model)
  return { ...USUAL, ...quirks, ...(prices && { priced: true }) }
}

/** For a file: only the quirks that differ from the preset's, so that the preset's fixes reach it. */
export function withOwnQuirks(model: Model): Model {
  const usual = new Map(Object.entries(quirksFor(model)))
  const own = Object.entries(model.quirks ?? {}).filter(
    ([name, value]) => !sameJson(value, usual.get(name)),
  )

  return { ...model, quirks: own.length > 0 ? Object.fromEntries(own) : undefined }
}

/**
 * The settings of a file that names no model, laid over the model that runs it. Headers were
 * written for no server, and `n_ctx` for the demo model, so they stay behind.
 */
export function withSettingsOf(unnamed: Model, model: Model): Model {
  const { toolChoice, schema, contextWindow, silenceMs, price, quirks } = unnamed
  const { n_ctx: _, ...params } = unnamed.params

  return {
    ...model,
    ...withoutAbsent({ toolChoice, schema, contextWindow, silenceMs, price }),
    params: { ...model.params, ...params },
    ...(quirks && { quirks: { ...model.quirks, ...quirks } }),
  }
}

/** A `tool_choice` parameter in any format. */
const toolChoiceSchema = z.union([
  z.enum(['auto', 'none', 'required']),
  z.object({ name: z.string() }),
  z.object({ function: z.object({ name: z.string() }) }).transform((choice) => choice.function),
  z
    .object({ type: z.enum(['auto', 'none', 'any']) })
    .transform(({ type }) => (type === 'any' ? 'required' : type)),
])

/** A model that the user picks: where it is, and whatever settings it has of its own. */
export type ModelChoice = Pick<Model, 'api' | 'id'> & Partial<Model>

/**
 * The model that takes the place of `current`. The tool choice and the schema are the agent's, and
 * stay. A model with no parameters of its own yet starts with those that it is likely to accept.
 */
export function onConnection(current: Model, choice: ModelChoice): Model {
  const isAlike = current.api === choice.api && presetIdOf(current) === presetIdOf(choice)
  if (isAlike && isSameModel(current, choice)) {
    const { headers, keySlot, price = current.price } = choice
    return modelEntrySchema.parse({ ...current, headers, keySlot, price })
  }

  // An imported model has no address yet, and is to be reproduced as faithfully as the format allows.
  const isImported = current.api !== 'demo' && !current.baseUrl
  const keepsAll = isAlike || (isImported && current.api === choice.api)
  const portable = [...LIMIT_FIELDS, ...(isImported ? ['temperature', 'top_p'] : [])]

  const params = Object.entries(current.params).filter(
    ([name]) => keepsAll || portable.includes(name),
  )
  const {
    schema,
    toolChoice = keepsAll ? undefined : toolChoiceSchema.safeParse(current.params.tool_choice).data,
  } = current
  return modelEntrySchema.parse({
    ...choice,
    params: (!isImported && choice.params) || Object.fromEntries(params),
    toolChoice,
    schema,
  })
}
