import type { Assessment } from './assess'
import type { Doubt } from './cause'
import { nextSteps } from './next-steps'

export const DEFAULT_MAX_RUNS = 200

/** The share of its reruns after which a search gives up on a doubt. With more allowed, it goes on. */
const PATIENCE: Record<Doubt['kind'], number> = {
  'too-few-runs': 1,
  'no-single-step': 0.5,
  simulated: 0.3,
  'missing-results': 0.06,
  errors: 0.06,
}

interface Allowance {
  /** The reruns so far, with those that ended in an error. */
  readonly runs: number
  readonly maxRuns: number
  readonly atOnce: number
}

/** The steps of the next round of reruns. There are none once the search is over. */
export function planRound(
  { verdict, posterior }: Assessment,
  { runs, maxRuns, atOnce }: Allowance,
): number[] {
  if (verdict.verdict !== 'unsure' || runs >= PATIENCE[verdict.doubt.kind] * maxRuns) return []
  return nextSteps(posterior, Math.min(atOnce, maxRuns - runs))
}
