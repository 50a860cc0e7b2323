import { Agent, type Gate } from '../agent/agent'
import { cancel } from '../agent/inbox'
import { next } from '../agent/next'
import type { Host, Plugin } from '../agent/plugin'
import { debugGate } from '../debugger/gate'
import { recordingPlugin } from '../debugger/recording'
import { standardPlugins } from '../debugger/standard-plugins'
import { debugSlice } from '../debugger/state'
import { type AgentFile, configure } from '../formats/agent-file'
import { sleep } from '../lib/abort'
import type { Draft } from '../log/events'
import { Log } from '../log/log'
import { userHooksPlugin } from '../plugins/user-hooks'
import { createProviders } from '../providers'
import { wireFormatOf } from '../providers/wire-formats'
import type { ReplayOptions } from '../rerun/replay'
import type { Environment } from '../sandbox/environment'
import { toolsPlugin } from '../tools'

interface OpenOptions {
  readonly environment: Environment
  readonly host?: Host
  /** Registered after the built-in ones. */
  readonly plugins?: readonly Plugin[]
  /** Registered before all others, so that its hooks wrap theirs. */
  readonly outermost?: Plugin
  readonly gate?: Gate
}

/** The user's hooks wrap the built-in plugins. They do not wrap a recorded output, since it already has their changes. */
function pluginsFor(environment: Environment): Plugin[] {
  const builtIn = standardPlugins.filter((plugin) => plugin !== recordingPlugin)
  return [recordingPlugin, userHooksPlugin(environment), ...builtIn, toolsPlugin(environment)]
}

export function replayOptions(environment: Environment): ReplayOptions {
  return { plugins: pluginsFor(environment), format: wireFormatOf }
}

export function createHost(
  environment: Environment,
  commit: Host['commit'] = async () => {},
): Host {
  return { provider: createProviders(environment, sleep), now: Date.now, sleep, commit }
}

export function newLog(agent: AgentFile, time: number): Log {
  return new Log([{ ...configure(agent), seq: 0, time, input: true }])
}

/** What plugins would log if this agent's log were opened now. */
export function openingEvents({ plugins, state }: Agent): Draft[] {
  return plugins.flatMap((plugin) => plugin.openingEvents?.(state) ?? [])
}

/** An agent for a log, new or old. Nothing runs by itself: work that was cut off is closed. */
export function openAgent(
  log: Log,
  {
    environment,
    host = createHost(environment),
    plugins = [],
    outermost,
    gate = debugGate(environment),
  }: OpenOptions,
): Agent {
  const agent = new Agent({
    log,
    host,
    gate,
    plugins: [...(outermost ? [outermost] : []), ...pluginsFor(environment), ...plugins],
  })
  const { state } = agent

  const opening = openingEvents(agent)
  if (opening.length > 0) agent.input(...opening)

  if (!debugSlice.of(state).pausedAt && next(state, agent.plugins)) {
    agent.input(cancel('interrupted', { keepInbox: true }))
  }
  return agent
}
