import type { State } from '../agent/state'
import type { Usage } from '../log/request'
import type { PlanNode } from '../plugins/plan/dag'
import { planSlice } from '../plugins/plan/state'
import { stallSlice } from '../plugins/stall'

export interface RunState {
  /** Nodes begun in the session. */
  readonly stepIndex: number
  readonly currentPhase: string | null
  readonly currentStepId: string | null
  readonly completedStepIds: string[]
  readonly planRevision: number
  /** How often each call has run in the stall window. */
  readonly stepToolSignatures: Record<string, number>
  readonly stallInjected: boolean
  readonly lastSummary: string | null
  readonly tokens: Usage
  /** The running node wants no more steps. */
  readonly execFinished: boolean
  readonly plan: readonly PlanNode[] | null
}

/** What the inspector's State tab shows. */
export function runStateOf(state: State): RunState {
  const { plan, current, nodesBegun, lastSummary } = planSlice.of(state)
  const { calls, injected } = stallSlice.of(state)
  const runs = [...(plan?.runs.values() ?? [])]
  const needsNoStep = !state.turn?.step && state.turn?.nextStep === 'none'

  return {
    stepIndex: nodesBegun,
    currentPhase: current?.phase ?? null,
    currentStepId: current?.nodeId ?? null,
    completedStepIds: runs.filter(({ outcome }) => outcome).map(({ nodeId }) => nodeId),
    planRevision: plan?.revision ?? 0,
    stepToolSignatures: Object.fromEntries([...calls].map(([call, { count }]) => [call, count])),
    stallInjected: injected,
    lastSummary: lastSummary ?? null,
    tokens: { ...state.usage },
    execFinished: current !== undefined && (current.finished !== undefined || needsNoStep),
    plan: plan?.nodes ?? null,
  }
}
