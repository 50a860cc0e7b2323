import * as z from 'zod'
import type {
  AgentHandle,
  HookAgent,
  Listeners,
  Observers,
  Serials,
  Waterfalls,
} from '../../agent/hooks'
import type { Plugin } from '../../agent/plugin'
import { canonicalJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import type { Header } from '../../log/request'
import type { Environment } from '../../sandbox/environment'
import { StepAbortError } from '../plan/hooks'
import { mayRedact, redactingPlugin } from './redact'
import { type Conversion, SHAPES, type Wrapped } from './shapes'
import { type HookEntry, hookEntriesOf, hooksSlice } from './state'
import { streamListener } from './stream'
import { checked, UserHook } from './user-hook'

const text = z.string().optional()
const sectionsSchema = z.array(z.string().nullable())

/** Makes a plugin of each hook in the agent file. */
export function userHooksPlugin(environment: Environment): Plugin {
  const hookOf = (entry: HookEntry): UserHook => new UserHook(entry, environment)
  const pluginsFor = memoize((entries: HookEntry[]) => [
    ...entries
      .filter(({ enabled }) => enabled !== false)
      .map(hookOf)
      .map(toPlugin),
    ...entries.filter(mayRedact).map(hookOf).map(redactingPlugin),
  ])

  return {
    name: 'hooks',
    slice: hooksSlice,
    dynamicPlugins: (state) => pluginsFor(hookEntriesOf(state)),
  }
}

function toPlugin(hook: UserHook): Plugin {
  const request = waterfall(hook, 'agent/request')

  const hooks: Required<Listeners> = {
    'agent/pre-step': waterfall(hook, 'agent/pre-step'),
    'agent/request': async (header, next, agent) =>
      request(await withSections(hook, header, agent), next, agent),
    'llm/stream': streamListener(hook),
    'agent/request-error': waterfall(hook, 'agent/request-error'),
    'tools/pre-execute': waterfall(hook, 'tools/pre-execute'),
    'tools/execute': waterfall(hook, 'tools/execute'),
    'tools/post-execute': waterfall(hook, 'tools/post-execute'),
    'agent/step-ending': serial(hook, 'agent/step-ending', {}),
    'agent/turn-stopping': serial(hook, 'agent/turn-stopping', {}),
    'agent.step_intro': serial(hook, 'agent.step_intro', { overridePhase: text }),
    'agent.step_iteration': serial(hook, 'agent.step_iteration', { endStep: z.boolean() }),
    'agent.step_leave': serial(hook, 'agent.step_leave', {
      overrideVerb: text,
      overrideObject: text,
    }),
    'agent.tool_call': serial(hook, 'agent.tool_call', {
      arguments: z.unknown().optional(),
      cancel: z.boolean(),
    }),
    'agent.tool_return': serial(hook, 'agent.tool_return', {
      result: z.string(),
      skipAppend: z.boolean(),
    }),
  }

  return { name: hook.name, hooks, observers: observersOf(hook) }
}

function waterfall<H extends Wrapped>(hook: UserHook, name: H) {
  type Input = Waterfalls[H]['input']
  type Output = Waterfalls[H]['output']

  return async (
    input: Input,
    next: (input: Input) => Promise<Output>,
    agent: HookAgent,
  ): Promise<Output | undefined> => {
    // A plugin's own tools are part of the loop, and a replay runs them again unwrapped.
    const isControl = name === 'tools/execute' && 'tool' in input && input.tool?.control
    if (isControl || !(await hook.has(name))) return next(input)

    const conversions = SHAPES[name](input, { state: agent.state, plugin: hook.name })
    let inner: Output | undefined

    const { value } = await hook.call(
      name,
      shown(conversions.input, input),
      agent,
      async (passed) => {
        inner = await next(read(conversions.input, passed, input, 'next() got'))
        return shown(conversions.output, inner)
      },
    )
    if (!value) return undefined

    // What a hook makes of a simulated result is simulated too.
    const own = read(conversions.output, value, inner, 'It returned')
    return inner && 'simulated' in inner ? { ...own, simulated: inner.simulated } : own
  }
}

function shown<T>({ show }: Conversion<T>, value: T): unknown {
  return show ? show(value) : value
}

/** A value that comes back unchanged is the original itself, so that no change is recorded. */
function read<T>(
  conversion: Conversion<T>,
  given: unknown,
  original: T | undefined,
  lead: string,
): T {
  const isKept = original && canonicalJson(given) === canonicalJson(shown(conversion, original))
  return isKept ? original : checked(conversion.schema, given, lead)
}

function serial<H extends keyof Serials>(hook: UserHook, name: H, settable: z.ZodRawShape) {
  const schema = z.object(settable)

  return async (event: Serials[H], agent: HookAgent): Promise<void> => {
    if (!(await hook.has(name))) return

    const outcome = await hook.call(name, event, agent)
    if (outcome.aborted) throw new StepAbortError()
    Object.assign(event, checked(schema, outcome.event, 'It set'))
  }
}

async function withSections(hook: UserHook, header: Header, agent: HookAgent): Promise<Header> {
  if (!(await hook.has('sections'))) return header

  const { value } = await hook.call('sections', undefined, agent)
  const sections = checked(sectionsSchema, [value ?? []].flat(), 'sections gave')
  return { ...header, system: [header.system, ...sections].filter(Boolean).join('\n\n') }
}

/** Observers see nothing that differs between a run and its fork: no times, seqs, pauses or reopenings. */
function observersOf(hook: UserHook): Required<Observers> {
  const tell = async (name: keyof Observers, input: unknown, agent: AgentHandle): Promise<void> => {
    // Code that does not load is reported once, by the turn's first hook.
    if (await hook.has(name).catch(() => false)) await hook.call(name, input, agent)
  }

  return {
    'agent/status': (status, agent) => tell('agent/status', status, agent),
    'agent/inbox': (items, agent) => tell('agent/inbox', items, agent),

    'session/event'({ type, data }, agent) {
      const isResume = type === 'request/header' && data.reason === 'resume'
      if (type === 'assistant/chunk' || type.startsWith('debug/') || isResume) return undefined

      return tell('session/event', { type, data: { ...data, sourceEventSeqs: undefined } }, agent)
    },
  }
}
