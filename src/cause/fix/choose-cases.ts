import { printOf } from '../../experiments/grid'
import type { Score } from '../../experiments/results/report'
import type { MeasuredCase } from '../../formats/experiment-file'
import { groupBy } from '../../lib/group-by'

const MOST = { shownFailing: 3, tested: 12, passing: 6 }

export interface ChosenCases {
  /** The cases whose runs the proposer sees. */
  readonly shown: readonly Score[]
  readonly measured: MeasuredCase[]
  readonly isHeldBack: boolean
}

export function hasFailed({ passes, runs }: Pick<Score, 'passes' | 'runs'>): boolean {
  return passes < runs
}

/**
 * Divides a column's cases. The proposer sees up to half of those that fail, and the verdict rests on
 * others that fail. A single failing case has to serve for both.
 */
export function chooseCases(scores: readonly Score[]): ChosenCases {
  const checked = scores.filter(({ runs, pairing }) => runs > 0 && pairing.checks.length > 0)
  // A copy of a case that the proposer sees would not be held back.
  const alike = groupBy(checked.filter(hasFailed), ({ pairing }) => printOf(pairing))
  const failing = [...alike.values()].flatMap((copies) => copies.slice(0, 1))
  const passing = checked.filter((score) => !hasFailed(score))

  const isHeldBack = failing.length > 1
  const half = Math.min(MOST.shownFailing, Math.floor(failing.length / 2))
  const shown = isHeldBack ? spread(failing, half) : failing
  const tested = isHeldBack ? failing.filter((score) => !shown.includes(score)) : failing

  const as = (role: MeasuredCase['role'], cases: readonly Score[]): MeasuredCase[] =>
    cases.map(({ pairing }) => ({ row: pairing.row, role }))

  return {
    isHeldBack,
    shown: [...shown, ...passing.slice(0, 1)],
    measured: [
      ...as('tested', spread(tested, MOST.tested)),
      ...as('shown', isHeldBack ? shown : []),
      ...as('passing', spread(passing, MOST.passing)),
    ],
  }
}

/** At most so many, from all over the list, since neighbours tend to be alike. */
function spread<T>(items: readonly T[], most: number): T[] {
  const count = Math.min(most, items.length)
  const places = Array.from({ length: count }, (_, nth) => Math.floor((nth * items.length) / count))

  return items.filter((_, place) => places.includes(place))
}
