import type * as z from 'zod'
import { fillTemplate, variablesIn } from '../agent/prompt'
import {
  ASSERTION_VALUES,
  type Assertion,
  type AssertionType,
  type AssertionValues,
  kindOf,
} from '../formats/assertion'
import { FileError } from '../formats/file-error'
import { firstIssue, messageOf } from '../lib/errors'
import { planTools } from '../plugins/plan/tools'
import { reportGoal } from '../plugins/rounds'

/** An assertion for one case. */
export type Check<T extends AssertionType = AssertionType> = {
  [K in T]: { readonly type: K; readonly isNegated: boolean; readonly value: AssertionValues[K] }
}[T]

const PLUGIN_TOOLS = [...planTools, reportGoal].map(({ name }) => name)

const SCHEMAS: { [T in AssertionType]: z.ZodType<AssertionValues[T]> } = ASSERTION_VALUES

/** Inside a pattern or code, a case's value stays text. One that is the whole value is the pattern or code. */
const ESCAPES: Partial<Record<AssertionType, (text: string) => string>> = {
  regex: (text) => text.replace(/[\\^$.*+?()[\]{}|/-]/g, '\\$&'),
  javascript: (text) => JSON.stringify(text).slice(1, -1).replace(/['`$]/g, '\\$&'),
}

export function variablesOf(value: unknown): string[] {
  if (typeof value === 'string') return variablesIn(value)
  return value instanceof Object ? Object.values(value).flatMap(variablesOf) : []
}

/** The variables that a `javascript` assertion reads as `vars.name`. */
export function variablesInCode(assertions: readonly Assertion[]): string[] {
  return assertions
    .filter((assertion) => kindOf(assertion).type === 'javascript')
    .flatMap(({ value }) => String(value).match(/(?<=(?<![.\w])vars\.)\w+/g) ?? [])
}

/** A mistyped name would let `not-` pass every run. */
export function checkToolNames({ type, value }: Check, tools: ReadonlySet<string>): void {
  if (
    type !== 'trajectory:tool-used' &&
    type !== 'trajectory:tool-args-match' &&
    type !== 'trajectory:step-count'
  )
    return

  for (const { name } of [value].flat()) {
    if (name && !tools.has(name) && !PLUGIN_TOOLS.includes(name))
      throw new FileError(
        `${type}: no variant has a tool "${name}". To match any name, use "pattern".`,
      )
  }
}

export function toCheck(assertion: Assertion, variables: ReadonlyMap<string, string>): Check {
  const { type, isNegated } = kindOf(assertion)
  const given = assertion.threshold ?? assertion.value
  const isWhole = typeof given === 'string' && /^\{\{[^{}]*\}\}$/.test(given.trim())

  return parsed(type, isNegated, fill(given, variables, isWhole ? undefined : ESCAPES[type]))
}

function parsed<T extends AssertionType>(type: T, isNegated: boolean, value: unknown): Check<T> {
  const result = SCHEMAS[type].safeParse(value)
  if (!result.success) throw new FileError(`${type}: ${firstIssue(result.error)}.`)

  try {
    if (type === 'regex') RegExp(String(value))
  } catch (error) {
    throw new FileError(`${messageOf(error)}.`)
  }
  return { type, isNegated, value: result.data }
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
