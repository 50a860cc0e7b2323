import type { Cell, Grid } from '../../experiments/grid'
import type { Result } from '../../formats/result'
import { digest } from '../../lib/digest'
import { memoize } from '../../lib/memoize'
import { count } from '../../lib/numbers'
import type { Results } from '../search/stored'
import { trialGrid } from '../trials'
import { outcomeOfTrial } from './bad-reply'
import type { Outcome, PartSet, Trial } from './sampling'
import type { Study } from './study'

const BASELINE = { name: 'With everything' }

/** The grid of the trials that leave out some sets, a column for each. The first has everything, so every tool is known. */
function gridOf(study: Study, sets: readonly PartSet[]): Grid {
  const variants = sets.map((set, place) => {
    const leftOut = set.flatMap((part) => study.parts[part] ?? [])
    const name = `Without ${count(set.length, 'part')} (${place + 1})`
    return { name, ...study.changesFor(leftOut) }
  })

  return trialGrid('why', { ...study.experiment, variants: [BASELINE, ...variants], repeats: 1 })
}

export const baseGridOf = memoize((study: Study) => gridOf(study, []))

/** Made from the parts' names and not from a grid of its own, which would take long for each of hundreds of trials. */
export function keyOf(study: Study, { stage, leftOut, repeat }: Trial): string {
  const names = leftOut.map((part) => study.parts[part]?.id).join('\n')
  return `${baseGridOf(study).cells[0]?.key}:${stage}.${digest(names)}.${repeat}`
}

/** A cell for each trial, in one grid. */
export function cellsOf(study: Study, trials: readonly Trial[]): { grid: Grid; cells: Cell[] } {
  const sets = new Map(trials.map(({ leftOut }) => [leftOut.join(), leftOut]))
  const grid = gridOf(study, [...sets.values()])
  const names = [...sets.keys()]

  const cells = trials.flatMap((trial) => {
    const pairing = grid.rows[0]?.[names.indexOf(trial.leftOut.join()) + 1]
    return pairing ? { pairing, repeat: trial.repeat, key: keyOf(study, trial) } : []
  })
  return { grid, cells }
}

/** A trial's result, unless it has yet to be run or graded. */
export function resultOf(study: Study, trial: Trial, results: Results): Result | undefined {
  const result = results.get(keyOf(study, trial))
  return result?.gradedBy === baseGridOf(study).cells[0]?.pairing.gradedBy ? result : undefined
}

export function outcomeIn(study: Study, trial: Trial, results: Results): Outcome | undefined {
  const result = resultOf(study, trial, results)
  return result && outcomeOfTrial(study.test, result)
}
