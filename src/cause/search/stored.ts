import type { Cell, Grid } from '../../experiments/grid'
import { type Recording, recordingOf as recordingIn } from '../../experiments/reruns/recording'
import { asItStands, hasWork } from '../../experiments/results/report'
import type { Experiment } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import { groupBy } from '../../lib/group-by'
import { memoize } from '../../lib/memoize'
import { trialGrid } from '../trials'
import type { Rerun } from './rerun'

export type Results = ReadonlyMap<string, Result>

/** The place of one rerun. */
export interface Slot {
  readonly step: number
  readonly grid: Grid
  readonly cell: Cell
}

export interface Stored extends Slot {
  readonly result: Result
}

/** The highest `concurrency` of an experiment. */
const MOST_AT_ONCE = 64

const gridsOf = memoize((_: Experiment) => new Map<number, Grid>())

export function recordingOf({ start }: Experiment): Recording {
  if (!start) throw new Error('There is no run to search: the experiment has no "start".')
  return recordingIn(start.log)
}

/** The slots of the reruns from one step, without end. */
export function* slotsAt(experiment: Experiment, step: number): Generator<Slot, never> {
  const grids = gridsOf(experiment)

  for (let repeat = 0; ; repeat++) {
    const known = grids.get(step)
    const grid = known?.cells[repeat]
      ? known
      : trialGrid('search', {
          ...experiment,
          variants: experiment.variants.slice(0, 1),
          fromStep: step,
          repeats: 2 * (repeat + MOST_AT_ONCE),
        })
    const cell = grid.cells[repeat]

    grids.set(step, grid)
    if (cell) yield { step, grid, cell }
  }
}

/** Where the recording's own grade is stored. It is a rerun that keeps every step. */
export function recordingSlot(experiment: Experiment): Slot {
  return slotsAt(experiment, recordingOf(experiment).steps + 1).next().value
}

/** The reruns that the search has made of the experiment as it is now, whatever has graded them. */
export function storedReruns(experiment: Experiment, results: Results): Stored[] {
  const steps = recordingOf(experiment).steps
  const own = [...results.values()].filter(({ key }) => key.startsWith('search:'))
  const stored: Stored[] = []

  for (const [step, found] of groupBy(own, ({ fromStep }) => fromStep)) {
    if (step === undefined || step > steps) continue

    // A reload can leave gaps, of no more than the reruns that were under way.
    let left = found.length + MOST_AT_ONCE
    for (const slot of slotsAt(experiment, step)) {
      const result = results.get(slot.cell.key)
      if (result) stored.push({ ...slot, result })
      if (--left === 0) break
    }
  }
  return stored.sort((one, other) => one.step - other.step)
}

/** Whether it is an error that only running or grading it again could mend. */
export function isError({ cell, result }: Stored): boolean {
  const isGraded = result.isBroken || result.gradedBy === cell.pairing.gradedBy
  return isGraded && !result.waitsFor && asItStands(result, cell.pairing).status === 'error'
}

/** Whether it needs to be graded by today's assertions, or can go on from a call that now has a result or is approved. */
export function isUnfinished(stored: Stored, results: Results): boolean {
  // Only the runner knows whether the user has approved, and it leaves the rerun parked if not.
  return hasWork(stored.cell, results, true) && !isError(stored)
}

/** What a stored rerun shows. One that other assertions have graded shows nothing. */
export function evidenceIn({ step, cell, result }: Stored): Rerun | undefined {
  const { status, reason = '', waitsFor, simulated = 0 } = asItStands(result, cell.pairing)

  if (waitsFor) return { step, outcome: 'waiting', tool: waitsFor.name }
  if (status === 'unscored') return undefined
  if (status === 'error') return { step, outcome: 'error', reason }
  return { step, outcome: status === 'pass' ? 'rescued' : 'failed', simulated }
}
