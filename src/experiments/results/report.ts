import type { Result, Status } from '../../formats/result'
import type { Cell, Column, Grid, Pairing } from '../grid'
import { isOutdated, isParked } from '../mocks'
import { type Comparison, compare, type Interval, type Tally, wilson } from './statistics'

const UNGRADED = 'It has not been graded by the assertions as they are now.'
const OUTDATED = 'It used a mocked or simulated result that it would not get now.'

type Results = ReadonlyMap<string, Result>

/** Only runs that were checked are in `passes` and `runs`. */
export interface Counts extends Tally {
  readonly errors: number
  /** The runs that stand at a call which has no result. They are not in `errors`. */
  readonly waiting: number
  /** The runs with no assertion that completed, and those that did not. */
  readonly unscored: number
  readonly unfinished: number
  /** The runs that were graded by other assertions, or used a mock that has changed. */
  readonly ungraded: number
  /** The runs in `runs` whose verdict is the user's. */
  readonly overruled: number
  /** The runs that had a simulated tool result. */
  readonly simulated: number
}

/** One variant's runs of one case. */
export interface Score extends Counts {
  readonly pairing: Pairing
  readonly results: readonly Result[]
  /** Against `minPassRate`. It is an error while the runs with no verdict could still decide it. */
  readonly status: Status
}

export interface Summary extends Counts {
  readonly column: Column
  readonly scores: readonly Score[]
  readonly rate: Interval | undefined
  /** With the baseline, which itself has none. */
  readonly comparison: Comparison | undefined
  /** The rows of the cases that pass less often than under the baseline. */
  readonly worse: readonly number[]
  /** For a run. A cost is absent unless that of every run is known. */
  readonly means: Partial<Record<'tokens' | 'cost' | 'steps' | 'ms', number>>
}

/** Whether a case lets its experiment succeed. With no assertion, its runs need only complete. */
export function isMet({ status }: Score): boolean {
  return status === 'pass' || status === 'unscored'
}

/** Why a result's verdict says nothing about the pairing as it is now, if that is so. */
export function whyUngraded(result: Result, pairing: Pairing): string | undefined {
  if (result.isBroken) return undefined
  if (isOutdated(result, pairing.sharedMocks)) return OUTDATED
  return result.gradedBy === pairing.gradedBy ? undefined : UNGRADED
}

/**
 * A stored result as it counts now. A verdict that was not reached by the pairing's checks is none.
 * The user's own takes the place of the status, and `overruled` stays only where it does.
 */
export function asItStands<T extends Result>(result: T, pairing: Pairing): T {
  const { status, overruled, isBroken } = result
  const reason = whyUngraded(result, pairing)

  if (reason) return { ...result, status: 'unscored', reason, overruled: undefined }
  if (overruled)
    return isBroken ? { ...result, overruled: undefined } : { ...result, status: overruled }

  return status === 'pass' && pairing.checks.length === 0
    ? { ...result, status: 'unscored' }
    : result
}

/** Whether a run of the experiment has nothing to do for a cell. That holds for a parked one too. */
export function isDone({ key, pairing }: Cell, results: Results): boolean {
  const result = results.get(key)
  if (!result || isOutdated(result, pairing.sharedMocks)) return false
  if (isParked(result, pairing.sharedMocks)) return true

  return result.gradedBy === pairing.gradedBy && asItStands(result, pairing).status !== 'error'
}

/** Whether a cell is not done, or is parked at a call that may now run. */
export function hasWork(cell: Cell, results: Results, isApproved: boolean): boolean {
  return !isDone(cell, results) || (isApproved && results.get(cell.key)?.awaitsApproval === true)
}

/** Any other cell that is not done needs only to be graded again. */
export function isUnrun({ key, pairing }: Cell, results: Results): boolean {
  const result = results.get(key)
  if (!result || result.isBroken || isOutdated(result, pairing.sharedMocks)) return true

  return result.endedEarly === true && result.gradedBy !== pairing.gradedBy
}

/** A summary of each variant, the baseline first. */
export function summarise({ columns, rows, experiment }: Grid, results: Results): Summary[] {
  const table = columns.map((_, place) =>
    rows.flatMap((row) => (row[place] ? scoreOf(row[place], results, experiment.minPassRate) : [])),
  )
  const [baseline = []] = table

  return columns.map((column, place) => {
    const scores = table[place] ?? []
    const pairs = scores.map((score, row) => [baseline[row] ?? score, score] as const)
    const total = (read: (score: Score) => number): number =>
      scores.reduce((sum, score) => sum + read(score), 0)
    const tally = { passes: total(({ passes }) => passes), runs: total(({ runs }) => runs) }

    return {
      ...tally,
      column,
      scores,
      errors: total(({ errors }) => errors),
      waiting: total(({ waiting }) => waiting),
      unscored: total(({ unscored }) => unscored),
      unfinished: total(({ unfinished }) => unfinished),
      ungraded: total(({ ungraded }) => ungraded),
      overruled: total(({ overruled }) => overruled),
      simulated: total(({ simulated }) => simulated),
      rate: tally.runs > 0 ? wilson(tally) : undefined,
      comparison: place > 0 ? compare(pairs, columns.length - 1) : undefined,
      worse: pairs
        .filter(([a, b]) => b.passes / b.runs < a.passes / a.runs)
        .map(([, { pairing }]) => pairing.row),
      means: meansOf(
        scores.flatMap((score) => score.results).filter(({ status }) => status !== 'error'),
      ),
    }
  })
}

function scoreOf(pairing: Pairing, all: Results, minPassRate: number): Score {
  const results = pairing.keys
    .flatMap((key) => all.get(key) ?? [])
    .map((result) => asItStands(result, pairing))
  const ungraded = results.filter((result) => whyUngraded(result, pairing)).length
  const waiting = results.filter(({ status, waitsFor }) => status === 'error' && waitsFor).length
  const overruled = results.filter((result) => result.overruled).length
  const counted = (wanted: Status): number =>
    results.filter(({ status }) => status === wanted).length

  const isChecked = pairing.checks.length > 0
  const [passes, fails, unscored] = [
    counted('pass'),
    counted('fail'),
    counted('unscored') - ungraded,
  ]
  const [good, repeats] = [passes + unscored, pairing.keys.length]
  const runs = isChecked ? passes + fails : overruled

  const isEnough = good + fails > 0 && good / repeats >= minPassRate
  const shortfall = (repeats - fails) / repeats < minPassRate ? 'fail' : 'error'
  return {
    ...{ pairing, results, passes, unscored, ungraded, waiting, overruled },
    runs,
    simulated: results.filter((result) => result.simulated).length,
    unfinished: passes + fails - runs,
    errors: counted('error') - waiting,
    status: isEnough ? (runs > 0 ? 'pass' : 'unscored') : shortfall,
  }
}

function meansOf(results: readonly Result[]): Summary['means'] {
  const mean = (key: keyof Summary['means']): number | undefined => {
    const value =
      results.reduce((sum, result) => sum + (result[key] ?? Number.NaN), 0) / results.length
    return Number.isNaN(value) ? undefined : value
  }
  return { tokens: mean('tokens'), cost: mean('cost'), steps: mean('steps'), ms: mean('ms') }
}
