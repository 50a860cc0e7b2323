import { unlessAborted } from '../../lib/abort'
import { messageOf } from '../../lib/errors'
import { parseArguments } from '../../lib/json'
import type { Decision, Draft } from '../../log/events'
import type { ToolUse } from '../hooks'
import { type Action, type ActionContext, toolsOf } from '../plugin'
import { batchOf, type Call } from '../state'
import type { Tool } from '../tool'

const MAX_BATCH = 10

/** The schema validator is large, so it loads with the first call. */
let checks: typeof import('../check-arguments') | undefined

/** Logs the next batch: a run of parallel-safe calls, or any other call by itself. */
export const announce: Action<'announce'> = {
  name: 'announce',

  perform({ state, plugins }) {
    const tools = toolsOf(state, plugins)
    const waiting = state.turn?.step?.calls.filter(({ phase }) => phase === 'new') ?? []
    const barrier = waiting.findIndex(({ name }) => !tools.get(name)?.parallel)
    const size = barrier < 0 ? waiting.length : Math.max(1, barrier)

    return waiting.slice(0, Math.min(size, MAX_BATCH)).map(toolCall)
  },
}

/** Decides whether each call of the batch runs, is denied, or waits for the user. */
export const check: Action<'check'> = {
  name: 'check',

  async perform(context) {
    const tools = toolsOf(context.state, context.plugins)
    const drafts: Draft[] = []

    for (const { id: callId, name, arguments: text, phase } of batchOf(context.state)) {
      if (phase !== 'announced') continue

      const use = { callId, name, arguments: text, tool: tools.get(name) }
      const decision = await decide(use, tools, context)
      drafts.push({ type: 'tool/decision', data: { callId, decision } })
    }
    return drafts
  },
}

export function toolCall({ id, name, arguments: text }: Call): Draft {
  return { type: 'tool/call', data: { callId: id, name, arguments: text } }
}

/** Hooks go before the schema check, so that they see broken calls too, and can mend them. */
async function decide(
  use: ToolUse,
  tools: Map<string, Tool>,
  { state, hooks, signal }: ActionContext,
): Promise<Decision> {
  if (state.turn?.step?.final) return deny('Tools are off in this step. Answer in words.')

  const decision = await hooks
    .waterfall('tools/pre-execute', use, ({ tool, arguments: text }) => ({
      kind: tool?.hold?.(parseArguments(text), state) ?? 'allow',
      arguments: text,
    }))
    .catch((error: unknown) => {
      signal.throwIfAborted()
      return deny(messageOf(error))
    })
  if (decision.kind === 'deny' || decision.kind === 'answer') return decision

  if (!use.tool) {
    const known = [...tools.keys()].join(', ') || 'none'
    return deny(`There is no tool named "${use.name}". Tools: ${known}.`)
  }

  checks ??= await import('../check-arguments')
  const problem = await unlessAborted(
    checks.checkArgumentsSafely(use.tool, decision.arguments),
    signal,
  )
  return problem ? deny(problem) : decision
}

function deny(reason: string): Decision {
  return { kind: 'deny', reason }
}
