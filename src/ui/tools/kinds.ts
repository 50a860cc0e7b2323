import type { ReactNode } from 'react'
import { tryJson } from '../../lib/json'
import type { ToolEntry } from '../../tools/entries'
import type { HttpEntry } from '../../tools/http/entry'
import type { CodeProblem } from '../../worker/api'
import type { Bind } from '../controls/use-fields'
import { toJson } from '../format'
import { readHeaderLines, writeHeaderLines } from '../header-lines'
import { type CaseForm, toCaseForm, toMocked } from './case-form'
import { HttpFields, ManualFields, McpFields, MockFields, ScriptFields } from './kind-fields'

type Kind = ToolEntry['kind']

/** The part of a tool's form that its kind reads and writes. */
export interface KindForm {
  readonly name: string
  readonly fallback: CaseForm
  readonly code: string
  readonly method: HttpEntry['method']
  readonly url: string
  readonly headers: string
  readonly body: string
  readonly tool: string
}

export interface KindProps {
  readonly bind: Bind<KindForm>
  /** What the last try threw. */
  readonly thrown?: CodeProblem
}

interface KindEditor<Entry> {
  readonly label: string
  /** Its line under **Add tool**. One with none is added another way. */
  readonly hint?: string
  readonly Fields?: (props: KindProps) => ReactNode
  read?(entry: Entry): Partial<KindForm>
  write?(form: KindForm): object
}

const STARTER_CODE = `export default async ({ query }, { workspace }) => {
  console.log('Files:', workspace.list())

  return query.toUpperCase()
}
`

export const STARTER_FORM: KindForm = {
  name: '',
  fallback: toCaseForm({}),
  code: STARTER_CODE,
  method: 'GET',
  url: '',
  headers: '',
  body: '',
  tool: '',
}

const EDITORS: { [K in Kind]: KindEditor<Extract<ToolEntry, { kind: K }>> } = {
  builtin: { label: 'Built-in' },

  mock: {
    label: 'Mock',
    hint: 'Fixed results, by arguments or in sequence',
    Fields: MockFields,
    read: (entry) => ({ fallback: toCaseForm(entry) }),
    write: ({ fallback }) => toMocked(fallback),
  },

  manual: { label: 'Manual', hint: 'You type each result', Fields: ManualFields },

  script: {
    label: 'Script',
    hint: 'JavaScript, in a sandbox',
    Fields: ScriptFields,
    read: ({ code }) => ({ code }),
    write: ({ code }) => ({ code }),
  },

  http: {
    label: 'HTTP',
    hint: 'A request to your own server',
    Fields: HttpFields,
    read: ({ method, url, headers, body }) => ({
      method,
      url,
      headers: writeHeaderLines(headers),
      body: typeof body === 'string' ? body : toJson(body),
    }),
    write: ({ method, url, headers, body }) => ({
      method,
      url,
      headers: readHeaderLines(headers),
      body: method === 'GET' || body.trim() === '' ? undefined : (tryJson(body) ?? body),
    }),
  },

  mcp: {
    label: 'MCP',
    Fields: McpFields,
    read: ({ url, headers, name, tool = name }) => ({
      url,
      headers: writeHeaderLines(headers),
      tool,
    }),
    write: ({ url, headers, name, tool }) => ({
      url,
      headers: readHeaderLines(headers),
      tool: tool === name ? undefined : tool,
    }),
  },
}

/** The kinds that a tool's form can be switched between. */
export const EDITED_KINDS = Object.keys(EDITORS).filter((kind): kind is Kind => kind !== 'builtin')

export function editorOf(kind: Kind): KindEditor<ToolEntry> {
  return EDITORS[kind]
}
