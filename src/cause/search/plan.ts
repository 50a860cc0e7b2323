import type { Assessment } from './assess'
import type { Doubt } from './cause'
import { nextSteps } from './next-steps'

export const DEFAULT_MAX_RUNS = 200

/** After so many reruns, a search gives up on a doubt. */
const PATIENCE: Record<Doubt['kind'], number> = {
  'too-few-runs': Infinity,
  'no-single-step': 100,
  simulated: 60,
  'missing-results': 12,
  errors: 12,
}

interface Allowance {
  /** The reruns so far, with those that ended in an error. */
  readonly runs: number
  readonly maxRuns: number
  readonly atOnce: number
  /** The reruns after which an earlier search gave up. Patience starts afresh from there. */
  readonly gaveUpAt?: number
}

export function hasGivenUp({ verdict }: Assessment, runs: number): boolean {
  return verdict.verdict === 'unsure' && runs >= PATIENCE[verdict.doubt.kind]
}

/** The steps of the next round of reruns. There are none once the search is over. */
export function planRound(
  assessment: Assessment,
  { runs, maxRuns, atOnce, gaveUpAt = 0 }: Allowance,
): number[] {
  const { verdict, posterior, dueFromStart = 0 } = assessment
  const amount = Math.min(atOnce, maxRuns - runs)
  if (verdict.verdict !== 'unsure' || amount <= 0 || hasGivenUp(assessment, runs - gaveUpAt))
    return []

  const fromStart = Math.min(amount, dueFromStart)
  return [...Array(fromStart).fill(1), ...nextSteps(posterior, amount - fromStart)]
}
