import { groupBy } from '../../../lib/group-by'
import { formatDuration } from '../../../lib/numbers'
import type { Span, StepSpan } from '../../span'
import type { CallOutcome } from '../calls'
import { type Evidence, type Finding, mostBy, nameCall, placeOf, sumBy } from './finding'

const SLOW_MS = 10_000
/** As a multiple of the median step. */
const SLOW_TIMES = 10

/** The request or the call that took most of a slow step. */
interface Culprit {
  readonly span: Span
  readonly call?: CallOutcome
  readonly ms: number
}

const msOf = ({ began, ended = began }: Span): number => ended - began

export function findSlowSteps({ trace, calls }: Evidence): Finding[] {
  // A step that is still running has no time, and nor has one that an import knows only from a history.
  const steps = trace.steps.filter((step) => msOf(step) > 0)
  const times = steps.map(msOf).sort((a, b) => a - b)
  const usualMs = times[Math.floor((times.length - 1) / 2)] ?? 0
  const leastMs = Math.max(SLOW_MS, SLOW_TIMES * usualMs)

  const callsByStep = groupBy(calls, ({ span }) => span.step)
  const culprits = steps
    .filter((step) => msOf(step) >= leastMs)
    .flatMap((step) => culpritOf(step, callsByStep.get(step.step) ?? []) ?? [])

  return Array.from(groupBy(culprits, ({ call }) => call?.name).values(), (group): Finding => {
    const { span, call, ms } = mostBy(group, (culprit) => culprit.ms)
    const took = `took ${formatDuration(ms)}, where a usual step takes ${formatDuration(usualMs)}.`
    const others = group.length > 1 ? ` It made ${group.length} steps slow.` : ''

    return {
      kind: 'slow',
      isFailure: false,
      subject: call && nameCall(call),
      text: `${call ? '' : 'The model '}${took}${others}`,
      places: group.map((culprit) => placeOf(culprit.span)),
      lead: placeOf(span),
      weight: sumBy(group, (culprit) => culprit.ms) / trace.elapsed,
    }
  })
}

/** A step whose time went on retries, or on many calls, has none. */
function culpritOf(step: StepSpan, calls: readonly CallOutcome[]): Culprit | undefined {
  const parts: Culprit[] = calls.map((call) => ({ span: call.span, call, ms: call.ms }))
  if (step.request) parts.push({ span: step.request, ms: msOf(step.request) })

  const [longest] = parts.sort((a, b) => b.ms - a.ms)
  return longest && longest.ms >= msOf(step) / 2 ? longest : undefined
}
