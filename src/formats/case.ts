import * as z from 'zod'
import { firstIssue } from '../lib/errors'
import { recordOf, tryJson } from '../lib/json'
import { jsonObjectSchema } from '../log/request'
import { asText } from '../tools/output'
import { type Assertion, assertionSchema } from './assertion'
import { assertionInCell } from './assertion-text'
import { mocksSchema } from './mocks'

/** A case as written: a row of columns, or the long form, which has its values under `vars`. */
export type Case = Record<string, unknown>

const objectSchema = recordOf(z.unknown(), 'Expected an object of variables')

export const casesSchema = z.array(
  z
    .unknown()
    .refine(
      (value) => !isMessageList(value),
      'It is a message list. Give it as the "history" of a case with "vars"',
    )
    .pipe(objectSchema),
)

export const DEFAULT_MAX_TURNS = 10

/** A chat message as OpenAI's API takes it, with any `tool_calls` or `tool_call_id`. */
const chatMessageSchema = z.looseObject(
  { role: z.string('Give it a role'), content: z.unknown().optional() },
  'Expected a message, as { role, content }',
)

const simulatedUserSchema = z.strictObject(
  {
    goal: z.string('Say what the user wants'),
    /** The most messages that it sends. */
    maxTurns: z.int('Expected a whole number').min(1, 'Expected 1 or more').optional(),
    /** Laid over the judge's model. */
    model: jsonObjectSchema.optional(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'Expected { goal, maxTurns }' : undefined) },
)

/** YAML reads a turn such as `42` as a number. */
const turnSchema = z.union([z.string(), z.number().transform(String)], 'Expected a text')

/** The fields of the long form that change a case's runs. */
const scriptSchema = z.object({
  /** What was said before the run. */
  history: z.array(chatMessageSchema, 'Expected a list of messages').optional(),
  /** Sent in place of the prompt, one turn each. */
  turns: z.array(turnSchema, 'Expected a list of texts').optional(),
  /** A model plays the user, after any `turns`. */
  user: simulatedUserSchema.optional(),
  /** They answer calls before their tools run. */
  mocks: mocksSchema.optional(),
})

export type ChatMessage = z.infer<typeof chatMessageSchema>
export type SimulatedUser = z.infer<typeof simulatedUserSchema>
export type CaseScript = z.infer<typeof scriptSchema>

/** A case in the long form. It is a `Case`, so it can be stored as it is. */
export type LongCase = CaseScript & {
  vars: Record<string, unknown>
  assert?: Assertion[]
  description?: string
  tags?: string[]
  metadata?: unknown
}

/** The fields of the long form that describe a case, and change nothing about its runs. */
const LABELS = ['description', 'tags', 'metadata']
const SCRIPT_FIELDS = Object.keys(scriptSchema.shape)
const LABEL_COLUMN = /^__(description|metric|metadata)/i
/** promptfoo's columns that change what is sent, or how it is graded. */
const OPTION_COLUMN = /^__(prefix|suffix|threshold|providerOutput|config)/i

/** Spreadsheets and people vary a column's letter case and spacing. */
export function plainName(column: string): string {
  return column
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_')
}

function varsOf({ vars }: Case): Record<string, unknown> | undefined {
  return vars instanceof Object ? objectSchema.safeParse(vars).data : undefined
}

export function isLongForm(written: Case): boolean {
  return varsOf(written) !== undefined
}

/** A case's conversation and mocks. Throws if they cannot be read. */
export function scriptOf(written: Case): CaseScript {
  if (!isLongForm(written)) return {}

  const { data, error } = scriptSchema.safeParse(written)
  if (error) throw new Error(`${firstIssue(error)}.`)
  return data
}

/** A single tag need not be in a list. */
export function tagsOf(written: Case): string[] {
  const tags = isLongForm(written) ? [written.tags ?? []].flat() : []
  return [...new Set(tags.map((tag) => asText(tag ?? '').trim()).filter(Boolean))]
}

export function descriptionOf(written: Case): string | undefined {
  const description = isLongForm(written) ? written.description : undefined
  return asText(description ?? valuesOf(written).__description ?? '') || undefined
}

/** Any case in the long form, with the same runs and checks. Throws if a part of it cannot be read. */
export function toLongCase(written: Case): LongCase {
  const isLong = isLongForm(written)
  const isValue = ([column, value]: [string, unknown]): boolean =>
    !(isLong ? isExpectedColumn(column) : holdsAssertions(column, value))
  const { vars, assert, tags, description, ...others } = isLong ? written : {}
  const [assertions, ownTags] = [assertionsOf(written), tagsOf(written)]

  return {
    vars: Object.fromEntries(Object.entries(valuesOf(written)).filter(isValue)),
    ...others,
    ...scriptOf(written),
    ...(assertions.length > 0 && { assert: assertions }),
    ...(ownTags.length > 0 && { tags: ownTags }),
    ...(description !== undefined && { description: asText(description ?? '') }),
  }
}

/** A case's values by column, each of the type that it was written in. */
export function valuesOf(written: Case): Record<string, unknown> {
  return varsOf(written) ?? written
}

/** A case's values as they fill a template. */
export function textsOf(written: Case): Record<string, string> {
  return Object.fromEntries(
    Object.entries(valuesOf(written)).map(([name, value]) => [name, asText(value ?? '')]),
  )
}

/** A table can hold a list or an object only as its JSON. */
export function structureIn(value: unknown): unknown {
  return typeof value === 'string' && /^\s*(\[|\{(?!\{))/.test(value)
    ? (tryJson(value) ?? value)
    : value
}

export function isMessageList(value: unknown): boolean {
  const list = structureIn(value)
  const isMessage = (item: unknown): boolean =>
    item instanceof Object && 'role' in item && ('content' in item || 'parts' in item)

  return Array.isArray(list) && list.some(isMessage)
}

function isExpectedColumn(column: string): boolean {
  return /^__expected/i.test(column.trim())
}

/** Whether a cell holds assertions, and so does not describe its case. */
export function holdsAssertions(column: string, value: unknown): boolean {
  return (
    isExpectedColumn(column) ||
    (plainName(column) === 'assert' && structureIn(value) instanceof Object)
  )
}

/** A case's own assertions. Throws if one cannot be read. */
export function assertionsOf(written: Case): Assertion[] {
  const vars = varsOf(written)
  const cells = Object.entries(vars ?? written).filter(([column, value]) =>
    vars ? isExpectedColumn(column) : holdsAssertions(column, value),
  )

  return [...cells, ...(vars ? [['assert', written.assert] as const] : [])].flatMap(
    ([column, value]) => assertionsIn(column, value),
  )
}

function assertionsIn(column: string, value: unknown): Assertion[] {
  const text = asText(value ?? '')
  if (text.trim() === '') return []

  const given = isExpectedColumn(column) ? [assertionInCell(text)] : [structureIn(value)].flat()
  return given.map((assertion) => {
    const { data, error } = assertionSchema.safeParse(assertion)
    if (error) throw new Error(`${column}: ${firstIssue(error).replace(/^type: /, '')}.`)
    return data
  })
}

/** Where a column's value goes: into what the model is sent, only into assertions, or nowhere. */
export type Use = 'sent' | 'checked' | 'unused'

/** Throws if a case holds something that a run would leave out, or take for something else. */
export function assertRunnable(written: Case, useOf: (column: string) => Use): void {
  const isLong = isLongForm(written)
  const fields = isLong ? Object.keys(written) : []
  const known = ['vars', 'assert', ...LABELS, ...SCRIPT_FIELDS]
  const other = fields.find((field) => !known.includes(field))

  if (other) throw new Error(`A case with "vars" has no field "${other}".`)

  for (const [column, value] of Object.entries(valuesOf(written))) {
    const problem = problemWith(column, value, useOf(column))
    if (problem) throw new Error(problem)
    if (isLong && typeof value === 'string' && value.startsWith('file://'))
      throw new Error(`"${column}" names a file, which is not read. Put its text in the case.`)
  }
}

function problemWith(column: string, value: unknown, use: Use): string | undefined {
  const name = plainName(column)
  const isBlank = asText(value ?? '').trim() === ''
  if (isBlank || holdsAssertions(column, value) || LABEL_COLUMN.test(column)) return undefined

  if (OPTION_COLUMN.test(column)) return `The column "${column}" cannot be used here.`

  // One that is written as text may be meant as text, such as a chat to sum up.
  const isMisread = use === 'unused' || (use === 'sent' && typeof value !== 'string')
  if (isMisread && isMessageList(value))
    return `"${column}" holds a message list. Give it as "history", beside "vars".`
  if (use !== 'unused') return undefined

  if (SCRIPT_FIELDS.includes(name) && structureIn(value) instanceof Object)
    return `"${column}" is read as a column, which nothing uses. Put it beside "vars".`
  if (name === 'assert' || name === 'asserts' || name === 'assertions' || /^_expected/.test(name))
    return `Nothing would check "${column}". Name the column __expected, or give a list under "assert".`
  return undefined
}
