import type { Result } from '../../formats/result'
import { memoize } from '../../lib/memoize'
import type { Model } from '../../log/request'
import type { Grid } from '../grid'
import { type Counts, isDone, isUnrun, type Summary } from '../results/report'
import type { Comparison } from '../results/statistics'
import { describeVerdict } from '../results/wording'
import { type Estimate, estimate } from '../running/estimate'
import { isJudged, type Needs, needsOf } from '../running/needs'
import type { ShownScore } from './answers'

/** What a column's header shows of its runs. */
export interface ColumnSummary extends Counts {
  readonly name: string
  readonly isAblation: boolean
  readonly hasRuns: boolean
  /** With the baseline, on the experiment's own cases. */
  readonly difference: Comparison['onThese'] | undefined
  readonly verdict: string
}

interface RunCounts {
  readonly all: number
  /** Those with a verdict that needs no further work. */
  readonly done: number
  /** Those that are done, or ended in an error. */
  readonly finished: number
  /** Those for which a model or the command would be asked. */
  readonly unrun: number
}

/** An experiment's grid and results as plain data, whose size does not grow with its cases. */
export interface GridSummary {
  /** In the order of the variants, and then the ablations. */
  readonly columns: readonly ColumnSummary[]
  readonly runs: RunCounts
  /** What is left to run and its cost, in words. */
  readonly estimate: Estimate
  /** The cases that some column skips, since they cannot be run as written. */
  readonly refused: number
  readonly needs: Needs
  /** Absent if no assertion asks a judge. */
  readonly judge: Model | undefined
}

const needsOfGrid = memoize(needsOf)

export async function summariseGrid(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  summaries: readonly Summary[],
  shown: readonly (readonly ShownScore[])[],
): Promise<GridSummary> {
  const { cells } = grid
  const finished = cells.filter(
    ({ key, pairing }) => results.get(key)?.gradedBy === pairing.gradedBy,
  )

  const earlier = shown.map((column) => column.flatMap(({ score }) => score.results))

  return {
    columns: summaries.map(summariseColumn),
    runs: {
      all: cells.length,
      done: finished.filter((cell) => isDone(cell, results)).length,
      finished: finished.length,
      unrun: cells.filter((cell) => isUnrun(cell, results)).length,
    },
    refused: grid.rows.filter((row) => row.some(({ refusal, isBlank }) => refusal && !isBlank))
      .length,
    needs: needsOfGrid(grid),
    judge: isJudged(grid) ? grid.judge : undefined,
    estimate: await estimate(grid, results, { earlier }),
  }
}

/** For an experiment whose grid cannot be laid out. */
export function summaryOfProblem(problem: string): GridSummary {
  return {
    columns: [],
    runs: { all: 0, done: 0, finished: 0, unrun: 0 },
    needs: { permissions: [], secrets: [], models: [], approvals: [], problem },
    refused: 0,
    judge: undefined,
    estimate: { text: '' },
  }
}

function summariseColumn(summary: Summary): ColumnSummary {
  const { column, scores, comparison } = summary
  const { passes, runs, errors, unscored, unfinished, ungraded, waiting, overruled } = summary

  return {
    ...{ passes, runs, errors, unscored, unfinished, ungraded, waiting, overruled },
    simulated: summary.simulated,
    name: column.variant.name,
    isAblation: column.isAblation,
    hasRuns: scores.some(({ results }) => results.length > 0),
    difference: comparison?.onThese,
    verdict: describeVerdict(summary),
  }
}
