import * as z from 'zod'
import { memoize } from '../lib/memoize'
import { jsonObjectSchema, type Model } from '../log/request'

/** `unnamed` cannot name a tool. `asked` cannot force a call, so the system prompt asks for it. */
const toolChoiceSchema = z.enum(['unnamed', 'asked', 'unsupported'])

/** What holds for the models whose id has one of the names in it. A dot there counts as a dash. */
const modelRuleSchema = z.strictObject({
  named: z.array(z.string()),
  /** A higher output limit is sent as this. */
  maxOutput: z.int().positive().optional(),
  toolChoice: toolChoiceSchema.optional(),
  /** The prompt is cached only if a `cache_control` parameter asks for it. */
  cacheParam: z.boolean().optional(),
})

/**
 * How a provider departs from its wire format. An agent holds these as resolved, so a later change
 * to a preset changes no old request. With none, a body is the plain format.
 */
export const quirksSchema = z
  .strictObject({
    /** Where the model's own reasoning goes back. `same-field` is the field that it came in, and `as-sent` is that too, but never `reasoning`. */
    reasoning: z.enum([
      'none',
      'as-sent',
      'same-field',
      'reasoning',
      'reasoning_content',
      'reasoning_details',
      'thinking',
    ]),
    /** In a request with tools, a reply with no reasoning of the model's own has the field, empty. */
    emptyReasoning: z.boolean(),
    /** `extra_content` goes back as it came. */
    extraContent: z.boolean(),
    /** Stands in for the signature of a call that the model did not make. */
    foreignSignature: z.string(),
    /** Ids that are too long, or for `nine` not nine letters and digits, are replaced. */
    callIds: z.enum(['short', 'nine']),
    /** No user message may follow a result, and no reply may come last. */
    strictRoles: z.boolean(),
    /** False puts a line of text in place of each image. */
    images: z.boolean(),
    /** The name under which the output limit is sent. */
    limitField: z.string(),
    toolChoice: toolChoiceSchema,
    /** Parameters of a request that forces a call, which some models refuse while they reason. */
    whenForced: jsonObjectSchema,
    /** Takes no JSON Schema, so the schema goes in the system prompt. */
    jsonMode: z.boolean(),
    /** Parameters that are never sent. */
    omit: z.array(z.string()),
    /** Its replies get a cost from the price list, so a cost limit can be kept with no price given. */
    priced: z.boolean(),
    /** Anthropic's prompt caching. */
    cache: z.boolean(),
    /** Schemas are kept within what OpenAI and Anthropic take. */
    fitSchemas: z.boolean(),
    /** Rules for some of its models. A later one goes over an earlier one. */
    models: z.array(modelRuleSchema),
  })
  .partial()

export type Quirks = z.infer<typeof quirksSchema>
export type ModelRule = z.infer<typeof modelRuleSchema>
export type ModelQuirks = Quirks & Omit<ModelRule, 'named'>

/** The provider's quirks, with the rules for this model. */
export const quirksOf = memoize((config: Model): ModelQuirks => {
  const quirks = quirksSchema.parse(config.quirks ?? {})
  const dashed = (name: string): string => name.toLowerCase().replaceAll('.', '-')
  const rules = quirks.models?.filter(({ named }) =>
    named.some((name) => dashed(config.id).includes(dashed(name))),
  )

  return Object.assign(quirks, ...(rules ?? []))
})
