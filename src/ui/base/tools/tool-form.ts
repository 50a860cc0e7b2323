import compactJson from 'json-stringify-pretty-compact'
import { writtenBodySecret } from '../../../formats/body-secrets'
import { type SecretUse, secretsOf } from '../../../formats/permissions'
import { firstIssue } from '../../../lib/errors'
import { IntegerMarks } from '../../../lib/integer-marks'
import { resolve, type ToolEntry, toolKindOf, toolSchema } from '../../../tools/entries'
import { readJson, readNumber } from '../format'
import { type CaseForm, toCase, toCaseForm } from './case-form'
import type { KindForm } from './kind-form'
import { editorOf, STARTER_FORM } from './kinds'

const STARTER_PARAMETERS = {
  type: 'object',
  properties: { query: { type: 'string' } },
  required: ['query'],
}

const LABELS: Record<string, string> = {
  name: 'Name',
  parameters: 'Parameters',
  url: 'URL',
  headers: 'Headers',
  when: 'When the arguments have',
  delayMs: 'Delay',
  timeoutMs: 'Timeout',
  maxChars: 'Cut the result at',
}

/** A tool as its editor holds it: in text, and with the fields of every kind, so that none is lost. */
export interface ToolForm extends KindForm {
  readonly kind: ToolEntry['kind']
  readonly description: string
  readonly parameters: string
  readonly strict: boolean | undefined
  readonly cases: readonly CaseForm[]
  readonly enabled: boolean | undefined
  readonly ask: boolean | undefined
  readonly parallel: boolean | undefined
  readonly timeoutMs: string
  readonly maxChars: string
}

export function toToolForm(kind: ToolEntry['kind'], entry?: ToolEntry): ToolForm {
  const {
    name = '',
    description = '',
    parameters = STARTER_PARAMETERS,
    strict,
  } = entry ? resolve(entry) : {}

  return {
    ...STARTER_FORM,
    ...(entry && editorOf(kind).read?.(entry)),
    kind,
    name,
    description,
    parameters: toCompactJson(parameters),
    strict,
    cases: entry?.cases?.map(toCaseForm) ?? [],
    enabled: entry?.enabled,
    ask: entry?.ask,
    parallel: entry?.parallel,
    timeoutMs: String(entry?.timeoutMs ?? ''),
    maxChars: String(entry?.maxChars ?? ''),
  }
}

/** JSON with each short part on one line. */
function toCompactJson(value: unknown): string {
  const marks = new IntegerMarks()
  return marks.reveal(compactJson(JSON.parse(marks.hide(value)), { maxLength: 64 }))
}

/** Throws what is wrong with the form. */
export function toToolEntry(form: ToolForm): ToolEntry {
  const { kind, description, strict, enabled, ask, parallel } = form
  const definition =
    kind === 'builtin'
      ? {}
      : { description, parameters: readJson('Parameters', form.parameters), strict }
  const cases = form.cases.map(toCase)

  const { data: entry, error } = toolSchema.safeParse({
    kind,
    name: form.name.trim(),
    ...definition,
    ...editorOf(kind).write?.(form),
    enabled,
    ask,
    parallel,
    timeoutMs: readNumber(form.timeoutMs),
    maxChars: readNumber(form.maxChars),
    cases: cases.length > 0 ? cases : undefined,
  })

  if (error) throw new Error(inFormWords(firstIssue(error)))

  const leak = writtenBodySecret(entry)
  if (leak) throw new Error(leak)
  return entry
}

/** Names a field as the form does, where a file has another name for it. */
function inFormWords(problem: string): string {
  return problem
    .replace(/^cases\.(\d+)\./, (_, place) => `Mocked result ${Number(place) + 1}, `)
    .replace(/\w+(?=:)/, (field) => LABELS[field] ?? field)
}

export function secretsIn({
  kind,
  url,
  headers,
  body,
}: Pick<ToolForm, 'kind' | 'url' | 'headers' | 'body'>): SecretUse[] {
  return toolKindOf({ kind }).external && URL.canParse(url) ? secretsOf({ url, headers, body }) : []
}
