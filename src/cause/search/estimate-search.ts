import { forecast } from '../../experiments/running/forecast'
import type { Price } from '../../experiments/running/rough-price'
import type { Experiment } from '../../formats/experiment-file'
import { describeOutlay, type Outlay } from '../outlay'
import { causeOf } from './cause-of'
import { DEFAULT_MAX_RUNS } from './plan'
import { type Results, recordingOf, slotsAt, storedReruns } from './stored'
import { toTakeUp } from './take-up'

/** The reruns of a search that finds a step, as fitted to the simulation. One that has had as many needs `more`. */
const LIKELY_RUNS = { fixed: 30, aHalving: 4, more: 20 }

/** Before any rerun, the cost goes by reruns from these places along the recording. */
const PLACES = [0, 0.4, 0.8]

/** What a search will take from here on. */
export async function estimateSearch(
  experiment: Experiment,
  results: Results,
  { maxRuns = DEFAULT_MAX_RUNS }: { readonly maxRuns?: number } = {},
): Promise<Outlay> {
  const cause = causeOf(experiment, results)
  const steps = Math.max(1, cause.lastStep ?? recordingOf(experiment).steps)
  const { waiting, errors } = toTakeUp(experiment, results, maxRuns)

  const left = Math.max(0, maxRuns - cause.runs) + waiting.length + errors.length
  const most = cause.verdict === 'unsure' ? left : 0
  const usual = LIKELY_RUNS.fixed + LIKELY_RUNS.aHalving * Math.log2(steps)
  const likely = Math.max(LIKELY_RUNS.more, 5 * Math.round((usual - cause.runs) / 5))

  return { likely, most, each: await spendOfRerun(experiment, results, steps) }
}

export function describeSearch(outlay: Outlay): string {
  return outlay.most > 0 ? describeOutlay('rerun', outlay) : 'No reruns are left to make.'
}

/** It goes by the reruns so far, and by the recording until there are some. */
async function spendOfRerun(
  experiment: Experiment,
  results: Results,
  steps: number,
): Promise<Price> {
  const earlier = [storedReruns(experiment, results).map(({ result }) => result)]
  const mean = { tokens: 0, cost: 0 }

  for (const place of PLACES) {
    const { grid, cell } = slotsAt(experiment, 1 + Math.floor(place * steps)).next().value
    const { tokens, cost } = await forecast(grid, results, { unrun: [cell], cells: [], earlier })

    mean.tokens += tokens / PLACES.length
    mean.cost += cost / PLACES.length
  }
  return mean
}
