import type { Assertion } from '../../formats/assertion'
import {
  assertionsOf,
  assertRunnable,
  type Case,
  plainName,
  textsOf,
  valuesOf,
} from '../../formats/case'
import { digest } from '../../lib/digest'
import { messageOf } from '../../lib/errors'
import { stringifyJson, textsIn } from '../../lib/json'
import type { FilledCase } from '../case-input'
import type { AgentOutline, GridOutline } from '../outline'
import {
  assertKnown,
  assertPlain,
  contextVarsInCode,
  placeholdersOf,
  requiredIn,
  variablesFor,
  varsInCode,
} from '../variables'
import { asksJudge, assertToolsExist, type Check, toCheck } from './checks'

/** How one variant's runs of one case are graded. */
export interface Grading {
  readonly checks: readonly Check[]
  /** What a `javascript` assertion has as `vars`, and as `context.vars`, where a number stays one. */
  readonly scriptVariables: { texts: Record<string, string>; typed: Record<string, unknown> }
  /** Stands for all that a verdict depends on, besides the run. */
  readonly gradedBy: string
  /** Why the case cannot be run or checked as written. It then has no checks. */
  readonly refusal?: string
}

/** Some assertions, with the names that they read. Cases with none of their own share one. */
interface Reading {
  readonly assertions: readonly Assertion[]
  /** The names that the assertions take a value for, and those of them that must have one. */
  readonly filled: readonly string[]
  readonly required: readonly string[]
  readonly contextVars: readonly string[]
  /** The plain names of all the columns that they read. */
  readonly checked: readonly string[]
}

/** Gives a function that says how a case is graded. What all cases share is worked out once. */
export function graderFor(
  grid: GridOutline,
  agent: AgentOutline,
): (written: Case, filled: FilledCase) => Grading {
  const { prompt, command, assert } = grid.experiment
  const common = readingOf(assert)
  const sent = new Set([...placeholdersOf([prompt, command]), ...agent.placeholders].map(plainName))

  return (written, { ownNames, problem }) => {
    try {
      const own = assertionsOf(written)
      const reading = own.length > 0 ? readingOf([...assert, ...own]) : common

      assertRunnable(written, (column) => {
        const name = plainName(column)
        if (sent.has(name) || ownNames.map(plainName).includes(name)) return 'sent'

        const isInHook = agent.hookCodes.some((code) => code.includes(`.${name}`))
        return isInHook || reading.checked.includes(name) ? 'checked' : 'unused'
      })
      return problem ? refused(problem) : checkedBy(reading, written, grid, agent)
    } catch (error) {
      return refused(messageOf(error))
    }
  }
}

function refused(refusal: string): Grading {
  return {
    refusal,
    checks: [],
    scriptVariables: { texts: {}, typed: {} },
    gradedBy: digest(refusal),
  }
}

function readingOf(assertions: readonly Assertion[]): Reading {
  const inCode = varsInCode(assertions)
  const filled = [...placeholdersOf(assertions), ...inCode]
  const required = [...requiredIn(assertions), ...inCode]
  const contextVars = contextVarsInCode(assertions)
  const checked = [...filled, ...contextVars].map(plainName)

  return { assertions, filled, required, contextVars, checked }
}

function checkedBy(
  { assertions, filled, required, contextVars }: Reading,
  written: Case,
  { experiment, tools, caseColumns }: GridOutline,
  agent: AgentOutline,
): Grading {
  const values = textsOf(written)
  const variables = variablesFor(filled, agent.variables, values)

  for (const { type, value } of assertions)
    for (const text of textsIn(value)) assertPlain(type, text, Object.keys(values))
  assertKnown(required, variables)

  // As in promptfoo, a case may lack what others have.
  const unknown = contextVars.find(
    (name) => !caseColumns.has(name) && !Object.hasOwn(agent.variables, name),
  )
  if (unknown) throw new Error(`context.vars.${unknown} is used, but there is no such column.`)

  const checks = assertions.map((assertion) => toCheck(assertion, variables))
  if (experiment.fromStep && checks.some(({ type }) => type === 'latency'))
    throw new Error(
      'latency cannot apply to a rerun from a step, since kept steps and recorded results take no time.',
    )

  // Only its runs show which tools a command has.
  if (!experiment.command) for (const check of checks) assertToolsExist(check, tools)

  const scriptVariables = {
    texts: Object.fromEntries(variables),
    typed: { ...agent.variables, ...valuesOf(written) },
  }
  const dependencies = [
    checks,
    experiment.judge,
    checks.some(({ type }) => type === 'javascript') && scriptVariables,
    // A verdict from a stop counts only if its judge saw the request from before that stop.
    ...(experiment.start && checks.some(asksJudge) ? ['with the request'] : []),
  ]
  return { checks, scriptVariables, gradedBy: digest(stringifyJson(dependencies)) }
}
