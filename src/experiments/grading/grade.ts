import { schemaMiss } from '../../agent/schema'
import { factsOfRun } from '../../debugger/condition'
import { type AssertionType, type AssertionValues, sourceAndFlags } from '../../formats/assertion'
import type { Result } from '../../formats/result'
import { messageOf } from '../../lib/errors'
import { canonicalJson, stringifyJson, tryJson } from '../../lib/json'
import { head, headAndTail } from '../../lib/shorten'
import { textOf } from '../../log/message'
import type { Model } from '../../log/request'
import { assertPatternsEnd } from '../../sandbox/patterns'
import { asText } from '../../tools/output'
import { contentAt } from '../../trace/span'
import type { Trace } from '../../trace/trace'
import type { Pairing } from '../grid'
import type { RerunFacts } from '../reruns/rerun-outcome'
import type { RunOutcome } from '../running/outcome'
import { describeCalls, linesOf } from '../running/transcript'
import type { Shared } from '../running/unattended'
import type { Check } from './checks'
import { settle } from './decision'
import { judge } from './judge'
import { runScript } from './script'
import { type Finding, stepCount, toolArgsMatch, toolUsed } from './trajectory'

const SHOWN_CHARS = 200
/** Kept of each end of what was found, such as the calls of a long run. */
const FOUND_CHARS = 1000
const UNDECIDED = 'No assertion had failed by then, so the run counts neither way.'
const NO_REPLY = 'The run asked the model for no reply, so there is nothing to grade.'

export interface Run extends RunOutcome {
  readonly pairing: Pairing
  readonly trace: Trace
  readonly from: number
  readonly ms: number
  readonly judge: Model
  readonly shared: Shared
  readonly rerun?: RerunFacts
}

type Test<T extends AssertionType> = (
  value: AssertionValues[T],
  run: Run,
  check: Pick<Check, 'isNegated' | 'threshold'>,
) => Finding | Promise<Finding>

const short = (text: string): string => head(text, SHOWN_CHARS)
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
  'trajectory:tool-used': (wanted, run, { isNegated }) => toolUsed(wanted, run, isNegated),
  'trajectory:tool-args-match': (wanted, run) =>
    toolArgsMatch(wanted, run, Object.values(run.pairing.variables)),
  'trajectory:step-count': stepCount,

  async javascript(code, run, { threshold }) {
    const { output, pairing, trace, from, shared } = run
    const context = { vars: pairing.scriptVariables.typed, prompt: requestOf(run) }
    const [holds, found] = await runScript(shared.environment.sandbox, {
      ...{ code, threshold },
      given: { output, context, vars: pairing.scriptVariables.texts },
      facts: factsOfRun(trace.log.events, from),
    })
    return [holds, short(found) || quoteOutput(run)]
  },

  // The pattern runs in the sandbox, which kills one that never ends.
  async regex(pattern, run) {
    const { value } = await run.shared.environment.sandbox.run({
      main: '([source, flags, text]) => new RegExp(source, flags).test(text)',
      input: [...sourceAndFlags(pattern), run.output],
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

  async 'llm-rubric'(rubric, run, { threshold }) {
    const { output, calls, pairing, trace, shared } = run
    const history = run.rerun ? [] : pairing.conversation?.history
    const material = {
      rubric,
      conversation: history && linesOf(history, trace),
      request: requestOf(run),
      output: output || describeCalls(calls).join('\n'),
    }
    const { pass, score, reason } = await judge(material, run.judge, shared)

    if (threshold === undefined) {
      if (pass === undefined) throw new Error(`The judge gave a score of ${score}, and no verdict.`)
      return [pass, `the judge says: ${reason}`]
    }
    return [
      pass !== false && score >= threshold,
      `the judge scores it ${score}, and says: ${reason}`,
    ]
  },
}

/** What the agent was asked. From a stop, that is what the user sent in the run's turn, with any edits. */
function requestOf({ trace, pairing }: Run): string {
  // A turn that goes on from a history has no message of its own.
  if (pairing.conversation?.turns[trace.head.turns - 1]?.length === 0) return pairing.prompt

  const began = trace.lastBefore(Infinity, 'turn')?.seq ?? 0
  const messages = trace.spans.filter((span) => span.kind === 'message')
  const own = messages.filter(({ message }) => message.source.kind === 'user')
  const inTurn = own.filter(({ seq }) => seq >= began)

  // A round of a goal has no message from the user, only the plugin's.
  return (inTurn.length > 0 ? inTurn : messages.filter(({ seq }) => seq >= began))
    .flatMap((span) => contentAt(span, Infinity) ?? [])
    .filter(({ deleted }) => !deleted)
    .map(({ content }) => textOf(content))
    .join('\n\n')
}

function test<T extends AssertionType>(check: Check<T>, run: Run): Finding | Promise<Finding> {
  return TESTS[check.type](check.value, run, check)
}

function nameOf({ type, isNegated, value, threshold }: Check): string {
  const least = threshold === undefined ? '' : ` with a threshold of ${threshold}`
  return short(`${isNegated ? 'not-' : ''}${type} ${stringifyJson(value) ?? ''}`.trim()) + least
}

type Checked = NonNullable<Result['checks']>[number]
type Verdict = Pick<Result, 'status' | 'reason' | 'isBroken' | 'checks'>

/** The assertions of a rerun that need no check, since another one has failed for good. */
function leftOpen(run: Run): Check[] {
  const { checks, variables } = run.pairing
  if (!run.rerun?.isDecided) return []

  const settled = checks.map((check) => settle(check, run, Object.values(variables)))
  return settled.includes(false) ? checks.filter((_, place) => settled[place] === undefined) : []
}

async function checked(check: Check, run: Run): Promise<Checked> {
  try {
    const [holds, whole] = await test(check, run)
    if (holds === !check.isNegated) return { holds: true }

    const found = headAndTail(whole, FOUND_CHARS)
    const reason = `${nameOf(check)}, but ${found}`
    return { holds: false, reason, ...(found !== quoteOutput(run) && { found }) }
  } catch (error) {
    if (error === run.shared.stopping.signal.reason) throw error

    const reason = `${nameOf(check)} could not be checked. ${messageOf(error)}`
    return { holds: false, reason, isError: true }
  }
}

/** A run that broke, or failed while a tool's server was down, says nothing about the agent. */
export async function grade(run: Run): Promise<Verdict> {
  if (run.broken && !run.rerun?.isDecided)
    return { status: 'error', reason: run.broken, isBroken: true }
  if (!run.hasReply && !run.unfinished) return { status: 'error', reason: NO_REPLY, isBroken: true }

  const verdict = await verdictOn(run)

  return verdict.status === 'fail' && run.outage
    ? { status: 'error', reason: `A tool's server failed: ${run.outage}`, isBroken: true }
    : verdict
}

async function verdictOn(run: Run): Promise<Verdict> {
  const { unfinished, rerun, pairing } = run
  if (!unfinished || rerun?.isDecided || rerun?.isRecording) return byAssertions(run)
  if (!rerun || pairing.checks.length === 0) return { status: 'fail', reason: unfinished }

  // A rerun that gave up has not been rescued. Nor has it failed in the way that is asked about, unless an assertion says so.
  const verdict = await byAssertions(run)
  return verdict.status === 'pass'
    ? { status: 'error', reason: `${unfinished} ${UNDECIDED}`, isBroken: true }
    : { ...verdict, reason: `${unfinished}\n${verdict.reason}` }
}

/** Every assertion is tried, also after one has failed, so that each has a score of its own. */
async function byAssertions(run: Run): Promise<Verdict> {
  const open = leftOpen(run)
  const checks: Checked[] = []

  for (const check of run.pairing.checks)
    checks.push(open.includes(check) ? { holds: false, isOpen: true } : await checked(check, run))
  if (checks.length === 0) return { status: 'unscored' }

  const errors = checks.filter(({ isError }) => isError)
  const unmet = [
    ...errors,
    ...checks.filter(({ holds, isError, isOpen }) => !holds && !isError && !isOpen),
  ]
  if (unmet.length === 0) return { status: 'pass', checks }

  const reason = unmet.map((check) => check.reason).join('\n')
  // If such a run could fail but never pass, its variant would look worse than it is.
  return { status: errors.length > 0 ? 'error' : 'fail', reason, checks }
}
