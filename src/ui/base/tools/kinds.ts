import type { ReactNode } from 'react'
import { tryJson } from '../../../lib/json'
import type { ToolEntry } from '../../../tools/entries'
import { toJson } from '../format'
import { readHeaderLines, writeHeaderLines } from '../header-lines'
import { toCaseForm, toMocked } from './case-form'
import { HttpFields, ManualFields, McpFields, MockFields, ScriptFields } from './kind-fields'
import type { KindForm, KindProps } from './kind-form'

type Kind = ToolEntry['kind']

interface KindEditor<Entry> {
  readonly label: string
  /** The kind's line under **Add tool**. A kind with no hint is added another way. */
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
    read: ({ url, headers, name, tool = name, listed }) => ({
      listed,
      url,
      headers: writeHeaderLines(headers),
      tool,
    }),
    write: ({ url, headers, name, tool, listed }) => ({
      listed,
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
