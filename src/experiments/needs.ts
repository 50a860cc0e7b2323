import { variablesIn } from '../agent/prompt'
import { type AgentFile, agentIn, agentSchema } from '../formats/agent-file'
import { kindOf } from '../formats/assertion'
import {
  type Permission,
  permissionsOf,
  type SecretUse,
  secretsOfAgent,
} from '../formats/permissions'
import { defaultsOf, type ToolEntry, toolKindOf } from '../tools/entries'
import type { Grid } from './grid'

/** What the user has to give or allow before an experiment can run unattended. */
export interface Needs {
  readonly permissions: Permission[]
  readonly secrets: SecretUse[]
  /** The tools that ask first, or may change things outside. */
  readonly approvals: string[]
  /** Why it cannot run at all. */
  readonly problem: string | undefined
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]
}

/** Every agent that a run can have: each variant's, also after its edits, and the judge. */
function agentsIn({ columns, judge, experiment }: Grid): AgentFile[] {
  const edited = columns.flatMap(({ agent, variant }) =>
    (variant.edits ?? []).flatMap(({ type, data }) =>
      type === 'session/config' ? agentIn({ ...agent, ...data.changes }) : [],
    ),
  )
  const isJudged = experiment.assert.some((assertion) => kindOf(assertion).type === 'llm-rubric')

  return [
    ...columns.map(({ agent }) => agent),
    ...edited,
    ...(isJudged ? [agentSchema.parse({ model: judge })] : []),
  ]
}

/** The code of the `javascript` assertions. Where a case gives all of it, that is what the user must see. */
export function conditionsIn({ experiment, rows }: Grid): string[] {
  const codes = experiment.assert.flatMap((assertion, index) => {
    if (kindOf(assertion).type !== 'javascript') return []

    const code = String(assertion.value)
    const isFromCase = variablesIn(code).length === 1 && /^\{\{[^{}]*\}\}$/.test(code.trim())
    return isFromCase ? rows.flat().map(({ checks }) => String(checks[index]?.value)) : [code]
  })
  return [...new Set(codes)]
}

export function needsOf(grid: Grid): Needs {
  const { mode, fallback } = grid.experiment
  const agents = agentsIn(grid)
  const tools =
    mode === 'reply'
      ? []
      : agents.flatMap((agent) => agent.tools).filter(({ enabled }) => enabled !== false)
  const named = (test: (tool: ToolEntry) => unknown): string[] => [
    ...new Set(tools.filter(test).map(({ name }) => name)),
  ]

  const manual = named((tool) => toolKindOf(tool).waits)
  const nameless = agents.find(({ model }) => model.api !== 'demo' && !(model.id && model.baseUrl))
  const conditions = conditionsIn(grid).map(
    (text): Permission => ({ kind: 'condition', name: '', text }),
  )
  const waits = manual.length > 0 && fallback === undefined

  return {
    permissions: distinct([
      ...agents.flatMap(permissionsOf).filter(({ kind }) => mode === 'run' || kind !== 'tool'),
      ...conditions,
    ]),
    secrets: distinct(
      agents.flatMap((agent) => secretsOfAgent(mode === 'run' ? agent : { ...agent, tools: [] })),
    ),
    approvals: named((tool) => tool.ask || defaultsOf(tool).ask),
    problem: waits
      ? `A call to "${manual.join('" or "')}" would wait for a person. Set a fallback result, under Running.`
      : nameless && 'A model needs both a base URL and a name.',
  }
}
