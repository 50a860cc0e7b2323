import { defineSlice } from '../../agent/slice'
import type { State } from '../../agent/state'
import type { EventData, LogEvent } from '../../log/events'
import { callsOf, isEmpty } from '../../log/message'
import type { Model } from '../../log/request'
import type { PlanNode } from './dag'
import type { NodeOutcome } from './events'
import { foldRun, type NodeRun, newRun } from './node-run'
import { strategyOf } from './settings'

export interface Plan {
  readonly decision: EventData['plan/decompose']['decision']
  readonly reason: string
  nodes: readonly PlanNode[]
  simple: boolean
  revision: number
  /** The revision that last added or changed each node. */
  revised: Map<string, number>
  runs: Map<string, NodeRun>
  /** What is still to come. `none` also follows max-tokens and a concluding tool. */
  remaining: 'nodes' | 'answer' | 'none'
}

export interface PlanState {
  /** The open turn began under the plan strategy. */
  active: boolean
  /** The surface id of the turn's first message. */
  turnStart: number
  /** The latest turn's plan. */
  plan: Plan | undefined
  current: NodeRun | undefined
  /** A side reply that has not been acted on. */
  reply: EventData['request/reply'] | undefined
  rejected: EventData['plan/reject'] | undefined
  /** The model that the latest side request went to, if that request had a schema. */
  schemaSentTo: string | undefined
  /** The model that refused a request with a schema, and is asked without one. */
  schemaRefusedBy: string | undefined
  endedWithReply: boolean
  nodesBegun: number
  lastSummary: string | undefined
}

export type NodeState = NodeOutcome | 'waiting' | 'ready' | 'running'

export const planSlice = defineSlice<PlanState>(
  () => ({
    active: false,
    turnStart: 0,
    plan: undefined,
    current: undefined,
    reply: undefined,
    rejected: undefined,
    schemaSentTo: undefined,
    schemaRefusedBy: undefined,
    endedWithReply: false,
    nodesBegun: 0,
    lastSummary: undefined,
  }),
  (slice, event, state) => {
    foldPlanning(slice, event, state)
    if (slice.plan) foldWalk(slice, slice.plan, event, state)
    if (slice.current) foldRun(slice.current, event)
  },
)

/** The plan of the latest turn, if it has one. */
export function planOf(state: State): Plan | undefined {
  return planSlice.of(state).plan
}

export function nodeState({ runs, remaining }: Plan, node: PlanNode): NodeState {
  const run = runs.get(node.id)
  if (run) return run.outcome ?? 'running'
  if (remaining !== 'nodes') return 'skipped'
  return node.depends_on.every((id) => runs.get(id)?.outcome) ? 'ready' : 'waiting'
}

export function modelKey({ baseUrl, id }: Model): string {
  return `${baseUrl} ${id}`
}

function foldPlanning(slice: PlanState, { type, data }: LogEvent, state: State): void {
  switch (type) {
    case 'turn/start':
      slice.active = strategyOf(state) === 'plan'
      slice.turnStart = state.surface.nextId
      slice.plan = undefined
      slice.reply = undefined
      slice.rejected = undefined
      break
    case 'turn/end':
      slice.active = false
      break
    case 'request/open':
      slice.schemaSentTo = data.schema && modelKey(data.config)
      break
    case 'request/reply':
      if (data.purpose === 'decompose' || data.purpose === 'summary') foldReply(slice, data)
      break
    case 'plan/reject':
      slice.rejected = data
      slice.reply = undefined
      break
    case 'plan/decompose':
      slice.reply = undefined
      slice.plan = {
        decision: data.decision,
        reason: data.reason,
        nodes: data.dag,
        simple: data.decision !== 'dag',
        revision: 0,
        revised: new Map(),
        runs: new Map(),
        remaining: 'nodes',
      }
  }
}

/** A refusal may be of the schema, so it is no reply yet. If the request is refused without one too, it was not. */
function foldReply(slice: PlanState, reply: EventData['request/reply']): void {
  const isRefusal = reply.error?.kind === 'bad-request' || reply.error?.kind === 'bad-reply'

  if (isRefusal) slice.schemaRefusedBy = slice.schemaSentTo
  if (!isRefusal || slice.schemaSentTo === undefined) slice.reply = reply
}

function foldWalk(slice: PlanState, plan: Plan, event: LogEvent, state: State): void {
  const { type, data, seq } = event

  switch (type) {
    case 'plan/intro':
      slice.current = newRun(data, seq, state)
      slice.endedWithReply = false
      slice.nodesBegun++
      plan.runs.set(data.nodeId, slice.current)
      break
    case 'assistant/message':
      slice.endedWithReply =
        !isEmpty(data.message.content) && callsOf(data.message.content).length === 0
      break
    case 'step/end':
      if (state.turn?.truncated || state.turn?.concluded) plan.remaining = 'none'
      break
    case 'plan/leave':
      slice.lastSummary = `${data.verb} ${data.object}`.trim()
      if (slice.current) slice.current.outcome = data.outcome
      if (slice.current) slice.current.summary = slice.lastSummary
      if (data.skipRest && plan.remaining === 'nodes') plan.remaining = 'answer'
      slice.current = undefined
      slice.reply = undefined
      break
    case 'plan/revise':
      revise(plan, event, state)
      break
    case 'plan/answer':
    case 'turn/end':
      plan.remaining = 'none'
  }
}

function revise(plan: Plan, { data, seq }: LogEvent<'plan/revise'>, state: State): void {
  const before = new Map(plan.nodes.map((node) => [node.id, JSON.stringify(node)]))
  plan.nodes = data.dag
  plan.revision = data.revision
  plan.simple &&= data.dag.length === 1

  for (const node of data.dag) {
    if (before.get(node.id) !== JSON.stringify(node)) plan.revised.set(node.id, data.revision)
    before.delete(node.id)
  }
  for (const removed of before.keys()) plan.runs.delete(removed)

  const { action, nodeId } = data
  if (action === 'edit') followEdit(plan)
  if (action !== 'mark_done' || nodeId === undefined) return

  const run = plan.runs.get(nodeId)
  if (run) {
    run.finished = 'done'
  } else {
    const marked = newRun({ nodeId, phase: nodeId, description: '' }, seq, state)
    plan.runs.set(nodeId, { ...marked, outcome: 'done', summary: 'Marked done' })
  }
}

/** A node that the user has described needs its prompt, which simple mode would leave out. */
function followEdit(plan: Plan): void {
  plan.simple &&= plan.revised.size === 0

  for (const { id, description } of plan.nodes) {
    const run = plan.runs.get(id)
    if (run && !run.outcome) run.description = description
  }
}
