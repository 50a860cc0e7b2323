import type { Experiment } from '../../formats/experiment-file'
import { causeOf } from './cause-of'
import {
  evidenceIn,
  isError,
  isUnfinished,
  type Results,
  type Stored,
  storedReruns,
} from './stored'

/** The stored reruns that a search goes back to before it makes new ones. Together they keep to `maxRuns`. */
export function toTakeUp(
  experiment: Experiment,
  results: Results,
  maxRuns: number,
): Record<'ungraded' | 'waiting' | 'errors', Stored[]> {
  const cause = causeOf(experiment, results)
  const stored = storedReruns(experiment, results).filter(
    ({ step }) => step <= (cause.lastStep ?? 0),
  )
  const unfinished = stored.filter((rerun) => isUnfinished(rerun, results))
  const isBlocked = cause.verdict === 'unsure' && cause.doubt.kind === 'errors'

  // Those that count in `cause.runs` keep their place. The others need one.
  const ungraded = unfinished.filter((rerun) => !evidenceIn(rerun))
  const waiting = unfinished.filter(evidenceIn).slice(0, maxRuns)

  return {
    waiting,
    ungraded: ungraded.slice(0, Math.max(0, maxRuns - cause.runs)),
    errors: isBlocked ? stored.filter(isError).slice(0, maxRuns - waiting.length) : [],
  }
}
