import { asTemplate } from '../../agent/prompt'
import { isLike } from '../../experiments/grading/trajectory'
import { argumentIn, parametersOf, writtenCall } from '../../experiments/workbench/assertion-form'
import { patternFor } from '../../experiments/workbench/word-pattern'
import { type Assertion, asToolPattern } from '../../formats/assertion'
import { isRecord, parseArguments } from '../../lib/json'
import type { ToolCall } from '../../log/message'
import { argumentsIn, type Choice, type Expectation } from './expectation'
import { callsBefore, type Marking } from './marking'
import { isEasilyReworded, isFreeText } from './wording'

/** Gives the assertions, or what is still to be filled in. */
type Writer = (expected: Expectation, marking: Marking) => Assertion[] | string

const NO_TICK = 'Tick at least one argument.'
const NO_TOOL = 'Choose the tool that it should have called.'

const WRITERS: Record<Choice, Writer> = {
  'not-arguments': (expected, marking) =>
    withArguments('not-', { ...expected, values: [] }, marking),
  'other-arguments': (expected, marking) => withArguments('', expected, marking),
  'not-tool': (expected, marking) => [noMoreCalls(expected, marking)],
  'other-tool': (expected, marking) =>
    expected.tool ? [noMoreCalls(expected, marking), oneMoreCall(expected, marking)] : NO_TOOL,
  'call-tool': (expected, marking) => (expected.tool ? [oneMoreCall(expected, marking)] : NO_TOOL),

  'not-say': ({ unwanted }) =>
    unwanted.trim() ? [saying('not-', unwanted)] : 'Type what it should not say.',

  say({ wanted }, { answer }) {
    if (wanted.trim()) return [saying('', wanted)]
    return answer.text.trim() ? 'Type what it should say.' : [{ type: 'regex', value: '\\S' }]
  },

  judge: ({ rubric }) =>
    rubric.trim()
      ? [{ type: 'llm-rubric', value: asTemplate(rubric.trim()) }]
      : 'Describe a right answer.',
}

/** The assertions that an expectation stands for, or what is still to be filled in. */
export function assertionsFor(expected: Expectation, marking: Marking): Assertion[] | string {
  return WRITERS[expected.choice](expected, marking)
}

function saying(prefix: string, typed: string): Assertion {
  const pattern = patternFor(typed.trim())

  return pattern
    ? { type: `${prefix}regex`, value: pattern }
    : { type: `${prefix}icontains`, value: asTemplate(typed.trim()) }
}

/** A `name` must be one of the agent's tools, and a model can call one that is not. */
function naming(name: string, { tools }: Marking): Record<string, string> {
  const field = tools.some((tool) => tool.name === name) ? 'name' : 'pattern'
  return { [field]: asTemplate(asToolPattern(name)) }
}

/** How often a tool was called before the marked call. An assertion counts those calls too. */
export function timesBefore(name: string, { call }: Expectation, marking: Marking): number {
  return callsBefore(marking, marking.calls[call]).filter((one) => one.name === name).length
}

function noMoreCalls(expected: Expectation, marking: Marking): Assertion {
  const name = marking.calls[expected.call]?.name ?? ''
  const max = timesBefore(name, expected, marking)

  return max === 0
    ? { type: 'not-trajectory:tool-used', value: naming(name, marking) }
    : { type: 'trajectory:step-count', value: { ...naming(name, marking), max } }
}

function oneMoreCall(expected: Expectation, marking: Marking): Assertion {
  const min = timesBefore(expected.tool, expected, marking) + 1
  const value = { ...naming(expected.tool, marking), ...(min > 1 && { min }) }

  return { type: 'trajectory:tool-used', value }
}

function tickedIn(
  { ticked, values }: Expectation,
  call: ToolCall,
  { tools }: Marking,
): Record<string, unknown> {
  const parameters = parametersOf(call.name, tools)
  const typed = new Map(values.map(([name, text]) => [name, argumentIn(text, parameters[name])]))

  return Object.fromEntries(
    argumentsIn(call)
      .filter(([name]) => ticked.includes(name))
      .map(([name, value]) => [name, typed.has(name) ? typed.get(name) : value]),
  )
}

function withArguments(
  prefix: string,
  expected: Expectation,
  marking: Marking,
): Assertion[] | string {
  const call = marking.calls[expected.call]
  if (!call || expected.ticked.length === 0) return NO_TICK

  const args = tickedIn(expected, call, marking)
  const value = writtenCall({ ...naming(call.name, marking), args: asTemplates(args) })

  return [{ type: `${prefix}trajectory:tool-args-match`, value }]
}

function asTemplates(value: unknown): unknown {
  if (typeof value === 'string') return asTemplate(value)
  if (Array.isArray(value)) return value.map(asTemplates)
  if (!isRecord(value)) return value

  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asTemplates(item)]))
}

/** How an expectation may mislead, if it may. */
export function cautionFor(expected: Expectation, marking: Marking): string | undefined {
  const { choice, unwanted, wanted } = expected
  const call = marking.calls[expected.call]

  if (choice === 'not-say' && isEasilyReworded(unwanted))
    return 'A rerun that says the same in other words would pass. Keep to a few telling words, or use a judge.'
  if (choice === 'say' && isEasilyReworded(wanted))
    return 'A rerun that says the same in other words would fail. Keep to a few telling words, or use a judge.'
  if (choice === 'judge' && !marking.hasJudge)
    return 'The demo model cannot judge an answer. Connect a model first.'
  if (!call || !choice.endsWith('-arguments')) return undefined

  const isNegated = choice === 'not-arguments'
  const args = tickedIn(isNegated ? { ...expected, values: [] } : expected, call, marking)
  const [free] = Object.keys(args).filter((name) => isFreeText(args[name]))
  if (free)
    return `“${free}” is free text. A rerun that words it differently would ${isNegated ? 'pass' : 'fail'}.`

  const alike = callsBefore(marking, call).find(
    (one) =>
      one.name === call.name &&
      isLike(parseArguments(one.arguments), args, { isExact: false, cells: [] }),
  )
  const isMisleading = alike && isNegated && expected.ticked.length > 0
  return isMisleading
    ? `An earlier call, at step ${alike.step}, has these arguments too.`
    : undefined
}
