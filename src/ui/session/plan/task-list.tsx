import { type ReactNode, useMemo } from 'react'
import type { OtherPlan } from '../../../trace/other-plans'
import { selectSpan, useSession, useView } from '../../base/stores/session'
import { PlanRow, PlanRows } from './plan-row'
import { isWorkedOn, taskRows } from './task-rows'

export function TaskList({ plan }: { readonly plan: OtherPlan }): ReactNode {
  const view = useView()
  const selected = useSession((store) => store.selection?.seq)
  const rows = useMemo(() => taskRows(plan, view.trace, view.at), [plan, view])
  const done = plan.tasks.filter(({ state }) => state === 'done').length

  return (
    <div>
      <h3>
        Tasks{' '}
        <small className="muted">
          {done} of {rows.length} done
        </small>
      </h3>
      {plan.explanation && <p className="muted">{plan.explanation}</p>}

      <PlanRows items={rows}>
        {({ task, start, ...words }) => (
          <li key={task.id}>
            <PlanRow
              {...words}
              isCurrent={selected !== undefined && isWorkedOn(task, selected)}
              onOpen={() => selectSpan(start)}
            />
          </li>
        )}
      </PlanRows>
    </div>
  )
}
