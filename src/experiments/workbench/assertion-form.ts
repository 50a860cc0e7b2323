import {
  type Assertion,
  type AssertionType,
  kindOf,
  MIN_SCORES,
  writtenValue,
} from '../../formats/assertion'
import { structureIn } from '../../formats/case'
import { fieldsOf, isRecord, stringifyJson, textsIn, tryJson } from '../../lib/json'
import { asText } from '../../tools/output'

/** Some calls, or steps, and how many of them there may be. */
export interface ToolFields {
  readonly name: string
  /** A pattern need not fit any of the agent's tools. */
  readonly isPattern: boolean
  readonly min: string
  readonly max: string
}

export interface ArgumentFields {
  readonly name: string
  readonly value: string
}

/** An assertion as it is typed. It keeps the fields of other types, so that a change of type loses nothing. */
export interface AssertionForm {
  readonly type: AssertionType
  readonly isNegated: boolean
  readonly text: string
  readonly threshold: string
  /** Only `trajectory:tool-used` has more than one. */
  readonly tools: readonly ToolFields[]
  readonly args: readonly ArgumentFields[]
  readonly isExact: boolean
  readonly countsCalls: boolean
  /** `text` stands for all the fields of a trajectory, as when a case's column gives them. */
  readonly isWhole: boolean
}

export interface KnownTool {
  readonly name: string
  readonly parameters?: unknown
}

export const BLANK_TOOL: ToolFields = { name: '', isPattern: false, min: '', max: '' }

export const BLANK_FORM: AssertionForm = {
  type: 'contains',
  isNegated: false,
  text: '',
  threshold: '',
  tools: [BLANK_TOOL],
  args: [],
  isExact: false,
  countsCalls: false,
  isWhole: false,
}

const textOf = (value: unknown): string => asText(value ?? '')

/** Whether the form's value is one text, as against a tool and what goes with it. */
export function takesText({ type, isWhole }: AssertionForm): boolean {
  return isWhole || !type.startsWith('trajectory:')
}

/** Reads any assertion that a file can hold, also one that cannot be checked. */
export function formOf(assertion: Assertion): AssertionForm {
  const { type, isNegated } = kindOf(assertion)
  const written = writtenValue(assertion)
  const threshold = MIN_SCORES[type] ? textOf(assertion.threshold) : ''
  const form = { ...BLANK_FORM, type, isNegated, threshold }

  if (type === 'is-json' && isRecord(written)) return { ...form, text: stringifyJson(written, 2) }
  if (type === 'equals' && written === null) return { ...form, text: 'null' }
  if (takesText(form)) return { ...form, text: textOf(written) }

  const value = structureIn(written) ?? {}
  if (type === 'trajectory:tool-used') {
    const tools = [value].flat().map(toolFieldsOf)
    return tools.length > 0 ? { ...form, tools } : form
  }
  if (!isRecord(value)) return { ...form, text: textOf(written), isWhole: true }

  const args = Object.entries(fieldsOf(value.args ?? value.arguments))
  return {
    ...form,
    tools: [toolFieldsOf(value)],
    args: args.map(([name, given]) => ({ name, value: textOfArgument(given) })),
    isExact: value.mode === 'exact',
    countsCalls: (value.type ?? value.name ?? value.pattern) !== undefined,
  }
}

function toolFieldsOf(value: unknown): ToolFields {
  const { name, pattern, min, max } = isRecord(value) ? value : fieldsOf({ name: value })

  return {
    name: textOf(pattern ?? name),
    isPattern: pattern !== undefined,
    min: textOf(min),
    max: textOf(max),
  }
}

/** A text that could be taken for something else is quoted. */
export function textOfArgument(value: unknown): string {
  const isPlain = typeof value === 'string' && value !== '' && tryJson(value) === undefined
  return isPlain ? value : stringifyJson(value)
}

/** What a tool's schema says of each of its parameters. */
export function parametersOf(name: string, tools: readonly KnownTool[]): Record<string, unknown> {
  return fieldsOf(fieldsOf(tools.find((tool) => tool.name === name)?.parameters).properties)
}

/** `129` is a number, unless the tool takes a text there. */
export function argumentIn(text: string, parameter: unknown): unknown {
  const value = tryJson(text)
  const isText = fieldsOf(parameter).type === 'string' && typeof value !== 'string'

  return value === undefined || isText ? text : value
}

/** It may also be a `{{name}}`. */
function numberIn(text: string): number | string | undefined {
  if (text.trim() === '') return undefined
  return Number.isFinite(Number(text)) ? Number(text) : text
}

function withoutAbsent<T>(fields: Record<string, T | undefined>): Record<string, T | undefined> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
}

function nameIn({ name, isPattern }: ToolFields): Record<string, unknown> {
  return name === '' ? {} : { [isPattern ? 'pattern' : 'name']: name }
}

function rangeIn({ min, max }: ToolFields): Record<string, unknown> {
  return withoutAbsent({ min: numberIn(min), max: numberIn(max) })
}

function usedToolIn(tool: ToolFields): unknown {
  const isOnlyNamed = !tool.isPattern && Object.keys(rangeIn(tool)).length === 0
  return isOnlyNamed ? tool.name : { ...nameIn(tool), ...rangeIn(tool) }
}

export function isBlankArgument({ name, value }: ArgumentFields): boolean {
  return name === '' && value === ''
}

function valueIn(form: AssertionForm, known: readonly KnownTool[]): unknown {
  const { type, text, tools, args, isExact, countsCalls } = form
  const [tool = BLANK_TOOL] = tools

  if (type === 'cost' || type === 'latency') return numberIn(text)
  if (type === 'is-json') return text.trim() === '' ? undefined : structureIn(text)
  if (takesText(form)) return text

  if (type === 'trajectory:tool-used')
    return tools.length === 1 ? usedToolIn(tool) : tools.map(usedToolIn)

  if (type === 'trajectory:step-count') {
    const counted = tool.name === '' ? { type: 'tool' } : nameIn(tool)
    return { ...(countsCalls && counted), ...rangeIn(tool) }
  }

  const parameters = parametersOf(tool.name, known)
  const given = args
    .filter((argument) => !isBlankArgument(argument))
    .map(({ name, value }) => [name, argumentIn(value, parameters[name])])

  const mode = isExact && { mode: 'exact' }
  return writtenCall({ ...nameIn(tool), args: Object.fromEntries(given), ...mode })
}

/** By itself, an argument such as `file:///a` would be taken for a file to read. Inside JSON it is not. */
export function writtenCall(call: Record<string, unknown>): Record<string, unknown> | string {
  const namesFile = textsIn(call).some((text) => text.trim().startsWith('file://'))
  return namesFile ? stringifyJson(call) : call
}

/** The assertion that a form stands for, in the shortest shape that a file takes. */
export function assertionOf(form: AssertionForm, tools: readonly KnownTool[] = []): Assertion {
  const { type, isNegated, threshold } = form

  return {
    type: isNegated ? `not-${type}` : type,
    ...withoutAbsent({
      value: valueIn(form, tools),
      threshold: MIN_SCORES[type] && numberIn(threshold),
    }),
  }
}
