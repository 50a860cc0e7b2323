import * as z from 'zod'
import type { AgentHandle, HookAgent } from '../../agent/hooks'
import type { State } from '../../agent/state'
import { firstIssue, messageOf } from '../../lib/errors'
import { sameJson, stringifyJson } from '../../lib/json'
import { inputKindSchema } from '../../log/message'
import { jsonObjectSchema } from '../../log/request'
import type { Environment } from '../../sandbox/environment'
import { CodeError } from '../../sandbox/program'
import type { Sandbox } from '../../sandbox/sandbox'
import { type AgentFacts, callListener, type HookCall, listListeners, redactTexts } from './guest'
import { LISTENERS, type ListenerName } from './names'
import { type HookEntry, hooksSlice, pluginNameOf } from './state'

/** A hook that starts a turn whenever one ends would otherwise spend money for ever. */
const MAX_UNASKED_TURNS = 20
const MAX_EFFECTS = 100
const MAX_MEMORY_CHARS = 100_000

const textSchema = z.string('Expected text')
const effectSchema = z.discriminatedUnion('kind', [
  z.object({ kind: inputKindSchema, args: z.tuple([textSchema.min(1)]) }),
  z.object({ kind: z.literal('halt'), args: z.tuple([textSchema.optional()]) }),
  z.object({
    kind: z.literal('cancel'),
    args: z.tuple([
      textSchema.optional(),
      z.object({ keepInbox: z.boolean().optional() }).optional(),
    ]),
  }),
])

const listenerResultSchema = z.object({
  value: z.unknown().optional(),
  /** The listener's first argument, as it left it. */
  event: z.unknown().optional(),
  aborted: z.boolean(),
  effects: z.array(z.looseObject({ kind: z.string() })).max(MAX_EFFECTS),
  memory: jsonObjectSchema.refine(
    (memory) => stringifyJson(memory).length <= MAX_MEMORY_CHARS,
    `Over the limit of ${MAX_MEMORY_CHARS} characters`,
  ),
})

type ListenerResult = z.infer<typeof listenerResultSchema>
type Caller = AgentHandle & Partial<Pick<HookAgent, 'hooks'>>

/** The listeners that a hook's code exports. Throws what is wrong with the code. */
export async function listenersIn(sandbox: Sandbox, code: string): Promise<string[]> {
  const { value } = await sandbox.run({ main: String(listListeners), module: code })
  const names = z.array(z.string()).parse(value)
  const unknown = names.find((name) => !Object.hasOwn(LISTENERS, name))
  if (unknown === undefined) return names

  const line = code.split('\n').findIndex((text) => text.includes(unknown)) + 1
  throw new CodeError(`There is no hook "${unknown}"`, line)
}

/** One hook of an agent file. Each call starts its code afresh, from what the log says. */
export class UserHook {
  readonly name: string
  #listeners: string[] | undefined

  constructor(
    private readonly entry: HookEntry,
    private readonly environment: Environment,
  ) {
    this.name = pluginNameOf(entry)
  }

  async has(hook: ListenerName): Promise<boolean> {
    if (!this.#listeners) {
      this.environment.assertEnabled(this.entry.code)
      this.#listeners = await listenersIn(this.environment.sandbox, this.entry.code)
    }
    return this.#listeners.includes(hook)
  }

  async call(
    hook: ListenerName,
    input: unknown,
    agent: Caller,
    next?: (passed: unknown) => Promise<unknown>,
  ): Promise<ListenerResult> {
    const { state, signal } = agent
    const { startedAt = 0, actions } = hooksSlice.of(state)
    const facts = this.#facts(agent)
    const call: HookCall = { hook, input, facts, isWaterfall: next !== undefined }
    const origin = { plugin: this.name, hook }
    const print = (lines: string[]): void => {
      if (lines.length > 0) agent.note({ type: 'hook/console', data: { ...origin, lines } })
    }

    try {
      const { value, console } = await this.environment.sandbox.run({
        main: String(callListener),
        module: this.entry.code,
        input: call,
        signal,
        now: () => startedAt,
        seed: seedOf(JSON.stringify([origin, startedAt, actions, callIdOf(input)])),
        answer: async (name, passed) => (name === 'next' ? next?.(passed) : messagesOf(state)),
      })
      const outcome = checked(listenerResultSchema, value, 'It left')

      print(console)
      this.#apply(outcome, facts, agent)
      return outcome
    } catch (error) {
      if (error instanceof CodeError) {
        print(error.console)
        agent.note({
          type: 'hook/error',
          data: { ...origin, message: messageOf(error), line: error.line },
        })
      }
      throw error
    }
  }

  /** What the listener prints is dropped, since it has seen the texts as they were. */
  async redact(texts: readonly string[], signal?: AbortSignal): Promise<string[]> {
    const program = { main: String(redactTexts), module: this.entry.code, input: texts, signal }
    const { value } = await this.environment.sandbox.run(program)

    return checked(z.array(textSchema), value, 'redact gave')
  }

  #facts({ state, hooks }: Caller): AgentFacts {
    const { memories, reply } = hooksSlice.of(state)
    let memory = memories.get(this.name) ?? {}

    // What an earlier call in this action remembered is not in the log yet.
    for (const { type, data } of hooks?.notes ?? []) {
      if (type === 'hook/memory' && data.plugin === this.name) memory = data.memory
    }

    return {
      turn: state.turns,
      step: state.turn?.steps ?? 0,
      node: state.turn?.scope.id ?? '',
      sideModel: state.config.sideModel,
      variables: state.config.variables,
      files: Object.fromEntries(state.files),
      reply,
      memory,
    }
  }

  #apply({ effects, memory }: ListenerResult, before: AgentFacts, agent: Caller): void {
    if (!sameJson(memory, before.memory)) {
      // A listener that ran inside `next()` may have set other keys meanwhile.
      const latest = { ...this.#facts(agent).memory }
      for (const key of new Set([...Object.keys(before.memory), ...Object.keys(memory)])) {
        if (!Object.hasOwn(memory, key)) delete latest[key]
        else if (!sameJson(memory[key], before.memory[key])) latest[key] = memory[key]
      }
      agent.note({ type: 'hook/memory', data: { plugin: this.name, memory: latest } })
    }

    for (const effect of effects)
      perform(checked(effectSchema, effect, `agent.${effect.kind}() got`), agent)
  }
}

/** Parses what user code gave, and blames the code for a miss. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, lead: string): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new CodeError(`${lead} a value that cannot be used. ${firstIssue(result.error)}.`)
}

function perform({ kind, args }: z.infer<typeof effectSchema>, agent: AgentHandle): void {
  const { state } = agent
  const startsTurn = kind === 'followup' || (kind === 'steer' && !state.turn)
  const turns = hooksSlice.of(state).unaskedTurns + state.inbox.items.length

  if (startsTurn && turns > MAX_UNASKED_TURNS) {
    throw new CodeError(`Hooks may start ${MAX_UNASKED_TURNS} turns in a row, and no more.`)
  }

  if (kind === 'cancel') agent.cancel(args[0] ?? 'Cancelled by a hook.', args[1])
  else if (kind === 'halt') agent.halt({ kind: 'blocked', message: args[0] })
  else agent[kind](args[0])
}

function messagesOf({ surface }: State): unknown {
  return surface.items.map(({ message }) => message)
}

/** The calls of one batch share an action, and must not share their random numbers. */
function callIdOf(input: unknown): unknown {
  return input instanceof Object && 'callId' in input ? input.callId : undefined
}

function seedOf(text: string): number {
  return [...text].reduce((seed, char) => (Math.imul(seed, 31) + char.charCodeAt(0)) | 0, 0)
}
