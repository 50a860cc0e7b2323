import { definitionOf } from '../../agent/actions/prepare'
import { systemPrompt } from '../../agent/prompt'
import type { State } from '../../agent/state'
import { standardPlugins } from '../../debugger/standard-plugins'
import { sameJson } from '../../lib/json'
import type { Header, ToolSchema } from '../../log/request'
import { resolve } from '../../tools/entries'
import type { Trace } from '../../trace/trace'
import { agentIn } from '../agent-file'

/**
 * The system prompt, tools and model of the last request. A prompt or tools that the user has changed
 * since are given as they are now.
 */
export function setupOf(trace: Trace): Header {
  const now = trace.head
  const { header } = now
  if (!header) return { system: promptOf(now), tools: definitionsOf(now), config: now.config.model }

  const then = stateAtLastRequest(trace)
  const isKept = (key: string): boolean => sameJson(then.config[key], now.config[key])

  return {
    system: ['system', 'variables', 'hooks'].every(isKept) ? header.system : promptOf(now),
    tools: isKept('tools') ? header.tools : changedTools(header, then, now),
    config: header.config,
  }
}

/** A request logs a header only if that has changed, so the last request can be later than the last header. */
function stateAtLastRequest({ log, head, past }: Trace): State {
  const last = log.events.findLast(
    ({ type, data }) =>
      type === 'request/header' || (type === 'request/start' && data.purpose === 'main'),
  )
  const seq = last?.seq ?? 0
  const isChanged = log.eventsIn(seq, Infinity).some(({ type }) => type === 'session/config')

  return isChanged ? past.stateAt(seq) : head
}

function promptOf(state: State): string {
  try {
    return systemPrompt(state, standardPlugins)
  } catch {
    // It names a variable that has no value yet.
    return state.config.system
  }
}

function definitionsOf({ config }: State): ToolSchema[] {
  const enabled = agentIn(config).tools.filter((entry) => entry.enabled !== false)
  return enabled.map(resolve).map(definitionOf)
}

/** The agent's tools as they are now, after those that plugins added. */
function changedTools({ tools }: Header, then: State, now: State): ToolSchema[] {
  const current = definitionsOf(now)
  const own = new Set([...definitionsOf(then), ...current].map(({ name }) => name))

  return [...tools.filter(({ name }) => !own.has(name)), ...current]
}
