import compactJson from 'json-stringify-pretty-compact'
import { type SecretUse, secretsOf } from '../../formats/reach'
import { tryJson } from '../../log/json'
import { resolve, type ToolEntry, toolSchema } from '../../tools/entries'
import type { Case } from '../../tools/fields'
import type { HttpEntry } from '../../tools/http/request'
import { asText } from '../../tools/output'
import { readJson, readNumber, toJson } from '../format'
import { readHeaderLines, writeHeaderLines } from '../header-lines'

export const KIND_NAMES: Record<ToolEntry['kind'], string> = {
  mock: 'Mock',
  manual: 'Manual',
  script: 'Script',
  http: 'HTTP',
  mcp: 'MCP',
  builtin: 'Built-in',
}

const STARTER_PARAMETERS = {
  type: 'object',
  properties: { query: { type: 'string' } },
  required: ['query'],
}

const STARTER_CODE = `export default async ({ query }, { workspace }) => {
  console.log('Files:', workspace.list())

  return query.toUpperCase()
}
`

export interface CaseForm {
  readonly when: string
  readonly exact: boolean
  readonly once: boolean
  readonly result: string
  readonly images: Case['images']
  readonly isError: boolean
  readonly delayMs: string
}

/** A tool as its editor holds it: in text, and with the fields of every kind, so that none is lost. */
export interface ToolForm {
  readonly kind: ToolEntry['kind']
  readonly name: string
  readonly description: string
  readonly parameters: string
  readonly fallback: CaseForm
  readonly code: string
  readonly method: HttpEntry['method']
  readonly url: string
  readonly headers: string
  readonly body: string
  readonly tool: string
  readonly cases: readonly CaseForm[]
  readonly enabled: boolean | undefined
  readonly ask: boolean | undefined
  readonly parallel: boolean | undefined
  readonly timeoutMs: string
  readonly maxChars: string
}

export function toCaseForm({
  when,
  exact = false,
  once = false,
  result = '',
  images,
  isError = false,
  delayMs,
}: Partial<Case>): CaseForm {
  return {
    when: JSON.stringify(when) ?? '',
    exact,
    once,
    result: asText(result),
    images,
    isError,
    delayMs: String(delayMs ?? ''),
  }
}

export function toToolForm(kind: ToolEntry['kind'], entry?: ToolEntry): ToolForm {
  const {
    name = '',
    description = '',
    parameters = STARTER_PARAMETERS,
  } = entry ? resolve(entry) : {}
  const http = entry?.kind === 'http' ? entry : undefined
  const mcp = entry?.kind === 'mcp' ? entry : undefined

  return {
    kind,
    name,
    description,
    parameters: compactJson(parameters, { maxLength: 64 }),
    fallback: toCaseForm(entry?.kind === 'mock' ? entry : {}),
    code: entry?.kind === 'script' ? entry.code : STARTER_CODE,
    method: http?.method ?? 'GET',
    url: (http ?? mcp)?.url ?? '',
    headers: writeHeaderLines((http ?? mcp)?.headers),
    body: typeof http?.body === 'string' ? http.body : toJson(http?.body),
    tool: mcp?.tool ?? mcp?.name ?? '',
    cases: entry?.cases?.map(toCaseForm) ?? [],
    enabled: entry?.enabled,
    ask: entry?.ask,
    parallel: entry?.parallel,
    timeoutMs: String(entry?.timeoutMs ?? ''),
    maxChars: String(entry?.maxChars ?? ''),
  }
}

const OWN_FIELDS: Record<ToolEntry['kind'], (form: ToolForm) => object> = {
  builtin: () => ({}),
  manual: () => ({}),
  mock: ({ fallback }) => toMocked(fallback),
  script: ({ code }) => ({ code }),
  mcp: ({ url, headers, tool, name }) => ({
    url,
    headers: readHeaderLines(headers),
    tool: tool === name ? undefined : tool,
  }),
  http: ({ method, url, headers, body }) => ({
    method,
    url,
    headers: readHeaderLines(headers),
    body: method === 'GET' || body.trim() === '' ? undefined : (tryJson(body) ?? body),
  }),
}

/** Throws what is wrong with the form. */
export function toToolEntry(form: ToolForm): ToolEntry {
  const { kind, description, enabled, ask, parallel } = form
  const definition =
    kind === 'builtin' ? {} : { description, parameters: readJson('Parameters', form.parameters) }
  const cases = form.cases.map((mocked) => ({
    when: readJson('When', mocked.when),
    exact: mocked.exact || undefined,
    once: mocked.once || undefined,
    ...toMocked(mocked),
  }))

  return toolSchema.parse({
    kind,
    name: form.name.trim(),
    ...definition,
    ...OWN_FIELDS[kind](form),
    ...{
      enabled,
      ask,
      parallel,
      timeoutMs: readNumber(form.timeoutMs),
      maxChars: readNumber(form.maxChars),
    },
    cases: cases.length > 0 ? cases : undefined,
  })
}

export function secretsIn({
  kind,
  url,
  headers,
  body,
}: Pick<ToolForm, 'kind' | 'url' | 'headers' | 'body'>): SecretUse[] {
  return (kind === 'http' || kind === 'mcp') && URL.canParse(url)
    ? secretsOf({ url, headers, body })
    : []
}

function toMocked({ result, images, isError, delayMs }: CaseForm): object {
  return { result, images, isError: isError || undefined, delayMs: readNumber(delayMs) }
}
