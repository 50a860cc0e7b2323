import { type AgentFile, agentIn, agentSchema } from '../../formats/agent-file'
import {
  type Permission,
  permissionsOf,
  type SecretUse,
  secretsOfAgent,
} from '../../formats/permissions'
import { stringifyJson } from '../../lib/json'
import type { Model } from '../../log/request'
import { needsApproval, type ToolEntry } from '../../tools/entries'
import { asksJudge } from '../grading/checks'
import { type Grid, simulatesIn } from '../grid'
import { gradesRecording } from '../reruns/recording'
import { laterAgentsOf } from '../reruns/rerun-agent'

/** What the user has to give or allow before an experiment can run unattended. */
export interface Needs {
  readonly permissions: Permission[]
  readonly secrets: SecretUse[]
  /** The models that it would ask, the judge and simulated users among them. */
  readonly models: Model[]
  /** The tools that ask first, or may change things outside. Reruns that simulate results never run those. */
  readonly approvals: string[]
  /** Why it cannot run at all. */
  readonly problem: string | undefined
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [stringifyJson(item), item])).values()]
}

/** Every agent of ours that a run can have: each variant's, also after its edits, the judge and the simulated users. */
function agentsIn(grid: Grid): AgentFile[] {
  const { judge, experiment } = grid
  const columns = experiment.command || gradesRecording(experiment) ? [] : grid.columns
  const edited = columns.flatMap(({ agent, variant }) =>
    (variant.edits ?? []).flatMap(({ type, data }) =>
      type === 'session/config' ? agentIn({ ...agent, ...data.changes }) : [],
    ),
  )
  const users = new Set(
    grid.cells.flatMap(({ pairing }) => pairing.conversation?.user?.model ?? []),
  )
  const helpers = distinct([...(isJudged(grid) ? [judge] : []), ...users])

  return [
    ...columns.map(({ agent }) => agent),
    ...edited,
    ...columns.flatMap((column) => laterAgentsOf(experiment, column)),
    ...helpers.map((model) => agentSchema.parse({ model })),
  ]
}

/** The code of the `javascript` assertions, as the user must see it before it runs. */
export function conditionsIn({ rows }: Grid): string[] {
  const checks = rows.flat().flatMap((pairing) => pairing.checks)
  return [...new Set(checks.flatMap(({ permission }) => permission ?? []))]
}

export function isJudged({ rows }: Grid): boolean {
  return rows.flat().some(({ checks }) => checks.some(asksJudge))
}

/** `others` are further models that will be asked. */
export function needsOf(grid: Grid, others: readonly Model[] = []): Needs {
  const { mode, fromStep } = grid.experiment
  const holdsToolsBack = fromStep !== undefined && grid.columns.every(simulatesIn)
  const agents = [...agentsIn(grid), ...others.map((model) => agentSchema.parse({ model }))]
  const tools =
    mode === 'reply'
      ? []
      : agents.flatMap((agent) => agent.tools).filter(({ enabled }) => enabled !== false)
  const named = (test: (tool: ToolEntry) => unknown): string[] => [
    ...new Set(tools.filter(test).map(({ name }) => name)),
  ]

  const nameless = agents.find(({ model }) => model.api !== 'demo' && !(model.id && model.baseUrl))
  const conditions = conditionsIn(grid).map(
    (text): Permission => ({ kind: 'condition', name: '', text }),
  )
  const unreachable = nameless && 'A model needs both a base URL and a name.'

  return {
    permissions: distinct([
      ...agents.flatMap(permissionsOf).filter(({ kind }) => mode === 'run' || kind !== 'tool'),
      ...conditions,
    ]),
    secrets: distinct(
      agents.flatMap((agent) => secretsOfAgent(mode === 'run' ? agent : { ...agent, tools: [] })),
    ),
    models: distinct(agents.map(({ model }) => model)),
    approvals: holdsToolsBack ? [] : named(needsApproval),
    problem: grid.refusal ?? unreachable,
  }
}
