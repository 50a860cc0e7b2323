import type { State } from '../../agent/state'
import type { Draft } from '../../log/events'
import { type Content, type Message, textContent, textOf } from '../../log/message'
import type { SurfaceItem } from '../../log/surface'
import { dagProblem, type PlanNode } from './dag'
import { nodePrompt } from './prompts'
import { planSettingsOf } from './settings'
import { type Plan, planSlice } from './state'

const EARLIER = 'Step back to a stop before its intro, and change it there'

/** Why the plan cannot be revised to `nodes`, by the model or by the user, if it cannot. */
export function revisionProblem(state: State, nodes: PlanNode[]): string | undefined {
  const running = planSlice.of(state).current?.nodeId

  if (running !== undefined && !nodes.some(({ id }) => id === running)) {
    return `the running node "${running}" must stay in the plan`
  }
  return dagProblem(nodes, planSettingsOf(state).maxNodes)
}

/** The plan that is being walked, if a node that is added to it now would still run. */
export function editablePlan(state: State): Plan | undefined {
  const { active, plan } = planSlice.of(state)
  return active && plan?.remaining === 'nodes' && !state.turn?.stopping ? plan : undefined
}

/** The events with which the user revises the plan. Throws if the walk could not follow the revision. */
export function revisePlan(state: State, dag: PlanNode[]): Draft[] {
  const plan = editablePlan(state)
  if (!plan) {
    throw new Error('No plan is being walked at this stop. Step back to a stop before its answer.')
  }

  const prompt = openPrompt(state, plan)
  const problem =
    revisionProblem(state, dag) ??
    plan.nodes.map((node) => tooLate(plan, node, dag, prompt?.nodeId)).find(Boolean)
  if (problem) throw new Error(`The plan is unchanged: ${problem}.`)

  const data = { action: 'edit', revision: plan.revision + 1, dag }
  const running = dag.find(({ id }) => id === prompt?.nodeId)
  const text = running && nodePrompt(state, { ...plan, nodes: dag }, running)

  return [
    { type: 'plan/revise', data },
    ...(prompt && text !== undefined && text !== prompt.text ? [prompt.reword(text)] : []),
  ]
}

/** What `dag` changes about a node that has gone too far for that change. `openId` can still be told. */
function tooLate(
  { runs }: Plan,
  node: PlanNode,
  dag: readonly PlanNode[],
  openId: string | undefined,
): string | undefined {
  const run = runs.get(node.id)
  if (!run) return undefined

  const edited = dag.find(({ id }) => id === node.id)
  const stage = `"${node.id}" ${run.outcome ? 'is over' : 'has begun'}`
  if (!edited) return `${stage}, so it must stay. ${EARLIER}`

  if (edited.description !== node.description && node.id !== openId) {
    return `${stage}, so the model would not be told a new description. ${EARLIER}`
  }

  const unmet = edited.depends_on.find(
    (id) => !node.depends_on.includes(id) && (runs.get(id)?.seq ?? Infinity) > run.seq,
  )
  return unmet && `${stage}, so it cannot wait for "${unmet}". ${EARLIER}`
}

interface OpenPrompt {
  readonly nodeId: string
  readonly text: string
  reword(text: string): Draft
}

/** The running node's prompt, as long as the model has not replied to it and the user has not reworded it. */
function openPrompt(state: State, plan: Plan): OpenPrompt | undefined {
  const { current: run } = planSlice.of(state)
  const { turn, surface } = state
  const node = plan.nodes.find(({ id }) => id === run?.nodeId)
  if (!run || !node || !turn || run.steps > (turn.step?.request ? 1 : 0)) return undefined

  const known = { nodeId: node.id, text: nodePrompt(state, plan, node) }
  const isPrompt = ({ content }: Pick<Message, 'content'>): boolean =>
    textOf(content) === known.text

  const index = turn.entering.findIndex(({ message }) => isPrompt(message))
  if (index >= 0) return { ...known, reword: (text) => rewordEntering(index, textContent(text)) }

  const item = surface.items.find(({ id, message }) => id >= run.firstMessage && isPrompt(message))
  return item && { ...known, reword: (text) => rewordEntered(item, textContent(text)) }
}

function rewordEntering(index: number, content: Content): Draft {
  return { type: 'step/edit', data: { index, content } }
}

function rewordEntered({ id, message }: SurfaceItem, content: Content): Draft {
  const messages = [{ id, message: { ...message, content } }]
  return { type: 'surface/replace', data: { first: id, last: id, messages, reason: 'edit' } }
}
