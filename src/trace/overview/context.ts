import { sourceOf } from '../../debugger/imported'
import { stringifyJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import type { Header, Usage } from '../../log/request'
import type { SentContext } from '../context-ledger'
import { replyIn } from '../span'
import type { Trace } from '../trace'
import { estimateTokens } from './estimate'

/** What can fill a context, from the bottom of its column up. */
export const PART_NAMES = ['prompt', 'user', 'assistant', 'tool'] as const

export type ContextPart = (typeof PART_NAMES)[number]

export const CONTEXT_PARTS: Record<ContextPart, string> = {
  prompt: 'Prompt and tools',
  user: 'Messages',
  assistant: 'Replies',
  tool: 'Results',
}

/** A main request that got a reply, with its input tokens shared out between its parts. */
export interface SizedContext extends SentContext {
  /** Its place in the ledger. */
  readonly place: number
  /** Absent if the provider counted no input. The tokens are then estimated. */
  readonly usage: Usage | undefined
  readonly tokens: number
  readonly parts: Readonly<Record<ContextPart, number>>
  /** The tokens that one character of its messages stands for. */
  readonly rate: number
}

const toolsSize = memoize((tools: Header['tools']) =>
  tools.length > 0 ? stringifyJson(tools).length : 0,
)

export function promptSize({ system, tools }: Header): number {
  return system.length + toolsSize(tools)
}

/**
 * Providers count only whole requests. The prompt's share is settled at the first that is counted, and then
 * moves only when the prompt does. The messages share the rest by length.
 */
export function sizedContexts({ ledger, log }: Trace): SizedContext[] {
  const lacks = sourceOf(log)?.lacks ?? []
  const lacksPrompt = lacks.includes('the system prompt') || lacks.includes('tool schemas')
  let settled: { readonly tokens: number; readonly size: number } | undefined

  return ledger.contexts.flatMap((sent, place) => {
    const reply = replyIn(sent.request, Infinity)
    if (!reply) return []

    const { user, assistant, tool } = sent.sizes
    const [size, messages] = [promptSize(sent.header), user + assistant + tool]
    const usage = reply.data.usage?.inputTokens ? reply.data.usage : undefined
    if (usage) settled ??= { tokens: firstShare(usage, size, messages, lacksPrompt), size }

    const expected = Math.max(
      0,
      (settled?.tokens ?? 0) + estimateTokens(size - (settled?.size ?? 0)),
    )
    const tokens = usage?.inputTokens ?? expected + estimateTokens(messages)
    // A count that is below the prompt's alone is of another model, or of a prompt that the log does not show.
    if (usage && expected >= tokens)
      settled = { tokens: firstShare(usage, size, messages, lacksPrompt), size }

    const share = expected < tokens ? expected : (settled?.tokens ?? tokens)
    const prompt = messages > 0 ? share : tokens
    const rate = (tokens - prompt) / Math.max(1, messages)
    const parts = { prompt, user: user * rate, assistant: assistant * rate, tool: tool * rate }
    return { ...sent, place, usage, tokens, parts, rate }
  })
}

/** Where the log lacks some of the prompt, that is all that the messages do not account for. */
function firstShare(
  { inputTokens }: Usage,
  prompt: number,
  messages: number,
  lacksPrompt: boolean,
): number {
  const byLength = (inputTokens * prompt) / Math.max(1, prompt + messages)
  return lacksPrompt ? Math.max(byLength, inputTokens - estimateTokens(messages)) : byLength
}
