import './other-plans.css'
import type { ReactNode } from 'react'
import { firstListed, otherPlanAt } from '../../../trace/other-plans'
import { agentTree } from '../../../trace/other-plans/agent-tree'
import { Button } from '../../base/controls/button'
import { Empty } from '../../base/controls/panel'
import { visit } from '../../base/stores/cursor'
import { useSession, useView } from '../../base/stores/session'
import { useSubAgents } from '../../base/stores/sub-agents'
import { AgentList } from './agent-list'
import { TaskList } from './task-list'

/** What an imported or attached agent planned and whom it called on, as at the cursor. */
export function OtherPlans(): ReactNode {
  const { trace, at } = useView()
  const id = useSession((store) => store.id)
  const agents = agentTree({ id, trace, subAgents: useSubAgents(), at })
  const plan = otherPlanAt(trace, at)

  const hasTasks = plan !== undefined && plan.tasks.length > 0
  const hasOthers = agents.length > 1 || agents.some(({ children }) => children.length > 0)
  if (!hasTasks && !hasOthers) return <NothingAtCursor />

  return (
    <div className="other-plans scroller">
      {hasTasks && <TaskList plan={plan} />}
      {hasOthers && <AgentList agents={agents} />}
    </div>
  )
}

function NothingAtCursor(): ReactNode {
  const { trace, at } = useView()
  const { step, end } = firstListed(trace) ?? {}
  if (!end) return <Empty>No other agent has taken part at this point.</Empty>

  return (
    <div className="empty">
      <p>{at <= end.seq ? 'The agent has made no list yet.' : "The agent's list is empty."}</p>
      <Button onClick={() => visit(end.seq + 1)}>Go to its first list, in step {step}</Button>
    </div>
  )
}
