import { count } from '../../lib/numbers'
import type { Fixes, MeasuredSuggestion, Outcome } from './findings'
import type { Sample } from './verdict'

function whereTested({ cases: { tested, isHeldBack } }: Fixes): string {
  return isHeldBack ? `on ${count(tested, 'held-back case')}` : 'on this case'
}

export function describeVerdict({ verdict }: MeasuredSuggestion, fixes: Fixes): string {
  const words = {
    better: `Better ${whereTested(fixes)}`,
    mixed: `Better ${whereTested(fixes)}, but worse on those that passed`,
    worse: 'Worse',
    unsure: 'Not shown to be better',
    'too-many-lost': 'Cannot tell: too many runs have no verdict',
  }
  return verdict ? words[verdict] : 'No verdict yet'
}

export function describeFailures({ passes, runs }: Sample): string {
  return `${runs - passes} of ${runs} fail`
}

/** What the counts leave out, or rest on. */
export function describeCaveats({ lost, lostTo, simulated }: Outcome): string[] {
  return [
    lost > 0 && `${count(lost, 'run')} had no verdict. ${lostTo ?? ''}`.trim(),
    simulated > 0 && `${count(simulated, 'run')} had a simulated result.`,
  ].filter((text) => text !== false)
}

/** Who proposed the edits, and on what they are measured. */
export function describeMethod({ proposer, step, cases }: Fixes): string {
  const { tested, others, isHeldBack } = cases
  const watched = others > 0 ? ` Harm is looked for on ${count(others, 'other case')}.` : ''

  if (step !== undefined)
    return `Proposed by ${proposer}, and measured on fresh reruns from ${step > 1 ? `step ${step}` : 'the start'}.`

  return isHeldBack
    ? `Proposed by ${proposer}, and measured on fresh runs of ${count(tested, 'failing case')} that it did not see.${watched}`
    : `Proposed by ${proposer}, and measured on fresh runs of the one failing case, which it saw.${watched}`
}
