import { usageOf } from '../../agent/charge'
import { defineSlice } from '../../agent/slice'
import type { State } from '../../agent/state'
import type { EventData, LogEvent } from '../../log/events'
import { callsOf, isEmpty } from '../../log/message'
import { addUsage, type Usage } from '../../log/request'
import type { PlanNode } from './dag'
import type { NodeOutcome } from './events'
import { strategyOf } from './settings'

export interface NodeRun {
  readonly nodeId: string
  readonly phase: string
  readonly description: string
  /** The seq of its intro, or of the revision that marked it done. */
  readonly seq: number
  /** The surface id of its first message. */
  readonly firstMessage: number
  readonly usage: Usage
  steps: number
  /** Set once it wants no more steps. */
  finished: NodeOutcome | undefined
  /** Its summary has been asked for, so steering no longer keeps it open. */
  leaving: boolean
  outcome: NodeOutcome | undefined
  summary: string | undefined
}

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
  /** The latest turn's plan. */
  plan: Plan | undefined
  current: NodeRun | undefined
  /** A side reply that has not been acted on. */
  reply: EventData['request/reply'] | undefined
  rejected: EventData['plan/reject'] | undefined
  endedWithReply: boolean
  nodesBegun: number
  lastSummary: string | undefined
}

export type NodeState = NodeOutcome | 'waiting' | 'ready' | 'running'

export const planSlice = defineSlice<PlanState>(
  () => ({
    active: false,
    plan: undefined,
    current: undefined,
    reply: undefined,
    rejected: undefined,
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

function foldPlanning(slice: PlanState, { type, data }: LogEvent, state: State): void {
  switch (type) {
    case 'turn/start':
      slice.active = strategyOf(state) === 'plan'
      slice.plan = undefined
      slice.reply = undefined
      slice.rejected = undefined
      break
    case 'turn/end':
      slice.active = false
      break
    case 'request/reply':
      if (data.purpose === 'decompose' || data.purpose === 'summary') slice.reply = data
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

function foldRun(run: NodeRun, event: LogEvent): void {
  addUsage(run.usage, usageOf(event))

  if (event.type === 'step/start') {
    run.steps++
    run.finished = undefined
  }
  if (event.type === 'plan/finish') run.finished = event.data.outcome
  if (event.type === 'request/open' && event.data.purpose === 'summary') run.leaving = true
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
  if (action !== 'mark_done' || nodeId === undefined) return

  const run = plan.runs.get(nodeId)
  if (run) {
    run.finished = 'done'
  } else {
    const marked = newRun({ nodeId, phase: nodeId, description: '' }, seq, state)
    plan.runs.set(nodeId, { ...marked, outcome: 'done', summary: 'Marked done' })
  }
}

function newRun(
  { nodeId, phase, description }: Pick<NodeRun, 'nodeId' | 'phase' | 'description'>,
  seq: number,
  { surface }: State,
): NodeRun {
  return {
    nodeId,
    phase,
    description,
    seq,
    firstMessage: surface.nextId,
    usage: { inputTokens: 0, outputTokens: 0 },
    steps: 0,
    finished: undefined,
    leaving: false,
    outcome: undefined,
    summary: undefined,
  }
}
