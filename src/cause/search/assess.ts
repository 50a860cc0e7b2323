import { groupBy } from '../../lib/group-by'
import type { Doubt, Failures, Verdict } from './cause'
import { type Posterior, posteriorOf, shareOf } from './posterior'
import { failuresIn, isGraded, isSimulated, type Rerun, simulatedIn } from './rerun'

const LEAST_RERUNS = 12
/** Only these show the agent's ordinary rate, and so whether there is a larger jump than the one in view. */
const LEAST_FROM_START = { forStep: 4, forAlways: 16 }

/** The chance that an answer must have. An early one needs more, since few reruns can hide a slope or a second jump. */
const SURE = 0.9
const EARLY = { upTo: 36, sure: 0.98 }
/** From this chance on, an answer is worth the reruns from the start that it takes. */
const PROMISING = 0.4
/** If an answer has less of a chance once doubtful reruns are read against it, more reruns will hardly help. */
const REFUTED = 0.1
const LIKELY_SLOPE = 0.8
/** The chance that the cause lies before a range, and likewise after it. */
const OUTSIDE_RANGE = 0.025

/** So many reruns, of all and of one step's, may end in an error by bad luck. Any more may have to do with their outcome. */
const UNLUCKY_SHARE = 0.2
/** A search with no answer blames its ungraded reruns if they are at least so many, and such a share of all. */
const TOO_MANY_UNGRADED = [
  { least: 4, share: 0.5 },
  { least: 20, share: 0.25 },
]
/** The sides of a jump are alike while their reruns differ by fewer simulated results than this, on average. */
const SIMULATED_GAP = 0.25

/** Where a search stands. */
export interface Assessment {
  readonly verdict: Verdict
  /** The belief by which to choose further reruns. */
  readonly posterior: Posterior
  /** How many reruns from step 1 are due before any others. */
  readonly dueFromStart?: number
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
  const chance = chanceOf(answer, posterior)
  const ungraded = reruns.filter((rerun) => !isGraded(rerun))
  const graded = reruns.length - ungraded.length
  const needed = graded <= EARLY.upTo ? EARLY.sure : SURE
  const fromStart = reruns.filter(({ step }) => step === 1).length
  const least = LEAST_FROM_START[answer === 'always' ? 'forAlways' : 'forStep']
  const dueFromStart = chance >= PROMISING ? Math.max(0, least - fromStart) : 0

  if (graded < LEAST_RERUNS || chance < needed || dueFromStart > 0) {
    const isBlocked = TOO_MANY_UNGRADED.some(
      ({ least, share }) => ungraded.length >= Math.max(least, share * reruns.length),
    )
    if (isBlocked) return { verdict: { verdict: 'unsure', doubt: doubtFrom(ungraded) }, posterior }

    const kind = posterior.slope >= LIKELY_SLOPE ? 'no-single-step' : 'too-few-runs'
    return { ...unsure(posterior, { kind }), dueFromStart }
  }

  // A few hidden rescues are all that it takes to fake a failure from the start.
  const mayBeLuck = answer !== 'always' && errorsIn(reruns) <= UNLUCKY_SHARE * reruns.length

  for (const guess of ungraded.length > 0 ? GUESSES : []) {
    const other = weigh(reruns, (own) => withGuess(own, guess, mayBeLuck))
    const left = chanceOf(answer, other)

    if (left < REFUTED) return unsure(other, doubtFrom(ungraded))
    if (left < needed) return unsure(other, { kind: 'too-few-runs' })
  }

  if (answer === 'always')
    return { verdict: { verdict: 'always', all: failuresIn(reruns) }, posterior }

  if (sidesDifferInSimulation(answer, reruns)) {
    const real = weigh(reruns.filter((rerun) => !isSimulated(rerun)))
    if (chanceOf(answer, real) < SURE) return unsure(posterior, { kind: 'simulated' })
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

function errorsIn(reruns: readonly Rerun[]): number {
  return reruns.filter(({ outcome }) => outcome === 'error').length
}

/** One step's failures, had its ungraded reruns all ended one way. */
function withGuess(
  reruns: readonly Rerun[],
  guess: (typeof GUESSES)[number],
  mayBeLuck: boolean,
): Failures {
  const { fails, runs } = failuresIn(reruns)
  const unlucky = mayBeLuck ? Math.ceil(UNLUCKY_SHARE * reruns.length) : 0
  const guessed = reruns.length - runs - Math.min(unlucky, errorsIn(reruns))

  return { fails: fails + (guess === 'failed' ? guessed : 0), runs: runs + guessed }
}

/** Compares the reruns that are nearest to a jump on either side. After the last step there is only the recording. */
function sidesDifferInSimulation(decisive: number, reruns: readonly Rerun[]): boolean {
  const graded = reruns.filter(isGraded).sort((one, other) => one.step - other.step)

  const meanBeside = (nearest: Rerun | undefined): number => {
    const side = graded.filter(({ step }) => step === nearest?.step)
    return side.reduce((sum, rerun) => sum + simulatedIn(rerun), 0) / Math.max(1, side.length)
  }
  const before = meanBeside(graded.findLast(({ step }) => step <= decisive))
  const after = meanBeside(graded.find(({ step }) => step > decisive))

  return Math.abs(before - after) >= SIMULATED_GAP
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
    ({ chance }) => shareOf(chance, ['before', 'foot']) >= 1 - OUTSIDE_RANGE,
  )
  const stillRising = beliefs.findLastIndex(
    ({ chance }) => shareOf(chance, ['before', 'foot', 'slope']) > OUTSIDE_RANGE,
  )
  const first = Math.max(0, stillLow) + 1
  const last = Math.max(first, stillRising + 1)

  const isNarrowed = last - first + 1 < beliefs.length && always <= OUTSIDE_RANGE
  return isNarrowed ? [first, last] : undefined
}
