import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleSlash,
  CircleStop,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { NodeState } from '../../../plugins/plan/state'

const ICONS: Record<NodeState, LucideIcon> = {
  waiting: CircleDashed,
  ready: Circle,
  running: CircleDot,
  done: CircleCheck,
  stalled: CircleAlert,
  skipped: CircleSlash,
  interrupted: CircleStop,
}

/** A node's state as a shape as well as a colour. */
export function StateIcon({ state }: { readonly state: NodeState }): ReactNode {
  const Icon = ICONS[state]
  return <Icon className="state-icon" data-state={state} aria-hidden />
}
