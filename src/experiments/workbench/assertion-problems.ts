import type * as z from 'zod'
import { fillTemplate, placeholdersIn } from '../../agent/prompt'
import { ASSERTION_VALUES, MIN_SCORES } from '../../formats/assertion'
import { firstIssue, messageOf } from '../../lib/errors'
import { parseJson } from '../../lib/json'
import { isKnownTool } from '../grading/checks'
import {
  type AssertionForm,
  BLANK_TOOL,
  isBlankArgument,
  type KnownTool,
  type ToolFields,
  takesText,
} from './assertion-form'

export type FieldName = 'text' | 'threshold' | `${'tool' | 'range' | 'argument'} ${number}`

/** A field that is only still to be filled in has no `message`. */
export interface FieldProblem {
  readonly field: FieldName
  readonly message?: string
}

/** What keeps a form from being checked. `tools` is absent where only the runs will show them. */
export function problemsIn(form: AssertionForm, tools?: readonly KnownTool[]): FieldProblem[] {
  if (takesText(form)) return [...textProblems(form), ...thresholdProblems(form)]

  const [first = BLANK_TOOL] = form.tools

  if (form.type === 'trajectory:tool-used')
    return form.tools.flatMap((tool, place) => [
      ...nameProblems(tool, place, tools),
      ...rangeProblems({ ...tool, min: tool.min.trim() || '1' }, place),
    ])

  if (form.type === 'trajectory:tool-args-match')
    return [...nameProblems(first, 0, tools), ...argumentProblems(form)]

  const isNamed = form.countsCalls && first.name !== ''
  const hasRange = (first.min + first.max).trim() !== ''
  return [
    ...(isNamed ? nameProblems(first, 0, tools) : []),
    ...(hasRange ? rangeProblems(first, 0) : [{ field: 'range 0' } as const]),
  ]
}

function hasVariable(text: string): boolean {
  return placeholdersIn(text).length > 0
}

/** Each case will give its own values. A 1 can stand in any field. */
export function withStandIns(text: string): string {
  return fillTemplate(text, new Map(placeholdersIn(text).map((name) => [name, '1'])))
}

function misfit(field: FieldName, schema: z.ZodType, value: unknown): FieldProblem[] {
  const { error } = schema.safeParse(value)
  return error ? [{ field, message: `${firstIssue(error)}.` }] : []
}

function textProblems({ type, text, isWhole }: AssertionForm): FieldProblem[] {
  if (type === 'is-json') return schemaProblems(text)
  if (text === '') return [{ field: 'text' }]

  return isWhole && hasVariable(text)
    ? []
    : misfit('text', ASSERTION_VALUES[type], withStandIns(text))
}

function schemaProblems(text: string): FieldProblem[] {
  if (text.trim() === '' || hasVariable(text)) return []

  try {
    return misfit('text', ASSERTION_VALUES['is-json'], parseJson(text))
  } catch (error) {
    return [{ field: 'text', message: messageOf(error) }]
  }
}

function thresholdProblems({ type, threshold }: AssertionForm): FieldProblem[] {
  const schema = MIN_SCORES[type]
  return schema && threshold.trim() ? misfit('threshold', schema, withStandIns(threshold)) : []
}

function nameProblems(
  { name, isPattern }: ToolFields,
  place: number,
  tools: readonly KnownTool[] | undefined,
): FieldProblem[] {
  const field = `tool ${place}` as const
  if (name === '') return [{ field }]

  if (!ASSERTION_VALUES['trajectory:tool-used'].safeParse(name).success)
    return [{ field, message: 'It can have up to three *.' }]

  const names = tools?.map((tool) => tool.name)
  const isMissing = names && !isPattern && !hasVariable(name) && !isKnownTool(name, names)
  return isMissing ? [{ field, message: `No column has a tool "${name}".` }] : []
}

function rangeProblems({ min, max }: ToolFields, place: number): FieldProblem[] {
  const field = `range ${place}` as const
  const isAmount = (text: string): boolean => Number(withStandIns(text)) >= 0

  if (![min, max].every(isAmount)) return [{ field, message: 'Expected a number, 0 or more.' }]

  const isEmpty = max.trim() !== '' && Number(min) > Number(max)
  return isEmpty ? [{ field, message: `No run has at least ${min} and at most ${max}.` }] : []
}

function argumentProblems({ args }: AssertionForm): FieldProblem[] {
  return args.flatMap((argument, place) => {
    const { name, value } = argument
    const field = `argument ${place}` as const

    if (isBlankArgument(argument)) return []
    if (name === '' || value === '') return [{ field }]

    const isRepeated = args.findIndex((other) => other.name === name) < place
    return isRepeated ? [{ field, message: `"${name}" is given twice.` }] : []
  })
}
