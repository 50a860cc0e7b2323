import { type ReactNode, useState } from 'react'
import { count } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import type { NodeState } from '../../../plugins/plan/state'
import { Button } from '../../base/controls/button'
import { StateIcon } from '../../base/controls/state-icon'

const SHOWN_FIRST = 50

interface PlanRowProps {
  readonly icon: NodeState
  readonly name: string
  /** Its state and its steps, in words. */
  readonly facts: string
  /** How many calls failed in its steps. */
  readonly failures?: number
  readonly detail: string | undefined
  /** The selection lies in its steps. */
  readonly isCurrent: boolean
  readonly onOpen: () => void
}

/** A task or an agent. */
export function PlanRow({
  icon,
  name,
  facts,
  failures = 0,
  detail,
  isCurrent,
  onOpen,
}: PlanRowProps): ReactNode {
  return (
    <button type="button" className="plan-row" aria-current={isCurrent} onClick={onOpen}>
      <StateIcon state={icon} />
      <span className="plan-row-name">{name}</span>
      <small className="muted">
        {failures > 0 && <span className="plan-row-failures">{count(failures, 'error')} · </span>}
        {facts}
      </small>
      {detail && (
        <small className="plan-row-detail muted clip" title={oneLine(detail)}>
          {oneLine(detail)}
        </small>
      )}
    </button>
  )
}

interface PlanRowsProps<Item> {
  readonly items: readonly Item[]
  /** Gives an `li`. */
  readonly children: (item: Item) => ReactNode
}

/** A list, of which a long one shows its start until more is asked for. */
export function PlanRows<Item>({ items, children }: PlanRowsProps<Item>): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const shown = showsAll ? items : items.slice(0, SHOWN_FIRST)

  return (
    <ol>
      {shown.map(children)}
      {shown.length < items.length && (
        <li>
          <Button look="quiet" onClick={() => setShowsAll(true)}>
            Show all {items.length}
          </Button>
        </li>
      )}
    </ol>
  )
}
