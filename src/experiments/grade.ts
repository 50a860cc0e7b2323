import { schemaMiss } from '../agent/schema'
import { factsOfRun, testCondition } from '../debugger/condition'
import type { AssertionType, AssertionValues } from '../formats/assertion'
import type { Result } from '../formats/result'
import { messageOf } from '../lib/errors'
import { canonicalJson, tryJson } from '../lib/json'
import type { LogEvent } from '../log/events'
import type { Model } from '../log/request'
import { assertPatternsEnd } from '../sandbox/patterns'
import { asText } from '../tools/output'
import type { Check } from './fill'
import type { Pairing } from './grid'
import { judge } from './judge'
import type { RunOutcome } from './outcome'
import { type Finding, stepCount, toolArgsMatch, toolUsed } from './trajectory'
import type { Shared } from './unattended'

const SHOWN_CHARS = 200
/** The variables of a condition that describe one stop, rather than the run so far. */
const OF_A_STOP = /(?<![.\w])(stop|node|tool|args|result|isError|error|promptTokens)\b/
const QUOTED =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\$]|\\.)*`|(?<=^|[(,=!&|:]\s*)\/(?:[^/\\\n]|\\.)+\//g

export interface Run extends RunOutcome {
  readonly pairing: Pairing
  readonly events: readonly LogEvent[]
  readonly from: number
  readonly ms: number
  readonly judge: Model
  readonly shared: Shared
}

type Test<T extends AssertionType> = (
  value: AssertionValues[T],
  run: Run,
  isNegated: boolean,
) => Finding | Promise<Finding>

const short = (text: string): string =>
  text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS).toWellFormed()}…` : text
const quoteOutput = ({ output }: Run): string => `the output is ${JSON.stringify(short(output))}`

const TESTS: { [T in AssertionType]: Test<T> } = {
  equals: (value, run) => [
    value instanceof Object
      ? canonicalJson(tryJson(run.output)) === canonicalJson(value)
      : run.output.trim() === asText(value).trim(),
    quoteOutput(run),
  ],
  contains: (value, run) => [run.output.includes(value), quoteOutput(run)],
  icontains: (value, run) => [
    run.output.toLowerCase().includes(value.toLowerCase()),
    quoteOutput(run),
  ],
  latency: (most, { ms }) => [ms <= most, `it took ${Math.round(ms)} ms`],
  javascript: checkCondition,
  'trajectory:tool-used': toolUsed,
  'trajectory:tool-args-match': toolArgsMatch,
  'trajectory:step-count': stepCount,

  // The pattern runs in the sandbox, which kills one that never ends.
  async regex(pattern, run) {
    const [, source = pattern, flags = ''] = /^\/(.+)\/([gimsu]+)$/s.exec(pattern) ?? []
    const { value } = await run.shared.environment.sandbox.run({
      main: '([source, flags, text]) => new RegExp(source, flags).test(text)',
      input: [source, flags, run.output],
    })
    return [value === true, quoteOutput(run)]
  },

  async 'is-json'(schema, run) {
    const value = tryJson(run.output)
    await assertPatternsEnd(run.shared.environment.sandbox, schema, value)

    const miss = value === undefined ? undefined : schema && schemaMiss(schema, value)
    return [value !== undefined && !miss, miss ? `it misses the schema ${miss}` : quoteOutput(run)]
  },

  cost(most, { cost }) {
    if (cost === undefined) throw new Error('The cost is unknown. Give the model a price.')
    return [cost <= most, `it cost $${Number(cost.toPrecision(3))}`]
  },

  async 'llm-rubric'(rubric, { output, calls, pairing, judge: model, shared }) {
    const whole = output || calls.map((call) => `Calls ${call.name} ${call.arguments}`).join('\n')
    const { pass, reason } = await judge(
      { rubric, request: pairing.prompt, output: whole },
      model,
      shared,
    )
    return [pass, `the judge says: ${reason}`]
  },
}

/** A condition about a stop or a call must hold at some stop. Any other must hold at the end. */
async function checkCondition(condition: string, run: Run): Promise<Finding> {
  const { stops, end } = factsOfRun(run.events, run.from)
  const isAboutStops = OF_A_STOP.test(condition.replace(QUOTED, ''))
  const facts = (isAboutStops ? stops.map((stop) => stop.facts) : end).map((some) => ({
    ...some,
    output: run.output,
    vars: run.pairing.variables,
  }))
  const held = (await testCondition(run.shared.environment.sandbox, condition, facts)).includes(
    true,
  )

  if (!isAboutStops) return [held, quoteOutput(run)]
  return [held, `it held at ${held ? 'some' : 'no'} stop`]
}

function test<T extends AssertionType>(
  { type, value, isNegated }: Check<T>,
  run: Run,
): Finding | Promise<Finding> {
  return TESTS[type](value, run, isNegated)
}

/** A run that broke, or failed while a tool's server was down, says nothing about the agent. */
export async function grade(run: Run): Promise<Pick<Result, 'status' | 'reason' | 'isBroken'>> {
  if (run.broken) return { status: 'error', reason: run.broken, isBroken: true }

  const failures = run.unfinished ? [run.unfinished] : []
  const errors: string[] = []

  for (const check of run.unfinished ? [] : run.pairing.checks) {
    const name = short(
      `${check.isNegated ? 'not-' : ''}${check.type} ${JSON.stringify(check.value) ?? ''}`.trim(),
    )

    try {
      const [isTrue, found] = await test(check, run)
      if (isTrue === check.isNegated) failures.push(`${name}, but ${found}`)
    } catch (error) {
      if (error === run.shared.stopping.signal.reason) throw error
      errors.push(`${name} could not be checked. ${messageOf(error)}`)
    }
  }

  if (failures.length === 0)
    return errors.length > 0 ? { status: 'error', reason: errors.join('\n') } : { status: 'pass' }
  if (run.outage)
    return { status: 'error', reason: `A tool's server failed: ${run.outage}`, isBroken: true }
  return { status: 'fail', reason: [...failures, ...errors].join('\n') }
}
