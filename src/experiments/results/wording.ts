import { holdsAssertions } from '../../formats/case'
import type { Result, Status } from '../../formats/result'
import { count } from '../../lib/numbers'
import type { Cell, Pairing } from '../grid'
import type { RerunStart } from '../reruns/recording'
import { DEFAULT_VARIANT } from '../versions'
import type { Counts, Summary } from './report'
import type { Comparison, Interval, Tally } from './statistics'

export const STATUS_WORDS: Record<Status, string> = {
  pass: 'passed',
  fail: 'failed',
  error: 'error',
  unscored: 'unscored',
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`
}

export function describeRate({ value, low, high }: Interval): string {
  return `${percent(value)} (${Math.round(100 * low)}–${percent(high)})`
}

export function describeTally({ passes, runs }: Tally): string {
  return runs > 0 ? `${percent(passes / runs)} (${passes}/${runs})` : '-'
}

export function describeDifference({ value, low, high }: Interval): string {
  const points = (share: number): string =>
    Math.round(100 * share).toLocaleString('en', { signDisplay: 'exceptZero' })
  return `${points(value)} points (${points(low)} to ${points(high)})`
}

/** What holds for the experiment's own cases. */
export function describeVerdict({ column, comparison }: Summary): string {
  const verdict = comparison?.onThese.verdict

  if (verdict === 'better') return column.isAblation ? 'It does harm' : 'Better'
  if (verdict === 'worse') return column.isAblation ? 'It matters' : 'Worse'
  if (verdict === 'same') return 'No real difference'
  return verdict ? 'Too few runs to tell' : 'Nothing to compare'
}

export function describeOnThese({ cases, onThese }: Comparison): string {
  return `${describeDifference(onThese)} on ${cases === 1 ? 'this case' : `these ${cases} cases`}`
}

export function describeBeyond({ beyond }: Comparison): string {
  const found = {
    unsure: 'not known without more cases',
    same: `no real difference, ${describeDifference(beyond)}`,
    better: describeDifference(beyond),
    worse: describeDifference(beyond),
  }
  return `On other cases like these: ${found[beyond.verdict]}`
}

/** The runs that are in no pass rate. */
export function describeUnrated(counts: Counts): string[] {
  const { unscored, unfinished, ungraded, waiting, errors } = counts

  return [
    unscored > 0 && `${unscored} completed, unscored`,
    unfinished > 0 && `${unfinished} did not complete`,
    ungraded > 0 && `${ungraded} to grade`,
    waiting > 0 && `${waiting} waiting for a result`,
    errors > 0 && count(errors, 'error'),
  ].filter((text) => text !== false)
}

/** Says how many runs rest on results that a model made up, if any do. */
export function describeSimulated({ simulated }: Counts): string[] {
  return simulated > 0 ? [`${count(simulated, 'run')} with simulated results`] : []
}

/** Why a run has its status. A verdict of the user's own says so first. */
export function reasonOf({ overruled, reason }: Result): string | undefined {
  if (!overruled) return reason

  const marked = `Marked as ${overruled === 'pass' ? 'passed' : 'failed'} by the user.`
  return reason ? `${marked} As graded: ${reason}` : marked
}

export function describeCase({ values, prompt, row }: Pairing): string {
  const own = Object.entries(values).filter((cell) => !holdsAssertions(...cell))
  const unnamed = own.length > 0 ? 'Blank' : 'From the stop'
  const text = own.map(([, value]) => value).join(' · ') || prompt || unnamed
  return `${row + 1}. ${text.replace(/\s+/g, ' ').slice(0, 120)}`
}

export function describeRun({ pairing, repeat }: Cell): string {
  const { rerun, column, values } = pairing
  if (rerun) {
    const what = describeRerun(rerun)
    const own = [
      column.variant.name !== DEFAULT_VARIANT && column.variant.name,
      Object.keys(values).length > 0 && `case ${describeCase(pairing)}`,
    ]
    return [what, ...own, repeat > 0 && `run ${repeat + 1}`].filter(Boolean).join(', ')
  }
  return `${pairing.column.variant.name}, run ${repeat + 1} of case ${describeCase(pairing)}`
}

export function describeRerun({ isRecording, step }: RerunStart): string {
  return isRecording ? 'The recording' : `Rerun from step ${step}`
}
