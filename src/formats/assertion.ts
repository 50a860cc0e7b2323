import * as z from 'zod'
import { messageOf } from '../lib/errors'
import { stringifyJson } from '../lib/json'
import { jsonObjectSchema } from '../log/request'
import { parametersSchema } from '../tools/parameters'

/** Code that only makes a function, and never calls it. */
const FUNCTION =
  /^\s*(export\s|module\.exports\b|(async\s*)?(function\s*\(|(\([^()]*\)|[\w$]+)\s*=>))/
/** What promptfoo's `context` has, and ours does not. */
const OTHER_CONTEXT =
  /(?<![.\w])context\??\.(test|provider|providerResponse|logProbs|config|metadata|trace)\b/

const text = z
  .union([z.string(), z.number(), z.bigint(), z.boolean()], {
    error: ({ input }) => (input === undefined ? 'It needs a value' : 'Expected text'),
  })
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

/** A tool's name in any letter case, where `*` stands for any text and `?` for one character, unless a `\` is before it. */
const glob = text.refine(
  (name) => name.split(/(?<!\\)\*+/).length <= 4,
  'It can have up to three *',
)
const tool = { type: z.literal('tool').optional(), name: glob.optional(), pattern: glob.optional() }

export function toolMatcher(name: string): RegExp {
  const source = name.replace(/\\[*?]|\*+|\W/g, (part) => {
    if (part.startsWith('*')) return '.*'
    return part === '?' ? '.' : `\\${part.at(-1)}`
  })
  return new RegExp(`^${source}$`, 'i')
}

/** The pattern that matches just this name. */
export function asToolPattern(name: string): string {
  return name.replace(/[*?]/g, '\\$&')
}

const code = text
  .refine(
    (given) => !FUNCTION.test(given),
    'It is a function, which nothing calls. Write only its body, such as output.length < 200',
  )
  .refine((given) => !OTHER_CONTEXT.test(given), {
    error: ({ input }) =>
      `There is no ${OTHER_CONTEXT.exec(String(input))?.[0]}. The context has vars and prompt`,
  })

/** `/pattern/` is the pattern alone, as it is in JavaScript. */
const pattern = text
  .refine((given) => !/^\/\/[gimsu]*$/.test(given), 'It is empty')
  .transform((given) => given.replace(/^\/(.+)\/$/s, '$1'))
  .superRefine((given, context) => {
    try {
      RegExp(...sourceAndFlags(given))
    } catch (error) {
      context.addIssue(messageOf(error))
    }
  })

export function sourceAndFlags(given: string): [source: string, flags: string] {
  const [, source = given, flags = ''] = /^\/(.+)\/([gimsu]+)$/s.exec(given) ?? []
  return [source, flags]
}

interface Range {
  readonly min?: number
  readonly max?: number
}

function hasRoom({ min = 0, max = Infinity }: Range): boolean {
  return min <= max
}

/** What each type of assertion takes as its value, once its variables are filled in. The names are promptfoo's. */
export const ASSERTION_VALUES = {
  equals: z.unknown().refine((value) => value !== undefined, 'It needs a value'),
  contains: text,
  icontains: text,
  regex: pattern,
  'is-json': z
    .unknown()
    .refine((value) => typeof value !== 'string' || value.trim() === '', 'Expected a JSON Schema')
    .transform((value) => (typeof value === 'string' ? undefined : (value ?? undefined)))
    .pipe(parametersSchema.optional()),
  javascript: code,
  'llm-rubric': z.preprocess(
    (value) => (value instanceof Object ? stringifyJson(value) : value),
    text.refine((rubric) => rubric.trim() !== '', 'It is empty'),
  ),
  cost: amount,
  latency: amount,
  'trajectory:tool-used': z
    .preprocess(
      (value) => [value].flat().map((one) => (one instanceof Object ? one : { name: one ?? '' })),
      z.array(z.strictObject({ ...tool, ...range })).min(1, 'It is empty'),
    )
    .transform((tools) =>
      tools.map((one) => (one.max === undefined ? one : { ...one, min: one.min ?? 1 })),
    )
    .refine(
      (tools) => tools.every(hasRoom),
      'No run can meet it, since min is over max. Unless it is given, min is 1',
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
    .strictObject({ ...tool, ...range })
    .refine(({ min, max }) => (min ?? max) !== undefined, 'It needs min or max')
    .refine(hasRoom, 'No run can meet it, since min is over max'),
}

const score = z
  .union([z.number(), z.string().trim().min(1)], 'Expected a number')
  .pipe(z.coerce.number<string | number>('Expected a number'))

/** The types that give a score, and what each takes as its least passing one. */
export const MIN_SCORES: Partial<Record<AssertionType, z.ZodType<number | undefined>>> = {
  javascript: score.optional(),
  'llm-rubric': score
    .refine((least) => least >= 0 && least <= 1, 'The judge scores from 0 to 1')
    .optional(),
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
  /** The least score that passes. For `cost` and `latency`, it stands for the value. */
  threshold: z.unknown().optional(),
})

export type Assertion = z.infer<typeof assertionSchema>

export function kindOf({ type }: Assertion): { type: AssertionType; isNegated: boolean } {
  const name = type.replace(/^not-/, '')
  if (!isType(name)) throw new Error(`"${type}" is no assertion.`)
  return { type: name, isNegated: name !== type }
}

/** The value as written, wherever its type takes it from. */
export function writtenValue(assertion: Assertion): unknown {
  const { type } = kindOf(assertion)
  const isLimit = type === 'cost' || type === 'latency'
  return isLimit ? (assertion.threshold ?? assertion.value) : assertion.value
}
