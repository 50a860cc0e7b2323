import type { ReactNode } from 'react'
import { count } from '../../../lib/numbers'
import type { NodeState } from '../../../plugins/plan/state'
import type { AgentNode, AgentState } from '../../../trace/other-plans/agent-tree'
import { attempt } from '../../base/stores/notices'
import { useSession } from '../../base/stores/session'
import { openSession, showEvent } from '../../base/stores/sessions'
import { PlanRow, PlanRows } from './plan-row'
import { stepRange } from './step-range'

const ICONS: Record<AgentState, NodeState> = {
  running: 'running',
  done: 'done',
  'handed off': 'done',
  failed: 'stalled',
  stopped: 'interrupted',
}

interface AgentsProps {
  readonly agents: readonly AgentNode[]
}

export function AgentList({ agents }: AgentsProps): ReactNode {
  return (
    <div>
      <h3>Agents</h3>
      <Agents agents={agents} />
    </div>
  )
}

function Agents({ agents }: AgentsProps): ReactNode {
  return (
    <PlanRows items={agents}>
      {(agent) => <Agent key={`${agent.sessionId} ${agent.seq}`} agent={agent} />}
    </PlanRows>
  )
}

function Agent({ agent }: { readonly agent: AgentNode }): ReactNode {
  const { kind, name, state, sessionId, seq, steps, call, answer, children } = agent

  const isCurrent = useSession(({ id, selection, view }) => {
    const span = selection?.span
    if (!span) return false
    if (id !== sessionId) return span === call

    const step = view.trace.steps[(span.step ?? 0) - 1]
    return step !== undefined && steps.includes(step)
  })

  const open = (): Promise<void> =>
    kind === 'sub-agent'
      ? openSession(sessionId)
      : showEvent(sessionId, steps[0]?.request?.seq ?? seq)

  return (
    <li>
      <PlanRow
        icon={ICONS[state]}
        name={kind === 'hand-off' ? `→ ${name}` : name}
        facts={factsOf(agent)}
        detail={answer?.trim().split('\n', 1)[0]}
        isCurrent={isCurrent}
        onOpen={() => attempt(open())}
      />
      {children.length > 0 && <Agents agents={children} />}
    </li>
  )
}

/** A sub-agent numbers its steps itself, so only their count means something beside its parent's. */
function factsOf({ kind, state, steps }: AgentNode): string {
  const [first, last] = [steps[0], steps.at(-1)]
  if (!first || !last) return state

  return `${state} · ${kind === 'sub-agent' ? count(steps.length, 'step') : stepRange(first, last)}`
}
