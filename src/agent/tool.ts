import * as z from 'zod'
import { canonicalJson, parseArguments } from '../lib/json'
import type { Draft, PastCall, ToolOutput } from '../log/events'
import { textContent } from '../log/message'
import type { ToolSchema } from '../log/request'
import type { State } from './state'

export const DEFAULT_TIMEOUT_MS = 60_000

export interface ToolContext {
  readonly state: State
  readonly signal: AbortSignal
  /** Logs a plugin's own event along with the call's result. */
  readonly note: (draft: Draft) => void
}

export interface Tool extends ToolSchema {
  /** May run at the same time as the parallel-safe calls next to it. */
  readonly parallel?: boolean
  /** Has effects outside the log, so the call is stored before it runs. */
  readonly external?: boolean
  /** A plugin's control over the loop, rather than a tool of the user's agent. */
  readonly control?: boolean
  readonly timeoutMs?: number
  /** Whether a call waits for the user's approval, or for the user's result. */
  hold?(input: unknown, state: State): 'ask' | 'wait' | undefined
  /** Its mocked results, as examples of what it gives. */
  mocked?(): PastCall[]
  /** Throws if a pattern in `parameters` would take too long over this input. */
  tryPatterns?(input: unknown): Promise<void>
  /** `input` has passed the check against `parameters`. */
  run(input: unknown, context: ToolContext): ToolOutput | Promise<ToolOutput>
}

interface ToolDefinition<T> extends Omit<Tool, 'parameters' | 'run'> {
  readonly input: z.ZodType<T>
  run(input: T, context: ToolContext): ToolOutput | Promise<ToolOutput>
}

/** A tool whose JSON Schema and argument type both come from `input`. */
export function defineTool<T>({ input, run, ...tool }: ToolDefinition<T>): Tool {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: 'input' })
  return { ...tool, parameters, run: (value, context) => run(input.parse(value), context) }
}

export function success(text: string): ToolOutput {
  return { content: textContent(text), isError: false }
}

export function failure(text: string): ToolOutput {
  return { content: textContent(text), isError: true }
}

/** The part of an output that stays with its call. */
export function resultIn({ content, isError, simulated }: ToolOutput): PastCall['output'] {
  return { content, isError, ...(simulated && { simulated }) }
}

/** What makes two calls the same: the tool's name, and its arguments as canonical JSON. */
export function signatureOf(call: { readonly name: string; readonly arguments: string }): string {
  return `${call.name} ${canonicalJson(parseArguments(call.arguments)) ?? call.arguments}`
}

export function callOfSignature(signature: string): { name: string; arguments: string } {
  const gap = signature.indexOf(' ')
  return { name: signature.slice(0, gap), arguments: signature.slice(gap + 1) }
}
