import type { Assertion, AssertionType } from '../../formats/assertion'
import { count, formatCost, formatDuration } from '../../lib/numbers'
import { head } from '../../lib/shorten'
import { type AssertionForm, BLANK_TOOL, formOf, type ToolFields } from './assertion-form'
import { wordIn } from './word-pattern'

const QUOTED_CHARS = 120

/** In the order in which the types are offered. */
const TYPE_NAMES: Record<AssertionType, readonly [plain: string, negated: string]> = {
  contains: ['The answer contains', 'The answer does not contain'],
  icontains: ['The answer contains, in any case', 'The answer does not contain, in any case'],
  equals: ['The answer is', 'The answer is not'],
  regex: ['The answer matches', 'The answer does not match'],
  'is-json': ['The answer is JSON', 'The answer is not JSON'],
  'llm-rubric': ['A judge finds', 'A judge does not find'],
  'trajectory:tool-used': ['Calls the tool', 'Does not call the tool'],
  'trajectory:tool-args-match': ['Calls a tool with arguments', 'Makes no call with arguments'],
  'trajectory:step-count': ['The number of steps is', 'The number of steps is not'],
  cost: ['Costs at most', 'Costs more than'],
  latency: ['Takes at most', 'Takes more than'],
  javascript: ['A script holds', 'A script does not hold'],
}

export function nameOfType(type: AssertionType, isNegated: boolean): string {
  return TYPE_NAMES[type][isNegated ? 1 : 0]
}

export function byOfferedOrder(a: AssertionType, b: AssertionType): number {
  const order = Object.keys(TYPE_NAMES)
  return order.indexOf(a) - order.indexOf(b)
}

const short = (text: string): string => head(text.trim().replace(/\s+/g, ' '), QUOTED_CHARS)
const start = ({ type, isNegated }: AssertionForm): string => nameOfType(type, isNegated)
const calls = ({ isNegated }: AssertionForm): string => (isNegated ? 'Does not call' : 'Calls')
const toolName = ({ name }: ToolFields): string => short(name) || 'any tool'

/** An amount may also be a `{{name}}`. */
function amount(text: string, format: (amount: number) => string): string {
  return text !== '' && Number.isFinite(Number(text)) ? format(Number(text)) : short(text)
}

function range({ min, max }: ToolFields, noun: string): string {
  const counted = (text: string): string =>
    Number.isFinite(Number(text)) ? count(Number(text), noun) : `${text} ${noun}s`

  if (max === '') return min && `at least ${counted(min)}`
  if (min === '') return `at most ${counted(max)}`
  return min === max ? counted(max) : `${min} to ${counted(max)}`
}

function scored(form: AssertionForm): string {
  const least = form.threshold && ` (least score ${form.threshold})`
  return `${start(form)}: ${short(form.text)}${least}`
}

function matching(form: AssertionForm): string {
  const word = wordIn(form.text)
  if (!word) return `${start(form)} ${short(form.text)}`

  return `The answer ${form.isNegated ? 'does not say' : 'says'} “${word}”`
}

const LINES: Record<AssertionType, (form: AssertionForm) => string> = {
  contains: (form) => `${start(form)} “${short(form.text)}”`,
  icontains: (form) => `${start({ ...form, type: 'contains' })} “${short(form.text)}”, in any case`,
  equals: (form) => `${start(form)} “${short(form.text)}”`,
  regex: matching,
  'is-json': (form) => start(form) + (form.text.trim() && ' that fits a schema'),
  'llm-rubric': scored,
  javascript: scored,
  cost: (form) => `${start(form)} ${amount(form.text, formatCost)}`,
  latency: (form) => `${start(form)} ${amount(form.text, formatDuration)}`,

  'trajectory:tool-used'(form) {
    const tools = form.tools.map((tool) => {
      const times = range({ ...tool, min: tool.min || (tool.max && '1') }, 'time')
      return `${toolName(tool)} ${times}`.trim()
    })
    return `${calls(form)} ${tools.join(form.isNegated ? ' or ' : ' and ')}`
  },

  'trajectory:tool-args-match'(form) {
    const args = form.args.map(({ name, value }) => `${name} = ${value}`).join(', ')
    const given = form.isExact ? `exactly ${args || 'no arguments'}` : args

    return `${calls(form)} ${toolName(form.tools[0] ?? BLANK_TOOL)}${given && ` with ${short(given)}`}`
  },

  'trajectory:step-count'(form) {
    const [tool = BLANK_TOOL] = form.tools

    return form.countsCalls
      ? `${calls(form)} ${toolName(tool)} ${range(tool, 'time')}`
      : `${form.isNegated ? 'Does not take' : 'Takes'} ${range(tool, 'step')}`
  },
}

/** An assertion in one line of plain words, with any `{{name}}` as it is written. */
export function describeAssertion(assertion: Assertion): string {
  const form = formOf(assertion)
  return form.isWhole ? `${start(form)} ${short(form.text)}` : LINES[form.type](form)
}
