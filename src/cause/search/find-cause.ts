import type { Experiment } from '../../formats/experiment-file'
import { messageOf } from '../../lib/errors'
import { groupBy } from '../../lib/group-by'
import type { Trials } from '../trials'
import type { Cause } from './cause'
import { causeOf, findingsOf } from './cause-of'
import { DEFAULT_MAX_RUNS, hasGivenUp, planRound } from './plan'
import { type Results, recordingOf, recordingSlot, type Slot, slotsAt } from './stored'
import { toTakeUp } from './take-up'

const ERRORS_TO_GIVE_UP = 4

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
  if (recordingOf(experiment).steps === 0)
    throw new Error('The run has no steps, so there is nothing to search.')
  if (recordingSlot(experiment).cell.pairing.checks.length === 0)
    throw new Error('Say what should have happened: the search needs an assertion.')
}

async function search(experiment: Experiment, trials: Trials, maxRuns: number): Promise<void> {
  const { results } = trials.store

  await run([recordingSlot(experiment)], trials)
  const { ungraded, waiting, errors } = toTakeUp(experiment, results, maxRuns)
  await run([...ungraded, ...waiting], trials)
  if (!(await retry(errors, trials, experiment.concurrency))) return

  let { cause, assessment } = findingsOf(experiment, results)
  const gaveUpAt = assessment && hasGivenUp(assessment, cause.runs) ? cause.runs : 0
  // Counted here, so that `maxRuns` also holds for reruns that leave no evidence.
  let { runs } = cause

  while (assessment) {
    const steps = planRound(assessment, { runs, maxRuns, gaveUpAt, atOnce: experiment.concurrency })
    if (steps.length === 0) return

    await run(freeSlots(experiment, steps, results), trials)
    runs += steps.length
    assessment = findingsOf(experiment, results).assessment
  }
}

/** If errors stopped the last search, their cause may be mended by now. Gives whether it is, as far as a round shows. */
async function retry(errors: readonly Slot[], trials: Trials, atOnce: number): Promise<boolean> {
  const isStillError = ({ cell }: Slot): boolean =>
    trials.store.results.get(cell.key)?.status === 'error'

  for (let done = 0; done < errors.length; done += atOnce) {
    const tried = errors.slice(0, done + atOnce)

    await run(tried.slice(done), trials)
    if (tried.length >= ERRORS_TO_GIVE_UP && tried.every(isStillError)) return false
  }
  return true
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
