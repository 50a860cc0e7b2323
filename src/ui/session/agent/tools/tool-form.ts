import compactJson from 'json-stringify-pretty-compact'
import { type SecretUse, secretsOf } from '../../../../formats/permissions'
import { resolve, type ToolEntry, toolKindOf, toolSchema } from '../../../../tools/entries'
import { readJson, readNumber } from '../../../base/format'
import { type CaseForm, toCase, toCaseForm } from './case-form'
import type { KindForm } from './kind-form'
import { editorOf, STARTER_FORM } from './kinds'

const STARTER_PARAMETERS = {
  type: 'object',
  properties: { query: { type: 'string' } },
  required: ['query'],
}

/** A tool as its editor holds it: in text, and with the fields of every kind, so that none is lost. */
export interface ToolForm extends KindForm {
  readonly kind: ToolEntry['kind']
  readonly description: string
  readonly parameters: string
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
  } = entry ? resolve(entry) : {}

  return {
    ...STARTER_FORM,
    ...(entry && editorOf(kind).read?.(entry)),
    kind,
    name,
    description,
    parameters: compactJson(parameters, { maxLength: 64 }),
    cases: entry?.cases?.map(toCaseForm) ?? [],
    enabled: entry?.enabled,
    ask: entry?.ask,
    parallel: entry?.parallel,
    timeoutMs: String(entry?.timeoutMs ?? ''),
    maxChars: String(entry?.maxChars ?? ''),
  }
}

/** Throws what is wrong with the form. */
export function toToolEntry(form: ToolForm): ToolEntry {
  const { kind, description, enabled, ask, parallel } = form
  const definition =
    kind === 'builtin' ? {} : { description, parameters: readJson('Parameters', form.parameters) }
  const cases = form.cases.map(toCase)

  return toolSchema.parse({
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
}

export function secretsIn({
  kind,
  url,
  headers,
  body,
}: Pick<ToolForm, 'kind' | 'url' | 'headers' | 'body'>): SecretUse[] {
  return toolKindOf({ kind }).external && URL.canParse(url) ? secretsOf({ url, headers, body }) : []
}
