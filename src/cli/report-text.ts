import { groupBy } from '../lib/group-by'
import { describeTokens, formatTokens } from '../lib/numbers'
import { head, oneLine } from '../lib/shorten'
import type { Overview, StepContext } from '../trace/overview'
import { CONTEXT_PARTS, PART_NAMES } from '../trace/overview/context'
import { FINDING_LABELS, type Finding, mostBy } from '../trace/overview/findings/finding'
import {
  type Columns,
  describeFinding,
  describeSteps,
  filledColumns,
  headlinesOf,
  NO_FINDINGS,
  RESULT_TOKENS_NOTE,
  SUB_AGENT_COLUMNS,
  SUB_AGENTS_NOTE,
  TOOL_COLUMNS,
} from '../trace/overview/wording'
import { alignColumns } from './align-columns'

const NAME_CHARS = 40

export interface ReportedSession {
  readonly id: string
  /** The session that started this sub-agent. */
  readonly parent: string | undefined
  readonly title: string
  readonly overview: Overview
}

/** The Overview panel's sections as text, for each session. */
export function reportText(sessions: readonly ReportedSession[]): string {
  const byParent = groupBy(sessions, ({ parent }) => parent)
  return sessions
    .map((session) => sessionText(session, byParent.get(session.id) ?? []))
    .join('\n\n\n')
}

function sessionText(session: ReportedSession, subAgents: readonly ReportedSession[]): string {
  const { id, parent, title, overview } = session
  const { findings, context, tools, filesChanged } = overview
  const totals = headlinesOf(overview).map(({ value, label }) =>
    /^\d/.test(label) ? `${value}, ${label}` : `${value} ${label}`,
  )

  const sections = [
    [`${parent ? 'Sub-agent: ' : ''}${oneLine(title)} (${id})`, totals.join(' · ')],
    section('Findings', findings.length > 0 ? findings.map(findingLine) : [NO_FINDINGS]),
    section('Context', contextLines(context)),
    table(
      'By tool',
      TOOL_COLUMNS,
      tools.map((tool) => [tool.name, tool]),
      RESULT_TOKENS_NOTE,
    ),
    table(
      'By sub-agent',
      SUB_AGENT_COLUMNS,
      subAgents.map((subAgent) => [subAgent.title, subAgent.overview]),
      SUB_AGENTS_NOTE,
    ),
    section('Files changed', filesChanged),
  ]
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : []
}

function findingLine(finding: Finding): string {
  return `${FINDING_LABELS[finding.kind]}, ${describeSteps(finding)}: ${describeFinding(finding)}`
}

/** The first step, the largest and the last. */
function contextLines(context: readonly StepContext[]): string[] {
  if (context.length === 0) return []

  const largest = mostBy(context, ({ tokens }) => tokens)
  const chosen = new Set([...context.slice(0, 1), largest, ...context.slice(-1)])
  const compacted = context.filter(({ isCompacted }) => isCompacted).map(({ step }) => step)

  const lines = Array.from(chosen, ({ step, tokens, isEstimate, parts }) => {
    const shares = PART_NAMES.filter((part) => parts[part] > 0).map(
      (part) => `${CONTEXT_PARTS[part].toLowerCase()} ~${formatTokens(Math.round(parts[part]))}`,
    )
    const which = step === largest.step && chosen.size > 1 ? ', the largest' : ''
    return `Step ${step}${which}: ${isEstimate ? '~' : ''}${describeTokens(tokens)} (${shares.join(', ')})`
  })
  return compacted.length > 0 ? [...lines, `Compacted before step ${compacted.join(', ')}`] : lines
}

function table<Row>(
  heading: string,
  columns: Columns<Row>,
  rows: readonly (readonly [name: string, figures: Row])[],
  note: string,
): string[] {
  if (rows.length === 0) return []

  const filled = filledColumns(
    columns,
    rows.map(([, figures]) => figures),
  )
  const cells = rows.map(([name, figures]) => [
    `  ${head(oneLine(name), NAME_CHARS)}`,
    ...filled.map(([, read]) => read(figures)),
  ])
  const lines = alignColumns([[heading, ...filled.map(([name]) => name)], ...cells])
  const hasTokens = filled.some(([name]) => /tokens/i.test(name))

  return hasTokens ? [...lines, `  ${note}`] : lines
}
