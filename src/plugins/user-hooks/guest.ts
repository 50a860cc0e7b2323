import type { Guest } from '../../sandbox/job'

/** What a hook can read of the agent. */
export interface AgentFacts {
  readonly turn: number
  readonly step: number
  readonly node: string
  readonly reply: string
  readonly variables: Readonly<Record<string, string>>
  readonly files: Readonly<Record<string, string>>
  /** A whole `config`, for a hook that falls back to another provider. */
  readonly sideModel: unknown
  readonly memory: Record<string, unknown>
}

export interface HookCall {
  readonly hook: string
  readonly input: unknown
  readonly isWaterfall: boolean
  readonly facts: AgentFacts
}

// These run inside the sandbox, from their source text, and can use nothing outside themselves.

export function listListeners(_: unknown, { exports }: Guest): string[] {
  const listeners = exports.default
  if (typeof listeners !== 'object' || !listeners) {
    throw new TypeError('Export an object of listeners: export default { … }')
  }
  return Object.keys(listeners)
}

export function redactTexts(texts: readonly string[], { exports }: Guest): Promise<unknown[]> {
  return Promise.all(texts.map((text) => Object(exports.default).redact(text)))
}

export async function callListener(call: HookCall, { exports, ask }: Guest): Promise<unknown> {
  const { hook, input, isWaterfall, facts } = call
  const effects: { kind: string; args: unknown[] }[] = []
  const methods = ['followup', 'steer', 'inject', 'peer', 'cancel', 'halt'].map((kind) => [
    kind,
    (...args: unknown[]) => void effects.push({ kind, args }),
  ])

  const agent = { ...facts, ...Object.fromEntries(methods), messages: () => ask('messages') }
  const next = (passed = input): Promise<unknown> => ask('next', passed)
  const listener = Object(exports.default)[hook]
  const args = hook === 'sections' ? [agent] : isWaterfall ? [input, next, agent] : [input, agent]
  const outcome = { value: undefined, aborted: false }

  try {
    const isText = hook === 'sections' && typeof listener !== 'function'
    outcome.value = isText ? listener : await listener.apply(exports.default, args)
  } catch (error) {
    outcome.aborted =
      hook.includes('.') && error instanceof Error && error.name === 'StepAbortError'
    if (!outcome.aborted) throw error
  }
  return { ...outcome, effects, memory: agent.memory, event: isWaterfall ? undefined : input }
}
