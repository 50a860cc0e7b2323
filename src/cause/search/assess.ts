import { groupBy } from '../../lib/group-by'
import type { Doubt, Failures, Verdict } from './cause'
import { type Posterior, posteriorOf } from './posterior'
import { failuresIn, isGraded, isSimulated, type Rerun } from './rerun'

const LEAST_RERUNS = 12

/** The chance that an answer must have. */
const SURE = 0.95
/** The chance that it must keep when doubtful reruns are read against it. Under `REFUTED`, more reruns will hardly help. */
const SURVIVES = 0.5
const REFUTED = 0.1
const LIKELY_SLOPE = 0.8
/** The chance that the cause lies before a range, and likewise after it. */
const OUTSIDE_RANGE = 0.05

/** So many of a step's reruns may end in an error by bad luck. Any more may have to do with their outcome. */
const UNLUCKY_SHARE = 0.2
const TOO_MANY_ERRORS = { least: 4, share: 0.5 }

/** Where a search stands. */
export interface Assessment {
  readonly verdict: Verdict
  /** The belief by which to choose further reruns. */
  readonly posterior: Posterior
}

type Answer = number | 'always'

/** Says what some reruns show, of a run that had failed by the end of `lastStep`. */
export function assess(lastStep: number, reruns: readonly Rerun[]): Assessment {
  const weigh = (read: readonly Rerun[], count = failuresIn): Posterior => {
    const byStep = [...groupBy(read, ({ step }) => step)]
    return posteriorOf(lastStep, new Map(byStep.map(([step, own]) => [step, count(own)])))
  }

  const posterior = weigh(reruns)
  const answer = likeliestIn(posterior)
  const ungraded = reruns.filter((rerun) => !isGraded(rerun))
  const graded = reruns.length - ungraded.length

  if (graded < LEAST_RERUNS || chanceOf(answer, posterior) < SURE) {
    const { least, share } = TOO_MANY_ERRORS
    if (ungraded.length >= Math.max(least, share * reruns.length))
      return { verdict: { verdict: 'unsure', doubt: doubtFrom(ungraded) }, posterior }

    return unsure(posterior, {
      kind: posterior.slope >= LIKELY_SLOPE ? 'no-single-step' : 'too-few-runs',
    })
  }

  for (const guess of ungraded.length > 0 ? GUESSES : []) {
    const other = weigh(reruns, (own) => withGuess(own, guess))
    const chance = chanceOf(answer, other)

    if (chance < REFUTED) return unsure(other, doubtFrom(ungraded))
    if (chance < SURVIVES) return unsure(other, { kind: 'too-few-runs' })
  }

  if (answer === 'always')
    return { verdict: { verdict: 'always', all: failuresIn(reruns) }, posterior }

  if (answer < lastStep && sidesDifferInSimulation(answer, reruns)) {
    const real = weigh(reruns.filter((rerun) => !isSimulated(rerun)))
    if (chanceOf(answer, real) < SURVIVES) return unsure(posterior, { kind: 'simulated' })
  }

  const before = failuresIn(reruns.filter(({ step }) => step <= answer))
  const after = failuresIn(reruns.filter(({ step }) => step > answer))
  return { verdict: { verdict: 'step', step: answer, before, after }, posterior }
}

function likeliestIn({ decisive, always }: Posterior): Answer {
  const most = decisive.reduce((best, chance) => Math.max(best, chance), 0)
  return always > most ? 'always' : decisive.indexOf(most) + 1
}

function chanceOf(answer: Answer, { decisive, always }: Posterior): number {
  return answer === 'always' ? always : (decisive[answer - 1] ?? 0)
}

const GUESSES = ['rescued', 'failed'] as const

/** One step's failures, had its ungraded reruns all ended one way. */
function withGuess(reruns: readonly Rerun[], guess: (typeof GUESSES)[number]): Failures {
  const { fails, runs } = failuresIn(reruns)
  const errors = reruns.filter(({ outcome }) => outcome === 'error').length
  const unlucky = Math.min(errors, Math.ceil(UNLUCKY_SHARE * reruns.length))
  const guessed = reruns.length - runs - unlucky

  return { fails: fails + (guess === 'failed' ? guessed : 0), runs: runs + guessed }
}

/**
 * Whether the reruns just before and after a step ran in different worlds. A rescued rerun does
 * something new, and so needs a simulated result as a consequence. So the failing ones are compared,
 * where a side has any.
 */
function sidesDifferInSimulation(decisive: number, reruns: readonly Rerun[]): boolean {
  const shareAt = (step: number): number => {
    const graded = reruns.filter((rerun) => rerun.step === step && isGraded(rerun))
    const failing = graded.filter(({ outcome }) => outcome === 'failed')
    const compared = failing.length > 0 ? failing : graded

    return compared.filter(isSimulated).length / Math.max(1, compared.length)
  }
  return Math.abs(shareAt(decisive) - shareAt(decisive + 1)) > 0.5
}

function doubtFrom(ungraded: readonly Rerun[]): Doubt {
  const tools = ungraded.flatMap((rerun) => (rerun.outcome === 'waiting' ? rerun.tool : []))
  const reasons = ungraded.flatMap((rerun) => (rerun.outcome === 'error' ? rerun.reason : []))

  return tools.length >= reasons.length
    ? { kind: 'missing-results', tools: [...new Set(tools)] }
    : { kind: 'errors', reason: reasons.at(-1) ?? '' }
}

function unsure(posterior: Posterior, doubt: Doubt): Assessment {
  const range = rangeIn(posterior)
  return { verdict: { verdict: 'unsure', doubt, ...(range && { range }) }, posterior }
}

/** The steps in which the rate rises, unless that may be anywhere or nowhere. */
function rangeIn({ beliefs, always }: Posterior): [number, number] | undefined {
  const stillLow = beliefs.findLastIndex(
    ({ chance }) => chance.before + chance.foot >= 1 - OUTSIDE_RANGE,
  )
  const stillRising = beliefs.findLastIndex(
    ({ chance }) => chance.before + chance.foot + chance.slope > OUTSIDE_RANGE,
  )
  const first = Math.max(0, stillLow) + 1
  const last = Math.max(first, stillRising + 1)

  const isNarrowed = last - first + 1 < beliefs.length && always <= OUTSIDE_RANGE
  return isNarrowed ? [first, last] : undefined
}
