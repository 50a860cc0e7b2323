import { thrownBy } from '../../agent/hook-runner'
import type { Hooks, Listeners, Serials } from '../../agent/hooks'
import { parseArguments, sameJson, stringifyJson } from '../../lib/json'
import { textContent, textOf } from '../../log/message'
import type { NodeOutcome } from './events'
import { planSlice } from './state'

declare module '../../agent/hooks' {
  interface Serials {
    'agent.step_intro': { readonly nodeId: string; overridePhase?: string }
    'agent.step_iteration': { readonly nodeId: string; endStep: boolean }
    'agent.step_leave': {
      readonly nodeId: string
      readonly outcome: NodeOutcome
      overrideVerb?: string
      overrideObject?: string
    }
    'agent.tool_call': { readonly name: string; arguments: unknown; cancel: boolean }
    'agent.tool_return': { readonly name: string; result: string; skipAppend: boolean }
  }
}

/** Thrown by a lifecycle listener to cut short what the hook is about. */
export class StepAbortError extends Error {}

/** Fires a lifecycle hook, and tells whether a listener threw `StepAbortError`. */
export async function isAborted<H extends keyof Serials>(
  hooks: Hooks,
  hook: H,
  event: Serials[H],
): Promise<boolean> {
  try {
    await hooks.serial(hook, event)
    return false
  } catch (error) {
    if (thrownBy(error) instanceof StepAbortError) return true
    throw error
  }
}

/** The core hooks from which three of the lifecycle hooks fire. */
export const lifecycleAdapters: Listeners = {
  async 'agent/step-ending'({ ranTools }, { state, hooks, note }) {
    const { current } = planSlice.of(state)
    if (!current || !ranTools) return

    const event = { nodeId: current.nodeId, endStep: false }
    if ((await isAborted(hooks, 'agent.step_iteration', event)) || event.endStep) {
      note({ type: 'plan/finish', data: { outcome: 'done' } })
    }
  },

  async 'tools/pre-execute'(use, next, { state, hooks }) {
    if (!planSlice.of(state).active || !use.tool || use.tool.control) return next()

    const event = { name: use.name, arguments: parseArguments(use.arguments), cancel: false }
    if ((await isAborted(hooks, 'agent.tool_call', event)) || event.cancel) {
      return { kind: 'deny', reason: 'A hook cancelled this call.' }
    }

    const kept = sameJson(event.arguments, parseArguments(use.arguments))
    return next(kept ? use : { ...use, arguments: stringifyJson(event.arguments) })
  },

  async 'tools/post-execute'(use, next, { state, hooks }) {
    const shown = await next()
    if (!planSlice.of(state).active || use.tool?.control) return shown

    const text = textOf(shown.content)
    const event = { name: use.name, result: text, skipAppend: false }
    if ((await isAborted(hooks, 'agent.tool_return', event)) || event.skipAppend) {
      return { content: textContent('[result hidden]'), isError: false }
    }
    return event.result === text ? shown : { ...shown, content: textContent(event.result) }
  },
}
