import type { Plugin } from '../agent/plugin'
import { defineSettings, defineSlice, memoize } from '../agent/slice'
import type { State } from '../agent/state'
import { failure, type Tool, type ToolContext } from '../agent/tool'
import type { ToolOutput } from '../log/events'
import { parseArguments } from '../log/json'
import { assertPatternsEnd } from '../sandbox/patterns'
import type { Surroundings } from '../sandbox/surroundings'
import { builtInFor, reachOf, resolve, type ToolEntry, toolsSchema } from './entries'
import type { Case } from './fields'
import { runHttp } from './http'
import { mcpClientsOf } from './mcp/clients'
import { fits, runMock } from './mock'
import { bounded, DEFAULT_MAX_CHARS } from './output'
import { runScript } from './script'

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
export function toolsPlugin(around: Surroundings): Plugin {
  const toolsFor = memoize((entries: ToolEntry[]) =>
    entries.filter(({ enabled }) => enabled !== false).map((entry) => toTool(entry, around)),
  )
  return { name: 'tools', slice: usedSlice, tools: (state) => toolsFor(entriesOf(state)) }
}

export function toTool(entry: ToolEntry, around: Surroundings): Tool {
  const { ask, parallel, ...tool } = resolve(entry)
  const { cases = [], maxChars = DEFAULT_MAX_CHARS } = entry
  // Which case answers must not change between a call's check and its run.
  const runsAlone = cases.some(({ once }) => once) || (ask && cases.length > 0)

  return {
    ...tool,
    parallel: parallel && !runsAlone,

    tryPatterns: (input) => assertPatternsEnd(around.sandbox, tool.parameters, input),

    hold(input, state) {
      const isMocked = caseFor(entry, input, state) !== undefined
      if (entry.kind === 'manual' && !isMocked) return 'wait'
      return ask && !(isMocked && tool.external) ? 'ask' : undefined
    },

    async run(input, context) {
      const found = caseFor(entry, input, context.state)
      const running = found
        ? runMock(found, context.signal)
        : runEntry(entry, input, context, around)
      return bounded(await running, maxChars)
    },
  }
}

async function runEntry(
  entry: ToolEntry,
  input: unknown,
  context: ToolContext,
  around: Surroundings,
): Promise<ToolOutput> {
  const { signal } = context
  const reach = reachOf(entry)
  if (reach !== undefined) around.assertEnabled(reach)

  switch (entry.kind) {
    case 'builtin':
      return builtInFor(entry)?.run(input, context) ?? failure('No such tool.')
    case 'mock':
      return runMock(entry, signal)
    case 'manual':
      return failure('This tool is answered by hand, and nobody has answered.')
    case 'script':
      return runScript(entry, input, { ...context, sandbox: around.sandbox })
    case 'http':
      return runHttp(entry, input, { signal, access: around })
    case 'mcp':
      return mcpClientsOf(around).call(entry, input, signal)
  }
}

function keyOf({ name }: ToolEntry, mocked: Case): string {
  return `${name} ${JSON.stringify(mocked)}`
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
