import type { Result, Status } from '../formats/result'
import type { Cell, Column, Grid, Pairing } from './grid'
import { compare, type Difference, type Interval, type Tally, wilson } from './statistics'

/** With fewer cases, even a change in every case could be chance. */
const MIN_CASES = 4

type Results = ReadonlyMap<string, Result>

/** One variant's runs of one case. */
export interface Score extends Tally {
  readonly pairing: Pairing
  readonly results: readonly Result[]
  readonly errors: number
  /** Against `minPassRate`. It is an error while the runs with no verdict could still decide it. */
  readonly status: Status
}

export interface Summary extends Tally {
  readonly column: Column
  readonly scores: readonly Score[]
  readonly errors: number
  readonly rate: Interval | undefined
  /** From the baseline, which itself has none. */
  readonly difference: Difference | undefined
  /** The rows of the cases that pass less often than under the baseline. */
  readonly worse: readonly number[]
  /** For a run. A cost is absent unless that of every run is known. */
  readonly means: Partial<Record<'tokens' | 'cost' | 'steps' | 'ms', number>>
}

export function isDone({ key, pairing }: Cell, results: Results): boolean {
  const result = results.get(key)
  return result?.gradedBy === pairing.gradedBy && result.status !== 'error'
}

/** Any other cell that is not done needs only to be graded again. */
export function isUnrun({ key }: Cell, results: Results): boolean {
  return results.get(key)?.isBroken ?? !results.has(key)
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
      rate: tally.runs > 0 ? wilson(tally) : undefined,
      difference: place > 0 ? compare(pairs, columns.length - 1) : undefined,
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
    .filter(({ gradedBy }) => gradedBy === pairing.gradedBy)
  const counted = (wanted: Status): number =>
    results.filter(({ status }) => status === wanted).length
  const [passes, fails, repeats] = [counted('pass'), counted('fail'), pairing.keys.length]

  const isMet = passes + fails > 0 && passes / repeats >= minPassRate
  const status = isMet ? 'pass' : (repeats - fails) / repeats < minPassRate ? 'fail' : 'error'
  return { pairing, results, passes, runs: passes + fails, errors: counted('error'), status }
}

function meansOf(results: readonly Result[]): Summary['means'] {
  const mean = (key: keyof Summary['means']): number | undefined => {
    const value =
      results.reduce((sum, result) => sum + (result[key] ?? Number.NaN), 0) / results.length
    return Number.isNaN(value) ? undefined : value
  }
  return { tokens: mean('tokens'), cost: mean('cost'), steps: mean('steps'), ms: mean('ms') }
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`
}

export function describeRate({ value, low, high }: Interval): string {
  return `${percent(value)} (${Math.round(100 * low)}–${percent(high)})`
}

export function describeDifference({ value, low, high }: Interval): string {
  const points = (share: number): string =>
    Math.round(100 * share).toLocaleString('en', { signDisplay: 'exceptZero' })
  return `${points(value)} points (${points(low)} to ${points(high)})`
}

export function describeVerdict({ column, difference, scores }: Summary): string {
  const { verdict = 'unsure', cases = 0 } = difference ?? {}

  if (verdict === 'better') return column.isAblation ? 'It does harm' : 'Better'
  if (verdict === 'worse') return column.isAblation ? 'It matters' : 'Worse'
  if (verdict === 'same') return 'No real difference'
  if (scores.length === 1) return 'Too few runs to tell'
  return `Too few runs to tell: ${cases < MIN_CASES ? `it needs ${MIN_CASES} cases` : 'add cases'}`
}

export function describeCase({ values, prompt, row }: Pairing): string {
  return `${row + 1}. ${(Object.values(values).join(' · ') || prompt || 'From the stop').replace(/\s+/g, ' ').slice(0, 120)}`
}

export function describeRun({ pairing, repeat }: Cell): string {
  return `${pairing.column.variant.name}, run ${repeat + 1} of ${describeCase(pairing)}`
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
