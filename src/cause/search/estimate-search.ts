import type { Experiment } from '../../formats/experiment-file'
import { count } from '../../lib/numbers'
import { causeOf } from './cause-of'
import { DEFAULT_MAX_RUNS } from './plan'
import type { Results } from './stored'

/** A figure is absent if it cannot be known. */
export interface Outlay {
  readonly runs: number
  readonly tokens: number | undefined
  readonly cost: number | undefined
}

export interface SearchEstimate {
  readonly likely: Outlay
  readonly most: Outlay
  readonly text: string
}

/** What a search will take from here on. */
export async function estimateSearch(
  experiment: Experiment,
  results: Results,
  { maxRuns = DEFAULT_MAX_RUNS }: { readonly maxRuns?: number } = {},
): Promise<SearchEstimate> {
  const runs = Math.max(0, maxRuns - causeOf(experiment, results).runs)
  const most = { runs, tokens: undefined, cost: undefined }
  const likely = { ...most, runs: Math.min(runs, 40) }

  return { likely, most, text: `About ${count(likely.runs, 'rerun')}, and at most ${runs}.` }
}
