import type { Result, Status } from '../formats/result'
import type { Cell, Column, Grid, Pairing } from './grid'
import { isOutdated, isParked } from './mocks'
import { type Comparison, compare, type Interval, type Tally, wilson } from './statistics'

const UNGRADED = 'It has not been graded by the assertions as they are now.'

type Results = ReadonlyMap<string, Result>

/** Only runs that were checked are in `passes` and `runs`. */
export interface Counts extends Tally {
  readonly errors: number
  /** The runs with no assertion that completed, and those that did not. */
  readonly unscored: number
  readonly unfinished: number
  /** The runs that were graded by other assertions. */
  readonly ungraded: number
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

/** A stored result as it counts now. A verdict that was not reached by the pairing's checks is none. */
export function asItStands<T extends Result>(result: T, { gradedBy, checks }: Pairing): T {
  if (result.isBroken) return result
  if (result.gradedBy !== gradedBy) return { ...result, status: 'unscored', reason: UNGRADED }
  return result.status === 'pass' && checks.length === 0
    ? { ...result, status: 'unscored' }
    : result
}

/** Whether a run of the experiment has nothing to do for a cell. That holds for a parked one too. */
export function isDone({ key, pairing }: Cell, results: Results): boolean {
  const result = results.get(key)
  if (!result || isOutdated(result, pairing.sharedMocks)) return false
  if (isParked(result, pairing.sharedMocks)) return true

  return result.gradedBy === pairing.gradedBy && result.status !== 'error'
}

/** Any other cell that is not done needs only to be graded again. */
export function isUnrun({ key, pairing }: Cell, results: Results): boolean {
  const result = results.get(key)
  return !result || result.isBroken === true || isOutdated(result, pairing.sharedMocks)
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
      unscored: total(({ unscored }) => unscored),
      unfinished: total(({ unfinished }) => unfinished),
      ungraded: total(({ ungraded }) => ungraded),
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
  const ungraded = results.filter(({ reason }) => reason === UNGRADED).length
  const counted = (wanted: Status): number =>
    results.filter(({ status }) => status === wanted).length

  const isChecked = pairing.checks.length > 0
  const [passes, fails, unscored] = [
    counted('pass'),
    counted('fail'),
    counted('unscored') - ungraded,
  ]
  const [good, repeats] = [passes + unscored, pairing.keys.length]

  const isEnough = good + fails > 0 && good / repeats >= minPassRate
  const shortfall = (repeats - fails) / repeats < minPassRate ? 'fail' : 'error'
  return {
    ...{ pairing, results, passes, unscored, ungraded },
    runs: isChecked ? passes + fails : 0,
    unfinished: isChecked ? 0 : fails,
    errors: counted('error'),
    status: isEnough ? (isChecked ? 'pass' : 'unscored') : shortfall,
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

export interface Path {
  readonly calls: readonly string[]
  /** The runs that took it, for each variant. */
  readonly runs: Result[][]
}

/** Runs grouped by the sequence of tools that they called, the most common first. */
export function pathsOf(summaries: readonly Summary[]): Path[] {
  const paths = new Map<string, Path>()

  for (const [place, { scores }] of summaries.entries()) {
    for (const result of scores
      .flatMap(({ results }) => results)
      .filter(({ status }) => status !== 'error')) {
      const key = JSON.stringify(result.calls)
      const path = paths.get(key) ?? { calls: result.calls, runs: summaries.map(() => []) }

      path.runs[place]?.push(result)
      paths.set(key, path)
    }
  }
  return [...paths.values()].sort((a, b) => b.runs.flat().length - a.runs.flat().length)
}
