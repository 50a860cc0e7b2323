import { sleep } from '../agent/abort'
import { Agent, type Gate } from '../agent/agent'
import { cancel } from '../agent/inbox'
import { next } from '../agent/next'
import type { Host, Plugin } from '../agent/plugin'
import { debugGate } from '../debugger/gate'
import { standardPlugins } from '../debugger/history'
import type { ReplayOptions } from '../debugger/replay'
import { debugSlice } from '../debugger/state'
import { type AgentFile, configure } from '../formats/agent-file'
import { Log } from '../log/log'
import { createProviders } from '../providers'
import type { KeyLookup } from '../providers/openai-chat'
import { wireFormatOf } from '../providers/wire-formats'
import { toolsPlugin } from '../tools'

interface OpenOptions {
  readonly host: Host
  /** Registered after the built-in ones. */
  readonly plugins?: readonly Plugin[]
  readonly gate?: Gate
}

const agentPlugins = [...standardPlugins, toolsPlugin]

export const replayOptions: ReplayOptions = { plugins: agentPlugins, format: wireFormatOf }

export function createHost(keyFor: KeyLookup, commit: Host['commit']): Host {
  return { provider: createProviders(keyFor, sleep), now: Date.now, sleep, commit }
}

export function newLog(agent: AgentFile, time: number): Log {
  return new Log([{ ...configure(agent), seq: 0, time, input: true }])
}

/** An agent for a log, new or old. Nothing runs by itself: work that was cut off is closed. */
export function openAgent(
  log: Log,
  { host, plugins = [], gate = debugGate() }: OpenOptions,
): Agent {
  const agent = new Agent({
    log,
    host,
    gate,
    plugins: [...agentPlugins, ...plugins],
  })
  const { state } = agent

  const opening = agent.plugins.flatMap((plugin) => plugin.opens?.(state) ?? [])
  if (opening.length > 0) agent.input(...opening)

  if (!debugSlice.of(state).pausedAt && next(state, agent.plugins)) {
    agent.input(cancel('interrupted', { keepInbox: true }))
  }
  return agent
}
