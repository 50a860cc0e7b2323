import type { Action, CoreActionName, Plugin } from '../../agent/plugin'
import type { State } from '../../agent/state'
import { askForPlan, decompose } from './decompose'
import { planEvents } from './events'
import { lifecycleAdapters } from './hooks'
import type { NodeRun } from './node-run'
import { planForm, planSchema, strategyOf, strategySchema } from './settings'
import { nodeState, type Plan, planSlice } from './state'
import { planTools } from './tools'
import { answer, askForSummary, intro, leave, plainLeave } from './walk'

/** Decomposes a turn into a DAG, and walks it one node at a time. */
export const planPlugin = {
  name: 'plan',
  events: planEvents,
  settings: { strategy: strategySchema, plan: planSchema },
  form: planForm,
  slice: planSlice,
  hooks: lifecycleAdapters,
  stops: { decompose: 'after decompose', intro: 'node intro', leave: 'node leave' },

  tools: (state) => (planSlice.of(state).active ? planTools : []),

  scopes: {
    changeAt({ type, data }) {
      if (type === 'plan/intro') return { id: data.nodeId, label: data.phase }
      return type === 'plan/leave' ? 'leave' : undefined
    },
    stalled: { type: 'plan/finish', data: { outcome: 'stalled' } },
  },

  nextAction(state, core) {
    const { active, plan, current, reply } = planSlice.of(state)
    if (!active || state.turn?.step) return undefined

    if (plan) return current ? inNode(state, plan, current, core) : betweenNodes(state, plan)
    if (reply) return decompose
    return core === 'enter' ? askForPlan : undefined
  },

  defersInput(state, { kind }) {
    const { active, current } = planSlice.of(state)
    const planning = state.turn ? active : strategyOf(state) === 'plan'
    return kind === 'peer' && planning && current?.steps !== 0
  },

  closingEvents(state) {
    const { current } = planSlice.of(state)
    return current ? [plainLeave(current, 'interrupted')] : []
  },
} satisfies Plugin

function inNode(
  state: State,
  plan: Plan,
  run: NodeRun,
  core: CoreActionName | undefined,
): Action | undefined {
  if (run.finished && run.finished !== 'done') return leave(run, run.finished)

  const isOver = run.leaving || core === 'stopping' || (run.finished && !isSteered(state))
  if (!isOver) return undefined
  if (state.turn?.truncated) return leave(run, 'interrupted')

  return plan.simple || planSlice.of(state).reply ? leave(run, 'done') : askForSummary(run)
}

function betweenNodes(state: State, plan: Plan): Action | undefined {
  if (plan.remaining === 'none') return undefined

  const ready = plan.nodes.find((node) => nodeState(plan, node) === 'ready')
  if (ready) return intro(plan, ready)

  return plan.simple && planSlice.of(state).endedWithReply ? undefined : answer(plan)
}

function isSteered({ inbox, turn }: State): boolean {
  const waiting = [...inbox.items, ...(turn?.entering ?? [])]
  return waiting.some(({ message }) => message.source.via === 'steer')
}
