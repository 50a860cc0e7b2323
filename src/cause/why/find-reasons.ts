import type { Experiment } from '../../formats/experiment-file'
import { causeOf } from '../search/cause-of'
import type { Trials } from '../trials'
import { cellsOf, outcomeIn, resultOf } from './cells'
import { judgeLikeness } from './judge-likeness'
import { type Reasons, Replay } from './reasons'
import type { Trial } from './sampling'
import { type Study, studyOf } from './study'

/** So many errors in a row mean a wrong key, or a request that the provider will never take. */
const MOST_ERRORS_IN_A_ROW = 8

/** How many new trials are made before the user is asked again. A whole rerun costs more than one request. */
export function mostTrials({ test }: Study): number {
  return test.by === 'reruns' ? 200 : 600
}

/** Finds what the bad reply depends on, going on from the stored trials. Throws why it stopped early: a cancel, the cap, or errors. */
export async function findReasons(experiment: Experiment, trials: Trials): Promise<Reasons> {
  const { results } = trials.store
  const study = studyOf(experiment, results, causeOf(experiment, results))
  if (!study) throw new Error('Find the cause first: Why looks at the step that it names.')

  const replay = new Replay(study, results)
  const paced = trials.pacedAs(study.experiment)
  let allowed = mostTrials(study)
  let errorsInARow = 0

  for (let next = replay.advance(); next.length > 0; next = replay.advance()) {
    allowed -= next.length
    if (allowed < 0) break
    await run(study, next, paced)

    for (const trial of next) {
      errorsInARow = outcomeIn(study, trial, results) === 'error' ? errorsInARow + 1 : 0
      if (errorsInARow < MOST_ERRORS_IN_A_ROW) continue

      const result = resultOf(study, trial, results)
      const reason = result?.reason ?? result?.checks?.[0]?.reason
      throw new Error(`Stopped after ${errorsInARow} errors in a row. ${reason}`)
    }
  }
  return replay.reasons
}

async function run(study: Study, batch: readonly Trial[], trials: Trials): Promise<void> {
  const { store, shared } = trials
  const { test } = study
  const { grid, cells } = cellsOf(study, batch)

  await trials.run(grid, cells)
  if (test.by !== 'judge') return

  const judging = cells.map((cell, place) =>
    shared.pace.limit(async () => {
      const result = store.results.get(cell.key)
      if (!result?.firstReply || result.checks || result.status !== 'unscored') return

      // Only the trials that check a part need to say what the model does without it.
      const isCheck = batch[place]?.stage === 'check' && batch[place].leftOut.length > 0
      const others = [test.recorded, ...(isCheck && test.rescued ? [test.rescued] : [])]
      const checks = await judgeLikeness(result.firstReply, others, grid.judge, shared)

      await store.put(cell, { ...result, checks })
    }),
  )
  // All are waited for, so that nothing is stored after a cancel has returned.
  await Promise.allSettled(judging)
  await Promise.all(judging)
}
