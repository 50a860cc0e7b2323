import type { Cell, Grid } from '../../experiments/grid'
import { isDone, whyUngraded } from '../../experiments/results/report'
import { variantsOf } from '../../experiments/versions'
import type { Experiment, MeasuredCase, Suggestions, Variant } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import { groupBy } from '../../lib/group-by'
import { trialGrid } from '../trials'
import { repeatsFor } from './verdict'

/** The runs of each variant on a case that is only watched for harm. */
const WATCHED_REPEATS = 2

const THE_RECORDING: readonly MeasuredCase[] = [{ row: 0, role: 'tested' }]

type Results = ReadonlyMap<string, Result>

/** The runs by which a round of suggestions is judged. The grid's first column is the baseline. */
export interface Measurement {
  readonly grid: Grid
  /** One for each row of the grid. */
  readonly cases: readonly MeasuredCase[]
}

/** The experiment without any edit, and with only the column and the cases that are measured. */
export function baselineFor(
  experiment: Experiment,
  { step, column }: Pick<Suggestions, 'step' | 'column'>,
): Experiment & { readonly variants: [Variant] } {
  const variant = column?.variant ?? variantsOf(experiment)[0]

  return {
    ...experiment,
    ...(column && { agent: column.agent, cases: column.cases }),
    fromStep: step ?? experiment.fromStep,
    ablate: undefined,
    variants: [{ ...variant, name: 'As it is' }],
  }
}

export function measurementOf(
  experiment: Experiment,
  suggestions: Pick<Suggestions, 'round' | 'extensions' | 'step' | 'column'>,
  edited: readonly Variant[],
): Measurement {
  const { round, extensions, column } = suggestions
  const cases = column?.measured ?? THE_RECORDING
  const baseline = baselineFor(experiment, suggestions)
  const named = edited.map((variant, place) => ({ ...variant, name: `Suggestion ${place + 1}` }))

  const grid = trialGrid(`fix:${round}`, {
    ...baseline,
    variants: [...baseline.variants, ...named],
    repeats: repeatsFor(cases.filter(({ role }) => role === 'tested').length, extensions),
  })
  const cells = grid.cells.filter(
    ({ pairing, repeat }) => cases[pairing.row]?.role === 'tested' || repeat < WATCHED_REPEATS,
  )
  return { cases, grid: { ...grid, cells } }
}

export function storedMeasurement(experiment: Experiment, suggestions: Suggestions): Measurement {
  const variants = suggestions.edits.map(({ variant }) => variant)
  return measurementOf(experiment, suggestions, variants)
}

/** Whether a cell has come to an end that counts, as a verdict or as a lost run. */
export function isSettled(cell: Cell, results: Results): boolean {
  return isDone(cell, results) || hasErred(cell, results)
}

function hasErred({ key, pairing }: Cell, results: Results): boolean {
  const result = results.get(key)
  return result?.status === 'error' && !result.waitsFor && !whyUngraded(result, pairing)
}

/**
 * The cells to run. An error is not run again, or an edit that crashes would get new tries until it
 * passed. The exception is an outage, in which no variant got through that repeat.
 */
export function dueCells({ grid }: Measurement, results: Results): Cell[] {
  const sideBySide = groupBy(grid.cells, ({ pairing, repeat }) => `${pairing.row} ${repeat}`)

  return [...sideBySide.values()].flatMap((cells) =>
    cells.some((cell) => isDone(cell, results))
      ? cells.filter((cell) => !isSettled(cell, results))
      : cells,
  )
}
