import * as z from 'zod'
import { jsonObjectSchema } from '../log/request'
import { parametersSchema } from './parameters'

/** What a mock gives. */
export const mockedFields = {
  /** Anything but a string is given to the model as JSON. */
  result: z.unknown().default(''),
  images: z.array(z.strictObject({ mediaType: z.string(), data: z.string() })).optional(),
  isError: z.boolean().optional(),
  delayMs: z.int32().nonnegative().optional(),
}

export const caseSchema = z.strictObject({
  /** Arguments that a call must have. With `exact`, it must have no others. */
  when: jsonObjectSchema.optional(),
  exact: z.boolean().optional(),
  /** Answers one call only, so that several such cases make a sequence. */
  once: z.boolean().optional(),
  ...mockedFields,
  /** A model made the result up, so the calls that it answers are marked. */
  simulated: z.boolean().optional(),
})

export type Case = z.infer<typeof caseSchema>

/** What any tool takes. */
export const optionFields = {
  enabled: z.boolean().optional(),
  parallel: z.boolean().optional(),
  ask: z.boolean().optional(),
  timeoutMs: z.int32().positive().optional(),
  maxChars: z.int().positive().optional(),
  /** The first case that fits a call answers that call, and the tool does not run. */
  cases: z.array(caseSchema).optional(),
}

/** What the model is told of a tool that the user defines. */
export const definitionFields = {
  name: z.string().regex(/^[\w-]{1,64}$/, 'Use 1 to 64 letters, digits, _ or -'),
  description: z.string().default(''),
  parameters: parametersSchema.default({ type: 'object', properties: {} }),
  strict: z.boolean().optional(),
}
