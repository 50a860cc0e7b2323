import type { ToolCall } from '../../log/message'
import type { PlanNode } from '../../plugins/plan/dag'

interface Ask {
  readonly tool: string
  readonly input: object
  readonly thought?: string
}

/** Yields each call that it wants, is given that call's real result, and returns its reply. */
export type Work<T = string> = Generator<Ask, T, string>

export interface Situation {
  /** The text of the request that opened the turn. */
  readonly request: string
  readonly system: string
  /** All the text that the model has been given since that request. */
  readonly heard: string
  /** The descriptions of its tools. */
  readonly descriptions: string
  /** The calls that it has made since that request. */
  readonly calls: readonly ToolCall[]
}

export interface ScriptNode extends PlanNode {
  /** A verb and its object. */
  readonly summary: readonly [string, string]
  /** Not in the first plan: another node adds it. */
  readonly later?: boolean
  work(): Work
}

/** What the demo model does for one example. */
export interface Script {
  readonly matches: RegExp
  readonly plan?: { readonly reason: string; readonly nodes: readonly ScriptNode[] }
  /** Each turn's first request is refused this many times with a rate limit. */
  readonly rateLimits?: number
  /** What it says when it is made to answer before it is done. */
  readonly givingUp?: string
  /** What it proposes when it is asked for a fix. */
  readonly edits?: readonly object[]
  answer(situation: Situation): Work
}

export function* call(tool: string, input: object, thought?: string): Work {
  return yield { tool, input, thought }
}

export function* read(path: string, thought?: string): Work {
  return yield* call('read_file', { path }, thought)
}

export function* calculate(expression: string, thought?: string): Work<number> {
  return numberAfter('', yield* call('calculate', { expression }, thought))
}

/** A result that the script cannot go on from. Its message becomes the reply. */
export class Surprise extends Error {}

export function numberAfter(label: string, text: string): number {
  const match = new RegExp(`${label}\\D*?(-?\\d+(?:\\.\\d+)?)`, 'i').exec(text)
  if (match) return Number(match[1])
  throw new Surprise(`I expected a number${label && ` for “${label}”`} in this result: ${text}`)
}
