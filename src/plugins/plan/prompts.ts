import { fillPrompt } from '../../agent/prompt'
import type { State } from '../../agent/state'
import { headAndTail } from '../../lib/shorten'
import { textOf, type UserMessage } from '../../log/message'
import type { PlanNode } from './dag'
import { planSettingsOf } from './settings'
import { nodeState, type Plan, planSlice } from './state'

const WHOLE_PLAN_NODES = 12
const COMING_NODES = 2

/** A long message is restated by this many characters from each of its ends. */
const RESTATED_CHARS = 1000

export function nodePrompt(state: State, plan: Plan, node: PlanNode): string {
  return fillPrompt(planSettingsOf(state).nodePrompt, state, {
    node: node.id,
    description: node.description,
    plan: statusOf(plan, nodesAround(plan, node), node.id),
  })
}

export function answerPrompt(state: State, plan: Plan): string {
  return fillPrompt(planSettingsOf(state).answerPrompt, state, {
    plan: statusOf(plan),
    request: requestOf(state),
  })
}

/** The message that opened the turn, and the steering since, as they now stand. */
function requestOf(state: State): string {
  const { turnStart } = planSlice.of(state)
  const entered = state.surface.items.flatMap(({ id, message }): UserMessage[] =>
    id >= turnStart && message.role === 'user' ? [message] : [],
  )

  return [...entered, ...(state.turn?.entering ?? []).map(({ message }) => message)]
    .filter(({ source: { via } }) => via === 'followup' || via === 'steer')
    .map(({ content }) => headAndTail(textOf(content), RESTATED_CHARS))
    .join('\n\n')
}

function statusOf(plan: Plan, nodes = plan.nodes, running?: string): string {
  const lines = nodes.map((node) => {
    const state = node.id === running ? 'running' : nodeState(plan, node)
    return `- ${node.id} (${state}): ${plan.runs.get(node.id)?.summary ?? node.description}`
  })
  const hidden = plan.nodes.length - nodes.length
  return (hidden > 0 ? [...lines, `- and ${hidden} other nodes`] : lines).join('\n')
}

/** Each node's prompt stays in the history, so listing all of a big plan in each would flood it. */
function nodesAround(plan: Plan, { id, depends_on }: PlanNode): readonly PlanNode[] {
  if (plan.nodes.length <= WHOLE_PLAN_NODES) return plan.nodes

  const coming = plan.nodes.filter((node) => node.id !== id && !plan.runs.has(node.id))
  const shown = new Set([
    id,
    ...depends_on,
    ...coming.slice(0, COMING_NODES).map((node) => node.id),
  ])
  return plan.nodes.filter((node) => shown.has(node.id))
}
