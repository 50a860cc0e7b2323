import * as z from 'zod'
import { jsonObjectSchema } from '../log/request'
import { parametersSchema } from '../tools/parameters'

const text = z
  .union([z.string(), z.number(), z.boolean()], 'Expected text')
  .transform(String)
  .pipe(z.string().min(1, 'It is empty'))
const amount = z
  .union(
    [
      z.number(),
      z
        .string()
        .trim()
        .min(1)
        .transform((text) => text.replace(/^\$/, '')),
    ],
    'Expected a number',
  )
  .pipe(z.coerce.number<string | number>('Expected a number').nonnegative())
const range = { min: amount.optional(), max: amount.optional() }

/** A tool by its name, or by a pattern with `*`. */
const tool = {
  name: text.optional(),
  pattern: text
    .refine((glob) => glob.split(/\*+/).length <= 4, 'It can have up to three *')
    .optional(),
}

/** What each type of assertion takes as its value, once its variables are filled in. The names are promptfoo's. */
export const ASSERTION_VALUES = {
  equals: z.unknown().refine((value) => value !== undefined, 'It needs a value'),
  contains: text,
  icontains: text,
  regex: text,
  'is-json': parametersSchema.optional(),
  javascript: text,
  'llm-rubric': text,
  cost: amount,
  latency: amount,
  'trajectory:tool-used': z.union(
    [
      text.transform((name) => [{ name }]),
      z.array(text.transform((name) => ({ name }))).min(1),
      z.strictObject({ ...tool, ...range }).transform((one) => [one]),
    ],
    'Expected a name, a list of names, or { name, min, max }',
  ),
  'trajectory:tool-args-match': z
    .strictObject({
      ...tool,
      args: jsonObjectSchema.optional(),
      arguments: jsonObjectSchema.optional(),
      mode: z.enum(['partial', 'exact']).optional(),
    })
    .refine((value) => value.args ?? value.arguments, 'It needs args'),
  'trajectory:step-count': z
    .strictObject({ type: z.literal('tool').optional(), ...tool, ...range })
    .refine(({ min, max }) => (min ?? max) !== undefined, 'It needs min or max'),
}

export type AssertionType = keyof typeof ASSERTION_VALUES
export type AssertionValues = { [T in AssertionType]: z.infer<(typeof ASSERTION_VALUES)[T]> }

export const ASSERTION_TYPES = Object.keys(ASSERTION_VALUES).filter(isType)

function isType(name: string): name is AssertionType {
  return Object.hasOwn(ASSERTION_VALUES, name)
}

export const assertionSchema = z.strictObject({
  type: z
    .string()
    .trim()
    .toLowerCase()
    .refine((type) => isType(type.replace(/^not-/, '')), {
      error: ({ input }) =>
        `"${input}" is no assertion. Use ${ASSERTION_TYPES.join(', ')}, with or without not-`,
    }),
  value: z.unknown().optional(),
  /** Stands for the value of `cost` and `latency`. */
  threshold: z.unknown().optional(),
})

export type Assertion = z.infer<typeof assertionSchema>

export function kindOf({ type }: Assertion): { type: AssertionType; isNegated: boolean } {
  const name = type.replace(/^not-/, '')
  if (!isType(name)) throw new Error(`"${type}" is no assertion.`)
  return { type: name, isNegated: name !== type }
}
