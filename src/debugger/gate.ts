import type { Gate } from '../agent/agent'
import type { State } from '../agent/state'
import { messageOf } from '../lib/errors'
import type { Environment } from '../sandbox/environment'
import { testCondition } from './condition'
import { type Facts, factsAt } from './facts'
import { lacksConnection } from './imported'
import { type Breakpoint, debugSlice, type Target } from './state'
import { type Stop, stopAt } from './stops'

const NO_CONNECTION = 'There is no model to ask yet. Choose Connect a model, then Continue.'

/** Holds the agent while it is paused, and pauses it where the user has asked. */
export function debugGate(environment: Environment): Gate {
  return async function gate(agent) {
    const { state, log } = agent
    const { pausedAt, armed, until, leaving, breakpoints } = debugSlice.of(state)
    if (pausedAt) return false

    const unsendable = lacksConnection(state) && stopAt(state, agent.plugins)
    if (unsendable && unsendable.name === 'before request') {
      agent.input({ type: 'debug/pause', data: { ...unsendable, because: NO_CONNECTION } })
      return false
    }

    const watching = armed || until || breakpoints.length > 0
    const stop =
      retryWait(state) ?? (watching && !leaving ? stopAt(state, agent.plugins) : undefined)
    if (!stop) return true

    const { length } = log
    const asked = armed || (until !== undefined && isReached(until, stop, state))
    const because = asked
      ? undefined
      : await breakpointHit(environment, breakpoints, factsAt(state, stop))

    // Input that landed while a condition ran may have changed the stop.
    if (log.length !== length) return gate(agent)
    if (!asked && !because) return true

    agent.input({ type: 'debug/pause', data: { ...stop, because } })
    return false
  }
}

/** A pause takes effect during the wait before a retry, although stepping does not stop there. */
function retryWait(state: State): Stop | undefined {
  const isWaiting = state.lastAction?.endedWith === 'request/retry' && !state.turn?.closing
  return isWaiting && debugSlice.of(state).armed
    ? { name: 'on error', subject: 'retry' }
    : undefined
}

function isReached(until: Target, { name }: Stop, state: State): boolean {
  if (until === 'stop') return true
  if (until === 'step') return name === 'after step' || name === 'turn stopping'
  if (until === 'out') return name === 'node leave' || name === 'turn stopping'
  return name === 'node intro' && state.turn?.scope.id === until.node
}

/** Why the agent should pause, if a breakpoint says so. A condition that fails pauses it too. */
async function breakpointHit(
  { sandbox, assertEnabled }: Environment,
  breakpoints: readonly Breakpoint[],
  facts: Facts[],
): Promise<string | undefined> {
  for (const breakpoint of breakpoints.filter(({ enabled }) => enabled)) {
    const { kind, value } = breakpoint

    try {
      if (kind === 'condition') assertEnabled(value)
      const verdicts =
        kind === 'condition'
          ? await testCondition(sandbox, value, facts)
          : facts.map((some) => matches(breakpoint, some))
      if (verdicts.includes(true)) return `Breakpoint: ${value}`
    } catch (error) {
      return `The condition ${value} failed. ${messageOf(error)}`
    }
  }
  return undefined
}

function matches({ kind, value }: Breakpoint, { stop, tool, node }: Facts): boolean {
  if (kind === 'tool') return stop === 'before tool' && tool === value
  return kind === 'node' ? stop === 'node intro' && node === value : stop === value
}
