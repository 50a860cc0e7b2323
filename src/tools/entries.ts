import * as z from 'zod'
import { DEFAULT_TIMEOUT_MS } from '../agent/tool'
import { namedListSchema } from '../lib/named-list'
import type { ToolSchema } from '../log/request'
import { builtIn } from './built-in'
import { http } from './http'
import type { Options, Outline, ToolKind } from './kind'
import { manual } from './manual'
import { mcp } from './mcp'
import { mock } from './mock'
import { script } from './script'

/** The kinds that a user defines. */
const OWN_KINDS = { mock, manual, script, http, mcp }
const KINDS = { builtin: builtIn, ...OWN_KINDS }

export const toolSchema = z.discriminatedUnion('kind', [
  builtIn.schema,
  ...Object.values(OWN_KINDS).map(({ schema }) => schema),
])

/** The `tools` of an agent file. */
export const toolsSchema = namedListSchema(toolSchema)

export type ToolEntry = z.infer<typeof toolSchema>

export function toolKindOf({ kind }: Pick<ToolEntry, 'kind'>): ToolKind<ToolEntry> {
  return KINDS[kind]
}

export function defaultsOf(tool: Outline & Pick<ToolEntry, 'kind'>): Options {
  const own = toolKindOf(tool).defaults?.(tool)
  return { ask: false, parallel: false, timeoutMs: DEFAULT_TIMEOUT_MS, ...own }
}

/** The tool asks first, or may change things outside. It runs unattended only once the user has allowed that. */
export function needsApproval(tool: ToolEntry): boolean {
  return tool.ask === true || defaultsOf(tool).ask
}

/** A tool's definition and options, with the defaults of its kind. */
export function resolve(entry: ToolEntry): ToolSchema & Options & { readonly external: boolean } {
  const { definition, external = false } = toolKindOf(entry)
  const own: Partial<ToolSchema> = definition?.(entry) ?? entry
  const defaults = defaultsOf(entry)

  return {
    name: entry.name,
    description: own.description ?? '',
    parameters: own.parameters ?? { type: 'object' },
    strict: own.strict,
    ask: entry.ask ?? defaults.ask,
    parallel: entry.parallel ?? defaults.parallel,
    timeoutMs: entry.timeoutMs ?? defaults.timeoutMs,
    external,
  }
}

/** The code that a tool runs, or where it sends to and what, as the user is shown it. */
export function permissionTextOf(entry: ToolEntry): string | undefined {
  const permissionText = toolKindOf(entry).permissionText?.(entry)
  const isUnasked = entry.ask === false && defaultsOf(entry).ask

  return permissionText && isUnasked
    ? `${permissionText}\n\nIt runs without asking first.`
    : permissionText
}
