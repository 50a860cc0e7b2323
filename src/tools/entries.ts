import * as z from 'zod'
import { DEFAULT_TIMEOUT_MS, type Tool } from '../agent/tool'
import { namedListSchema } from '../log/named-list'
import { routeOf, type ToolSchema } from '../log/request'
import { calculator } from './calculator'
import { optionFields } from './fields'
import { httpSchema } from './http/request'
import { mcpSchema } from './mcp/entry'
import { manualSchema, mockSchema } from './mock'
import { SCRIPT_TIMEOUT_MS, scriptSchema } from './script'
import { listFiles, readFile, writeFile } from './workspace'

export const builtInTools: readonly Tool[] = [listFiles, readFile, writeFile, calculator]

const builtInSchema = z.strictObject({
  kind: z.literal('builtin'),
  name: z.enum(builtInTools.map(({ name }) => name)),
  ...optionFields,
})

export const toolSchema = z.discriminatedUnion('kind', [
  builtInSchema,
  mockSchema,
  manualSchema,
  scriptSchema,
  httpSchema,
  mcpSchema,
])

/** The `tools` of an agent file. */
export const toolsSchema = namedListSchema(toolSchema)

export type ToolEntry = z.infer<typeof toolSchema>

interface Options {
  readonly ask: boolean
  readonly parallel: boolean
  readonly timeoutMs: number
}

interface Kind {
  readonly kind: ToolEntry['kind']
  readonly name: string
  readonly method?: string
}

export function builtInFor({ kind, name }: Kind): Tool | undefined {
  return builtInTools.find((tool) => kind === 'builtin' && tool.name === name)
}

/** A tool that may change things outside asks first. */
export function defaultsOf(tool: Kind): Options {
  return {
    ask: tool.kind === 'mcp' || (tool.kind === 'http' && tool.method !== 'GET'),
    parallel: builtInFor(tool)?.parallel ?? false,
    timeoutMs: tool.kind === 'script' ? SCRIPT_TIMEOUT_MS : DEFAULT_TIMEOUT_MS,
  }
}

/** A tool's definition and options, with the defaults of its kind. */
export function resolve(entry: ToolEntry): ToolSchema & Options & { readonly external: boolean } {
  const own = entry.kind === 'builtin' ? builtInFor(entry) : entry
  const defaults = defaultsOf(entry)

  return {
    name: entry.name,
    description: own?.description ?? '',
    parameters: own?.parameters ?? { type: 'object' },
    ask: entry.ask ?? defaults.ask,
    parallel: entry.parallel ?? defaults.parallel,
    timeoutMs: entry.timeoutMs ?? defaults.timeoutMs,
    external: entry.kind === 'http' || entry.kind === 'mcp',
  }
}

/** The code that a tool runs, or where it sends to and what, as the user is shown it. */
export function reachOf(entry: ToolEntry): string | undefined {
  if (entry.kind === 'script') return entry.code
  if (entry.kind !== 'http' && entry.kind !== 'mcp') return undefined

  const route = routeOf({ baseUrl: entry.url, headers: entry.headers })
  const body =
    entry.kind === 'http' && entry.body !== undefined ? `\n\n${JSON.stringify(entry.body)}` : ''
  const start = entry.kind === 'http' ? entry.method : `MCP ${entry.tool ?? entry.name} at`
  const unasked = entry.ask === false && defaultsOf(entry).ask

  return `${start} ${route}${body}${unasked ? '\n\nIt runs without asking first.' : ''}`
}
