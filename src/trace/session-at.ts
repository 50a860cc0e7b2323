import { countBefore } from '../log/log'
import { isOver } from './span'
import { type SubAgent, startedBefore, startingCall } from './sub-agent'
import type { Trace } from './trace'

/** A session with its sub-agents, and the cursor in its own log. */
export interface SessionAt extends Pick<SubAgent, 'id' | 'trace' | 'subAgents'> {
  readonly at: number
}

export type SubAgentAt = SubAgent & SessionAt

/** The sub-agents that a session had started at its cursor, each as far as it had come by then. */
export function subAgentsAt(parent: SessionAt): SubAgentAt[] {
  return startedBefore(parent.trace, parent.subAgents, parent.at)
    .map((subAgent) => ({ ...subAgent, at: cursorIn(subAgent, parent) }))
    .filter(({ callId, at }) => callId !== undefined || at > 0)
}

/** A session and all the sub-agents under it, each after the one that started it. */
export function withSubAgents(session: SessionAt): (SessionAt | SubAgentAt)[] {
  return [session, ...subAgentsAt(session).flatMap(withSubAgents)]
}

/** Two logs share only the clock. Where they have no times, a sub-agent's work comes with its call's result. */
function cursorIn(subAgent: SubAgent, { trace, at }: SessionAt): number {
  if (at === Infinity) return at

  const now = timeBefore(trace, at)
  if (now > 0 && timeBefore(subAgent.trace, Infinity) > 0)
    return subAgent.trace.log.events.find(({ time }) => time > now)?.seq ?? Infinity

  const call = startingCall(trace, subAgent)
  return !call || isOver(call, at) ? Infinity : 0
}

function timeBefore({ log: { events } }: Trace, at: number): number {
  return events[countBefore(events, at) - 1]?.time ?? 0
}
