import type { Experiment } from '../../formats/experiment-file'
import { messageOf } from '../../lib/errors'
import { groupBy } from '../../lib/group-by'
import type { Trials } from '../trials'
import type { Cause } from './cause'
import { causeOf, findingsOf } from './cause-of'
import { DEFAULT_MAX_RUNS, planRound } from './plan'
import {
  isError,
  isUnfinished,
  type Results,
  recordingOf,
  recordingSlot,
  type Slot,
  slotsAt,
  storedReruns,
} from './stored'

/**
 * Reruns an investigation's recording until it can name the decisive step, or gives up. It goes on from
 * the stored reruns, which count towards `maxRuns`. After a cancel or at the cap, it gives what those show.
 */
export async function findCause(
  experiment: Experiment,
  trials: Trials,
  { maxRuns = DEFAULT_MAX_RUNS }: { readonly maxRuns?: number } = {},
): Promise<Cause> {
  const { signal } = trials.shared.stopping
  assertSearchable(experiment)

  try {
    await search(experiment, trials, maxRuns)
  } catch (error) {
    if (!signal.aborted) throw error
  }

  const cause = causeOf(experiment, trials.store.results)
  const isCutShort = signal.aborted && cause.verdict === 'unsure'
  return isCutShort ? { ...cause, stopped: messageOf(signal.reason) } : cause
}

function assertSearchable(experiment: Experiment): void {
  if (recordingOf(experiment).steps.length === 0)
    throw new Error('The run has no steps, so there is nothing to search.')
  if (recordingSlot(experiment).cell.pairing.checks.length === 0)
    throw new Error('Say what should have happened: the search needs an assertion.')
}

async function search(experiment: Experiment, trials: Trials, maxRuns: number): Promise<void> {
  const { results } = trials.store

  await run([recordingSlot(experiment)], trials)
  const { lastStep } = causeOf(experiment, results)
  if (lastStep === undefined) return

  const stored = storedReruns(experiment, results).filter(({ step }) => step <= lastStep)
  await run(
    stored.filter((rerun) => isUnfinished(rerun, results)),
    trials,
  )
  await retryErrors(experiment, trials)

  for (;;) {
    const { cause, assessment } = findingsOf(experiment, results)
    const allowance = { runs: cause.runs, maxRuns, atOnce: experiment.concurrency }
    const steps = assessment ? planRound(assessment, allowance) : []
    if (steps.length === 0) return

    await run(freeSlots(experiment, steps, results), trials)
  }
}

/** If errors stopped the last search, their cause may be mended by now. A round of new errors shows that it is not. */
async function retryErrors(experiment: Experiment, trials: Trials): Promise<void> {
  const { results } = trials.store
  const cause = causeOf(experiment, results)
  if (cause.verdict !== 'unsure' || cause.doubt.kind !== 'errors') return

  const errors = storedReruns(experiment, results).filter(isError)
  while (errors.length > 0) {
    const round = errors.splice(0, experiment.concurrency)

    await run(round, trials)
    if (round.every(({ cell }) => results.get(cell.key)?.status === 'error')) return
  }
}

function freeSlots(experiment: Experiment, steps: readonly number[], results: Results): Slot[] {
  return [...groupBy(steps, (step) => step)].flatMap(([step, { length }]) => {
    const slots = slotsAt(experiment, step)
    const free: Slot[] = []

    while (free.length < length) {
      const slot = slots.next().value
      if (!results.has(slot.cell.key)) free.push(slot)
    }
    return free
  })
}

/** Waits for all of them even if one throws, so that nothing is stored after the search has ended. */
async function run(slots: readonly Slot[], trials: Trials): Promise<void> {
  const runs = [...groupBy(slots, ({ grid }) => grid)].map(([grid, own]) =>
    trials.run(
      grid,
      own.map(({ cell }) => cell),
    ),
  )
  await Promise.allSettled(runs)
  await Promise.all(runs)
}
