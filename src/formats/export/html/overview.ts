import { formatTokens } from '../../../lib/numbers'
import type { Overview, StepContext } from '../../../trace/overview'
import { chartOf } from '../../../trace/overview/chart'
import { CONTEXT_PARTS } from '../../../trace/overview/context'
import { FINDING_LABELS, type Finding } from '../../../trace/overview/findings/finding'
import {
  type Columns,
  describeSteps,
  filledColumns,
  headlinesOf,
  NO_FINDINGS,
  RESULT_TOKENS_NOTE,
  TOOL_COLUMNS,
} from '../../../trace/overview/wording'
import type { Trace } from '../../../trace/trace'
import type { Anchors } from './anchors'
import { withoutDeleted } from './deleted'
import { type Markup, markup } from './markup'
import { timelineFigure } from './timeline-figure'

interface Row<Figures> {
  readonly name: string
  readonly anchor: string
  readonly figures: Figures
}

/** The Overview panel, but for its sub-agents, which are known only later. */
export function overviewSections(overview: Overview, trace: Trace, anchors: Anchors): Markup {
  const { findings, context, tools, filesChanged } = withoutDeleted(overview, trace)
  const headlines = headlinesOf(overview).map(
    ({ value, label }) => markup`<li><b>${value}</b> ${label}</li>`,
  )
  const found = findings.map((finding) => findingItem(finding, anchors))
  const rows = tools.map((tool) => ({
    name: tool.name,
    anchor: anchors.at(tool.seq),
    figures: tool,
  }))
  const files = filesChanged.map((path) => markup`<li><code>${path}</code></li>`)

  return markup`<ul class="headlines">${headlines}</ul>
<h3>Findings</h3>${found.length > 0 ? markup`<ol class="findings">${found}</ol>` : markup`<p>${NO_FINDINGS}</p>`}
${context.length > 1 && contextFigure(context)}
${timelineFigure(trace, anchors)}
${table('By tool', TOOL_COLUMNS, rows, RESULT_TOKENS_NOTE)}
${files.length > 0 && markup`<h3>Files changed</h3><ul>${files}</ul>`}`
}

function findingItem(finding: Finding, anchors: Anchors): Markup {
  const { kind, isFailure, subject, text, lead } = finding

  return markup`<li><mark class="${isFailure && 'error'}">${FINDING_LABELS[kind]}</mark>
<span>${subject && markup`<code>${subject}</code> `}${text}</span>
<a href="#${anchors.at(lead.seq)}">${describeSteps(finding)}</a></li>`
}

function contextFigure(context: readonly StepContext[]): Markup {
  const { top, slots, layers } = chartOf(context)
  const paths = layers.map(({ part, path }) => markup`<path data-part="${part}" d="${path}"/>`)
  const legend = layers.map(
    ({ part }) => markup`<span><i data-part="${part}"></i>${CONTEXT_PARTS[part]}</span> `,
  )

  return markup`<h3>Context at each step</h3><figure class="chart">
<div class="scale"><span>${formatTokens(top)}</span><span>${formatTokens(top / 2)}</span><span>0</span></div>
<svg role="img" aria-label="Context at each step" viewBox="0 0 1 1" preserveAspectRatio="none">${paths}</svg>
<div class="steps" style="width:${(100 * context.length) / slots}%"><span>${context[0]?.step}</span><span>${context.at(-1)?.step}</span></div>
<figcaption>${legend}· The parts are estimates.</figcaption></figure>`
}

export function table<Figures>(
  heading: string,
  columns: Columns<Figures>,
  rows: readonly Row<Figures>[],
  note: string,
): Markup | false {
  const filled = filledColumns(
    columns,
    rows.map(({ figures }) => figures),
  )
  const lines = rows.map(({ name, anchor, figures }) => {
    const cells = filled.map(([, read]) => markup`<td>${read(figures)}</td>`)
    return markup`<tr><th scope="row"><a href="#${anchor}">${name}</a></th>${cells}</tr>`
  })
  const headings = filled.map(([name]) => markup`<th>${name}</th>`)

  return (
    rows.length > 0 &&
    markup`<table class="figures"><thead><tr><th>${heading}</th>${headings}</tr></thead><tbody>${lines}</tbody></table><small>${note}</small>`
  )
}
