import { groupBy } from '../../lib/group-by'
import { countBefore } from '../../log/log'
import { textOf } from '../../log/message'
import { isFailedCall } from '../failure'
import { type SessionAt, type SubAgentAt, subAgentsAt } from '../session-at'
import { type CallSpan, contentAt, lastOf, type StepSpan } from '../span'
import { startingCall } from '../sub-agent'
import { type HandOff, handOffsIn } from './hand-offs'

export type AgentState = 'running' | 'done' | 'handed off' | 'failed' | 'stopped'

/** One agent's part in a run: a sub-agent, or a session's stretch between two hand-offs. */
export interface AgentNode {
  readonly kind: 'first' | 'hand-off' | 'sub-agent'
  readonly name: string
  readonly state: AgentState
  /** The session that has its steps. */
  readonly sessionId: string
  /** Where in that session it begins. */
  readonly seq: number
  /** The steps that it had begun at the cursor. */
  readonly steps: readonly StepSpan[]
  /** The call that started a sub-agent, where that is known. */
  readonly call?: CallSpan
  /** The last reply of a sub-agent that is done. */
  readonly answer?: string
  readonly children: readonly AgentNode[]
}

/** The agents that had worked on a session at its cursor, in turn, each with the sub-agents that it started. */
export function agentTree(session: SessionAt): AgentNode[] {
  const { id: sessionId, trace, at } = session
  const handOffs = handOffsIn(trace)
  const past = handOffs.filter(({ seq }) => seq < at)

  const started = groupBy(subAgentsAt(session), (subAgent) =>
    handOffsBefore(subAgent, session, past),
  )

  return [undefined, ...past].map((handOff, nth) => {
    const [from, to] = [handOff?.seq ?? 0, past[nth]?.seq ?? at]
    const name = handOff?.data.to ?? handOffs[nth]?.data.from

    return {
      kind: handOff ? 'hand-off' : 'first',
      name: name ?? (handOff ? 'Another agent' : handOffs[0] ? 'First agent' : 'This agent'),
      state: past[nth] ? 'handed off' : stateOf(session),
      sessionId,
      seq: from,
      steps: trace.steps.slice(countBefore(trace.steps, from), countBefore(trace.steps, to)),
      children: (started.get(nth) ?? []).map((subAgent) => subAgentNode(subAgent, session)),
    }
  })
}

/** A sub-agent with no known call goes by when it began. */
function handOffsBefore(subAgent: SubAgentAt, parent: SessionAt, handOffs: HandOff[]): number {
  const call = startingCall(parent.trace, subAgent)
  const began = subAgent.trace.spans[0]?.start.time ?? 0

  return call
    ? countBefore(handOffs, call.seq)
    : handOffs.findLastIndex(({ time }) => time < began) + 1
}

function subAgentNode(subAgent: SubAgentAt, parent: SessionAt): AgentNode {
  const { id, name, trace, at } = subAgent
  const agents = agentTree(subAgent)
  const steps = trace.steps.slice(0, countBefore(trace.steps, at))

  const call = startingCall(parent.trace, subAgent)
  const state = call && isFailedCall(call, parent.at) ? 'failed' : stateOf(subAgent)

  const request = state === 'done' ? steps.at(-1)?.request : undefined
  const answer = textOf((request && contentAt(request, at)?.content) ?? [])

  return {
    kind: 'sub-agent',
    name,
    state,
    sessionId: id,
    seq: 0,
    steps,
    call,
    answer,
    children: agents.length > 1 ? agents : agents.flatMap(({ children }) => children),
  }
}

function stateOf({ trace, at }: SessionAt): AgentState {
  const turn = trace.lastBefore(at, 'turn')
  const ending = turn && lastOf(turn, 'turn/end', at)?.data.reason.kind

  if (ending === undefined) return 'running'
  if (ending === 'completed') return 'done'
  return ending === 'error' ? 'failed' : 'stopped'
}
