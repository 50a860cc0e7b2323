import type { Plugin } from '../agent/plugin'
import { defineSettings, defineSlice } from '../agent/slice'
import type { State } from '../agent/state'
import type { Tool } from '../agent/tool'
import { messageOf } from '../lib/errors'
import { parseArguments, stringifyJson } from '../lib/json'
import { memoize } from '../lib/memoize'
import type { ToolOutput } from '../log/events'
import type { Environment } from '../sandbox/environment'
import { assertPatternsEnd } from '../sandbox/patterns'
import { permissionTextOf, resolve, type ToolEntry, toolKindOf, toolsSchema } from './entries'
import type { Case } from './fields'
import type { RunContext } from './kind'
import { asPastCall, fits, runMock } from './mock'
import { bounded, DEFAULT_MAX_CHARS } from './output'

const entriesOf = defineSettings('tools', toolsSchema)

/** How often each `once` case has been used. A case is known by its content, so an edit renews it. */
const usedSlice = defineSlice(
  () => new Map<string, number>(),
  (used, { type, data }, state) => {
    if (type !== 'tool/output') return

    const call = state.turn?.step?.calls.find(({ id }) => id === data.callId)
    const entry = entriesOf(state).find(({ name }) => name === call?.name)
    if (!entry || call?.decision?.kind !== 'allow') return

    const found = caseFor(entry, parseArguments(call.decision.arguments), state)
    if (found?.once) used.set(keyOf(entry, found), (used.get(keyOf(entry, found)) ?? 0) + 1)
  },
)

/** Offers the tools that the agent file lists. */
export function toolsPlugin(environment: Environment): Plugin {
  const toolsFor = memoize((entries: ToolEntry[]) =>
    entries.filter(({ enabled }) => enabled !== false).map((entry) => toTool(entry, environment)),
  )
  return { name: 'tools', slice: usedSlice, tools: (state) => toolsFor(entriesOf(state)) }
}

export function toTool(entry: ToolEntry, environment: Environment): Tool {
  const { ask, parallel, ...tool } = resolve(entry)
  const { cases = [], maxChars = DEFAULT_MAX_CHARS } = entry
  // Which case answers must not change between a call's check and its run.
  const runsAlone = cases.some(({ once }) => once) || (ask && cases.length > 0)

  return {
    ...tool,
    parallel: parallel && !runsAlone,

    mocked: () => cases.map((mocked) => asPastCall(entry.name, mocked)),
    tryPatterns: (input) => assertPatternsEnd(environment.sandbox, tool.parameters, input),

    hold(input, state) {
      const hasCase = isMocked(entry, input, state)
      if (toolKindOf(entry).waits && !hasCase) return 'wait'
      return ask && !(hasCase && tool.external) ? 'ask' : undefined
    },

    async run(input, context) {
      const found = caseFor(entry, input, context.state)
      const running = found
        ? runMock(found, context.signal)
        : runEntry(entry, input, { ...context, environment })
      return bounded(await withoutKeys(running, environment), maxChars)
    },
  }
}

/** A tool can come upon any of the user's keys, as when it reads a `.env` file. */
async function withoutKeys(
  running: Promise<ToolOutput>,
  { keys }: Environment,
): Promise<ToolOutput> {
  try {
    return keys.removeFrom(await running)
  } catch (error) {
    const message = keys.removeFrom(messageOf(error))
    throw message === messageOf(error) ? error : new Error(message)
  }
}

async function runEntry(
  entry: ToolEntry,
  input: unknown,
  context: RunContext,
): Promise<ToolOutput> {
  const permissionText = permissionTextOf(entry)
  if (permissionText !== undefined) context.environment.assertEnabled(permissionText)

  return toolKindOf(entry).run(entry, input, context)
}

export function entryNamed(name: string, state: State): ToolEntry | undefined {
  return entriesOf(state).find((entry) => entry.name === name && entry.enabled !== false)
}

/** Whether one of the tool's `cases` answers a call, so that the tool itself does not run. */
export function isMocked(entry: ToolEntry, input: unknown, state: State): boolean {
  return caseFor(entry, input, state) !== undefined
}

function keyOf({ name }: ToolEntry, mocked: Case): string {
  return `${name} ${stringifyJson(mocked)}`
}

function caseFor(entry: ToolEntry, input: unknown, state: State): Case | undefined {
  const passed = new Map<string, number>()

  return entry.cases?.find((mocked) => {
    if (!fits(mocked, input)) return false
    if (!mocked.once) return true

    const key = keyOf(entry, mocked)
    passed.set(key, (passed.get(key) ?? 0) + 1)
    return (passed.get(key) ?? 0) > (usedSlice.of(state).get(key) ?? 0)
  })
}
