import type { Cause, Doubt } from '../../cause/search/cause'
import { describeCause } from '../../cause/search/describe-cause'
import { recordingOf } from '../../experiments/reruns/recording'
import { callsMade } from '../../experiments/running/outcome'
import type { Result } from '../../formats/result'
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

type Spent = Pick<Result, 'tokens' | 'cost'>

/** What `--json` prints. */
export function findingsAsJson(cause: Cause, { tokens, cost }: Spent): object {
  const { examples, lastStep, ...fields } = cause
  const { headline, details } = describeCause(cause)

  return { ...fields, tokens, cost: cost ?? null, message: [headline, ...details].join(' ') }
}

export function describeFindings(cause: Cause, spent: Spent, plan: Plan): string {
  const { headline, details } = describeCause(cause)
  const deeds = cause.verdict === 'step' ? describeStep(cause.step, plan) : []
  const isOpen = cause.verdict === 'unsure' && !cause.stopped
  const hint = (isOpen && HINTS[cause.doubt.kind]) || []

  return [
    [headline, ...deeds.map((deed) => `  ${deed}`), ...details, hint].flat(),
    ...(cause.runs > 0 ? [tableOf(cause), [describeSpend(cause, spent)]] : []),
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n')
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

function describeSpend({ runs }: Cause, { tokens, cost }: Spent): string {
  const figures = [tokens > 0 && describeTokens(tokens), cost && formatCost(cost)]

  return `${[count(runs, 'rerun'), ...figures].filter(Boolean).join(', ')}.`
}
