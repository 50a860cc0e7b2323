import type * as z from 'zod'
import { fillTemplate } from '../../agent/prompt'
import {
  ASSERTION_VALUES,
  type Assertion,
  type AssertionType,
  type AssertionValues,
  kindOf,
  MIN_SCORES,
  toolMatcher,
  writtenValue,
} from '../../formats/assertion'
import { structureIn } from '../../formats/case'
import { firstIssue } from '../../lib/errors'
import { planTools } from '../../plugins/plan/tools'
import { reportGoal } from '../../plugins/rounds'

/** An assertion for one case. */
export type Check<T extends AssertionType = AssertionType> = {
  [K in T]: {
    readonly type: K
    readonly isNegated: boolean
    readonly value: AssertionValues[K]
    /** The least score that passes. */
    readonly threshold?: number
    /** The code that the user must have enabled. Where a case gives all of it, that is the case's. */
    readonly permission?: string
  }
}[T]

const PLUGIN_TOOLS = [...planTools, reportGoal].map(({ name }) => name)

const SCHEMAS: { [T in AssertionType]: z.ZodType<AssertionValues[T]> } = ASSERTION_VALUES

/** Inside a pattern or code, a case's value stays text. One that is the whole value is the pattern or code. */
const ESCAPES: Partial<Record<AssertionType, (text: string) => string>> = {
  regex: (text) => text.replace(/[\\^$.*+?()[\]{}|/-]/g, '\\$&'),
  javascript: (text) => JSON.stringify(text).slice(1, -1).replace(/['`$]/g, '\\$&'),
}

/** JSON would round such a decimal, and two that differ would then be equal. */
const LONG_DECIMAL = /[:,[]\s*-?(?=[\d.]{19})\d+\./

export function asksJudge({ type }: Check): boolean {
  return type === 'llm-rubric'
}

/** The name in a check that fits none of `tools`. A mistyped one would let `not-` pass every run. */
export function unknownToolIn(
  { type, value }: Check,
  tools: readonly string[],
): string | undefined {
  if (
    type !== 'trajectory:tool-used' &&
    type !== 'trajectory:tool-args-match' &&
    type !== 'trajectory:step-count'
  )
    return undefined

  return [value]
    .flat()
    .find(({ name }) => name && !tools.some((tool) => toolMatcher(name).test(tool)))?.name
}

export function isKnownTool(name: string, tools: readonly string[]): boolean {
  return [...tools, ...PLUGIN_TOOLS].some((tool) => toolMatcher(name).test(tool))
}

export function assertToolsExist(check: Check, tools: readonly string[]): void {
  const name = unknownToolIn(check, [...tools, ...PLUGIN_TOOLS])
  if (name)
    throw new Error(
      `${check.type}: no variant has a tool "${name}". To match any name, use "pattern".`,
    )
}

/** Throws if the assertion cannot be checked as it is written. */
export function toCheck(assertion: Assertion, variables: ReadonlyMap<string, string>): Check {
  const { type, isNegated } = kindOf(assertion)
  const given = writtenValue(assertion)
  const isWhole = typeof given === 'string' && /^\{\{[^{}]*\}\}$/.test(given.trim())
  const encode = isWhole ? undefined : ESCAPES[type]

  // JSON is read before it is filled, so that a quote in a value cannot break it, and also after.
  const value = jsonIn(type, fill(jsonIn(type, given), variables, encode))
  const least = MIN_SCORES[type]

  return {
    ...withValue(type, isNegated, value),
    threshold:
      least &&
      parsed(`${type}: threshold`, least, fill(assertion.threshold ?? undefined, variables)),
    permission: type === 'javascript' ? String(isWhole ? value : given) : undefined,
  }
}

/** A text field or a table's cell gives an object or a list as its JSON. */
function jsonIn(type: AssertionType, value: unknown): unknown {
  if (type === 'equals') return LONG_DECIMAL.test(String(value)) ? value : structureIn(value)
  return type === 'is-json' || type.startsWith('trajectory:') ? structureIn(value) : value
}

/** Throws if the value does not fit the type. */
export function withValue<T extends AssertionType>(
  type: T,
  isNegated: boolean,
  value: unknown,
): Check<T> {
  return { type, isNegated, value: parsed(type, SCHEMAS[type], value) }
}

function parsed<T>(place: string, schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data

  // One tool is read as a list of one, which the user did not write.
  throw new Error(`${place}: ${firstIssue(result.error).replace(/^\d+(\.name: |\.|: )/, '')}.`)
}

function fill(
  value: unknown,
  variables: ReadonlyMap<string, string>,
  encode?: (text: string) => string,
): unknown {
  if (typeof value === 'string') return fillTemplate(value, variables, encode)
  if (Array.isArray(value)) return value.map((item) => fill(item, variables))
  if (!(value instanceof Object)) return value

  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, fill(item, variables)]),
  )
}
