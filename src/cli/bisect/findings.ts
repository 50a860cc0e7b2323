import type { Cause, Doubt } from '../../cause/search/cause'
import { describeCause } from '../../cause/search/describe-cause'
import { recordingOf } from '../../experiments/reruns/recording'
import { callsMade } from '../../experiments/running/outcome'
import type { Budget } from '../../experiments/running/pace'
import { count, describeTokens, formatCost } from '../../lib/numbers'
import { head } from '../../lib/shorten'
import { textOf } from '../../log/message'
import { contentAt } from '../../trace/span'
import { answeredRequest } from '../../trace/steps'
import { alignColumns } from '../align-columns'
import type { Plan } from './plan'

const SHOWN = { chars: 300, calls: 5 }

/** What to try at the command line. */
const HINTS: Partial<Record<Doubt['kind'], string>> = {
  'too-few-runs': 'Allow more with --max-runs.',
  'missing-results':
    'Pass --simulate to have the model make up such results, or rerun your own agent with -- COMMAND.',
}

/** What `--json` prints. */
export function findingsAsJson(cause: Cause, budget: Budget): object {
  const { tokens, cost } = spentOn(cause, budget)
  const { examples, lastStep, ...fields } = cause
  const { headline, details } = describeCause(cause)

  return { ...fields, tokens, cost: cost ?? null, message: [headline, ...details].join(' ') }
}

export function describeFindings(cause: Cause, budget: Budget, plan: Plan): string {
  const { headline, details } = describeCause(cause)
  const deeds = cause.verdict === 'step' ? describeStep(cause.step, plan) : []

  return [
    [headline, ...deeds.map((deed) => `  ${deed}`), ...details, ...hintFor(cause, budget)],
    cause.runs > 0 ? tableOf(cause) : [],
    cause.runs > 0 || budget.spent.tokens > 0 ? [describeSpend(cause, budget)] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}

function hintFor(cause: Cause, { reached }: Budget): string[] {
  if (cause.verdict !== 'unsure') return []
  if (cause.stopped) return reached ? ['Allow more with --cap-cost or --cap-tokens.'] : []

  const hint = HINTS[cause.doubt.kind]
  return hint ? [hint] : []
}

/** What the model said and called in a step of the recording. */
function describeStep(step: number, { grid: { start } }: Plan): string[] {
  const span = start && recordingOf(start).trace.steps[step - 1]
  const reply = span && answeredRequest(span)
  if (!reply) return []

  const text = shortLine(textOf(contentAt(reply, Infinity)?.content ?? []))
  const calls = callsMade(reply, 0).map((call) => shortLine(`${call.name} ${call.arguments}`))
  const more = calls.length - SHOWN.calls

  return [
    ...(text ? [`It said: ${text}`] : []),
    ...calls.slice(0, SHOWN.calls).map((call) => `It called: ${call}`),
    ...(more > 0 ? [`And ${count(more, 'more call')}.`] : []),
  ]
}

function shortLine(text: string): string {
  return head(text.replace(/\s+/g, ' ').trim(), SHOWN.chars)
}

function tableOf({ byStep }: Cause): string[] {
  const width = byStep.some(({ errors }) => errors > 0) ? 3 : 2
  const rows = byStep.map(({ step, fails, runs, errors }) => [
    String(step),
    `${fails}/${runs}`,
    String(errors),
  ])
  return alignColumns(
    [['From step', 'Failed', 'Not graded'], ...rows].map((row) => row.slice(0, width)),
  )
}

function describeSpend(cause: Cause, budget: Budget): string {
  const { tokens, cost } = spentOn(cause, budget)
  const figures = [tokens > 0 && describeTokens(tokens), cost && formatCost(cost)]

  return `${[count(cause.runs, 'rerun'), ...figures].filter(Boolean).join(', ')}.`
}

/** `cost` is absent if some tokens have no price, or if the server counted none. */
function spentOn({ byStep }: Cause, { spent }: Budget): { tokens: number; cost?: number } {
  const { tokens, unpriced, cost } = spent
  const isUncounted = tokens === 0 && byStep.some(({ runs }) => runs > 0)

  return unpriced > 0 || isUncounted ? { tokens } : { tokens, cost }
}
