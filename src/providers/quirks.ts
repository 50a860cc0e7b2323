import * as z from 'zod'
import { memoize } from '../lib/memoize'
import { jsonObjectSchema, type Model } from '../log/request'

/**
 * How a provider departs from its wire format. An agent holds these as resolved, so a later change
 * to a preset changes no old request. With none, a body is the plain format.
 */
export const quirksSchema = z
  .strictObject({
    /** Where the model's own reasoning goes back. `as-sent` echoes the two fields that need it. */
    reasoning: z.enum([
      'none',
      'as-sent',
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
    toolChoice: z.enum(['unnamed', 'unsupported']),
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
  })
  .partial()

export type Quirks = z.infer<typeof quirksSchema>

export const quirksOf = memoize((config: Model): Quirks => quirksSchema.parse(config.quirks ?? {}))
