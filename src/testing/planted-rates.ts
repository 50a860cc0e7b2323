import { assess } from '../cause/search/assess'
import { DEFAULT_MAX_RUNS, planRound } from '../cause/search/plan'

/**
 * Shapes of the failure rate along a run. Each takes a source of random numbers, with which it places
 * itself, and gives `steps`, `rateAt(step)`, and the `right` answer, if there is one.
 */

const upTo = (most, random) => 1 + Math.floor(random() * most)

/** The planted step is any from the first to the last. */
export const oneJump = (steps, before, after) => (random) => {
  const right = upTo(steps, random)
  return { steps, right, rateAt: (step) => (step <= right ? before : after) }
}

export const twoJumps = (steps, low, middle, high) => (random) => {
  const one = upTo(steps - 1, random)
  const other = upTo(steps - 2, random)
  const [first, second] = other < one ? [other, one] : [one, other + 1]

  return {
    steps,
    right: middle - low > high - middle ? first : second,
    rateAt: (step) => (step <= first ? low : step <= second ? middle : high),
  }
}

/** The rate rises evenly over `width` steps, so no answer is right. */
export const slope = (steps, width, low, high) => (random) => {
  const first = upTo(steps - width, random)
  const climbed = (step) => Math.min(1, Math.max(0, (step - first) / width))

  return { steps, rateAt: (step) => low + (high - low) * climbed(step) }
}

/** At a middling rate the last step is decisive: until then, the run was no likelier to fail than any. */
export const flat = (steps, rate) => () => ({
  steps,
  right: rate >= 0.8 ? 'always' : steps,
  rateAt: () => rate,
})

/** The search with no agent. `rerun(step)` gives the outcome of each rerun. */
export function searchPurely(steps, rerun, { maxRuns = DEFAULT_MAX_RUNS, atOnce = 4 } = {}) {
  const reruns = []

  for (;;) {
    const assessment = assess(steps, reruns)
    const round = planRound(assessment, { runs: reruns.length, maxRuns, atOnce })
    if (round.length === 0) return { ...assessment.verdict, runs: reruns.length }

    reruns.push(...round.map((step) => ({ step, ...rerun(step) })))
  }
}

/** Sums up some searches, each a `cause` with the `right` answer, as shares and a median. */
export function scoreSearches(searches) {
  const answerOf = ({ verdict, step }) => (verdict === 'step' ? step : verdict)
  const share = (holds) => searches.filter(holds).length / searches.length
  const runs = searches.map(({ cause }) => cause.runs).sort((a, b) => a - b)

  return {
    right: share(({ cause, right }) => answerOf(cause) === right),
    wrong: share(({ cause, right }) => cause.verdict !== 'unsure' && answerOf(cause) !== right),
    unsure: share(({ cause }) => cause.verdict === 'unsure'),
    medianRuns: runs[runs.length >> 1],
  }
}
