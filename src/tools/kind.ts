import type * as z from 'zod'
import type { ToolContext } from '../agent/tool'
import type { ToolOutput } from '../log/events'
import type { ToolSchema } from '../log/request'
import type { Environment } from '../sandbox/environment'

export interface Options {
  readonly ask: boolean
  readonly parallel: boolean
  readonly timeoutMs: number
}

/** As much of a tool as its default options depend on. An editor has this before the tool is valid. */
export interface Outline {
  readonly name: string
  readonly method?: string
}

export interface RunContext extends ToolContext {
  readonly environment: Environment
}

/** One kind of entry in an agent's `tools`. */
export interface ToolKind<Entry> {
  /** The tool can change things outside Stepwell, so each call is stored before it is made. */
  readonly external?: boolean
  /** A call that no mocked result fits waits for the user. */
  readonly waits?: boolean
  defaults?(tool: Outline): Partial<Options>
  /** What the model is told, if the entry does not hold that. */
  definition?(entry: Entry): ToolSchema | undefined
  /** The code that the tool runs, or where it sends to and what. The user must enable this text. */
  permissionText?(entry: Entry): string
  run(entry: Entry, input: unknown, context: RunContext): ToolOutput | Promise<ToolOutput>
}

export function defineKind<Schema extends z.ZodType>(
  schema: Schema,
  kind: ToolKind<z.infer<Schema>>,
): ToolKind<z.infer<Schema>> & { readonly schema: Schema } {
  return { ...kind, schema }
}
