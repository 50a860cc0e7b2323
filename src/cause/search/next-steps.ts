import type { Phase } from './curves'
import { type Belief, type Posterior, shareOf } from './posterior'

/** What a rerun should tell apart. Where a slope lies is of no interest. */
const ANSWERS: readonly (readonly Phase[])[] = [
  ['before'],
  ['after'],
  ['always'],
  ['foot', 'slope', 'top'],
]

/** A step that tells less than this share of what the best one does is not worth a rerun. */
const WORTHWHILE = 0.7

/** The steps to rerun from next: those whose outcome tells most about the answer. One may come twice. */
export function nextSteps({ beliefs }: Posterior, amount: number): number[] {
  const gains = beliefs.map(informationIn)
  const best = gains.reduce((most, gain) => Math.max(most, gain), 0)
  if (amount <= 1 || best <= 0) return Array(amount).fill(Math.max(0, gains.indexOf(best)) + 1)

  // Reruns that go side by side cannot learn from each other, so they are spread over the good steps.
  return spread(
    gains.map((gain) => (gain >= WORTHWHILE * best ? gain : 0)),
    amount,
  )
}

/** The mutual information between a rerun's outcome and the answer. */
function informationIn({ chance, failing }: Belief): number {
  let failingInAll = 0
  let entropyLeft = 0

  for (const phases of ANSWERS) {
    const share = shareOf(chance, phases)
    const fails = shareOf(failing, phases)

    failingInAll += fails
    if (share > 0) entropyLeft += share * entropy(fails / share)
  }
  return entropy(failingInAll) - entropyLeft
}

function entropy(rate: number): number {
  return rate > 0 && rate < 1 ? -rate * Math.log(rate) - (1 - rate) * Math.log(1 - rate) : 0
}

/** Cuts the steps into parts of equal weight, and gives the middle of each. */
function spread(weights: readonly number[], parts: number): number[] {
  const part = weights.reduce((sum, weight) => sum + weight, 0) / parts
  const steps: number[] = []
  let soFar = 0

  for (const [place, weight] of weights.entries()) {
    soFar += weight
    while (steps.length < parts && soFar >= (steps.length + 0.5) * part) steps.push(place + 1)
  }
  return steps
}
