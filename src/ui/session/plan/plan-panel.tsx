import './plan.css'
import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { editablePlan } from '../../../plugins/plan/edit'
import { strategyOf } from '../../../plugins/plan/settings'
import { planSlice } from '../../../plugins/plan/state'
import { firstListed } from '../../../trace/other-plans'
import { handOffsIn } from '../../../trace/other-plans/hand-offs'
import { Button, IconButton } from '../../base/controls/button'
import { lazyPart } from '../../base/controls/lazy-part'
import { Empty, Panel } from '../../base/controls/panel'
import { changeAgent } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'
import { isHeld } from '../../base/stores/status'
import { useSubAgents } from '../../base/stores/sub-agents'
import { editNode } from './plan-edits'

const PlanGraph = lazyPart(async () => (await import('./plan-graph')).PlanGraph, {
  isSoonNeeded: true,
})

const NodeEditor = lazyPart(async () => (await import('./node-editor')).NodeEditor)

const OtherPlans = lazyPart(async () => (await import('./other-plans')).OtherPlans)

export function PlanPanel(): ReactNode {
  const view = useView()
  const { plan } = planSlice.of(view.state)

  if (!plan) {
    return (
      <Panel name="Plan">
        <NoGraph />
      </Panel>
    )
  }

  const isEditable = editablePlan(view.state) !== undefined && isHeld(view)
  const done = [...plan.runs.values()].filter(({ outcome }) => outcome === 'done').length

  const tools = (
    <>
      <span className="muted">
        Revision {plan.revision} · {done} of {plan.nodes.length} done
      </span>
      {isEditable && (
        <IconButton
          icon={Plus}
          label="Add node"
          onClick={() => editNode({ id: '', description: '', depends_on: [] })}
        />
      )}
    </>
  )

  return (
    <Panel name="Plan" tools={tools}>
      {plan.simple && (
        <p className="plan-note" data-decision={plan.decision}>
          <b>Simple mode.</b> {plan.reason}
        </p>
      )}

      <PlanGraph plan={plan} isEditable={isEditable} />

      <NodeEditor nodes={plan.nodes} />
    </Panel>
  )
}

function NoGraph(): ReactNode {
  const { state, trace } = useView()
  const hasSubAgents = useSubAgents().length > 0

  if (planSlice.of(state).active) return <Empty>The request is being decomposed.</Empty>
  if (hasSubAgents || firstListed(trace) || handOffsIn(trace).length > 0) return <OtherPlans />
  if (strategyOf(state) === 'plan') return <Empty>The next turn's plan will be drawn here.</Empty>

  return (
    <div className="empty">
      <p>This agent runs a plain tool loop, with no plan.</p>
      <Button onClick={() => attempt(changeAgent({ strategy: 'plan' }))}>Plan the next turn</Button>
    </div>
  )
}
