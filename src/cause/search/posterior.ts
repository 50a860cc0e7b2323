import type { Failures } from './cause'
import { Curves, type Phase, RATES } from './curves'

/** Keeps a product of many small chances from becoming zero. */
const LEAST_LIKELIHOOD = 1e-100

/** What is believed of one step. */
export interface Belief {
  /** The chance that the curve is in each phase there. */
  readonly chance: Record<Phase, number>
  /** The chance of that, and that a rerun from there fails. */
  readonly failing: Record<Phase, number>
}

export interface Posterior {
  /** Step 1 comes first, in both lists. */
  readonly beliefs: readonly Belief[]
  /** The chance that each step is the decisive one. With `always` and `slope` they add up to 1. */
  readonly decisive: readonly number[]
  readonly always: number
  readonly slope: number
}

/** Weighs every curve by how well it explains the reruns, with the forward-backward algorithm. */
export function posteriorOf(lastStep: number, seen: ReadonlyMap<number, Failures>): Posterior {
  const curves = new Curves(lastStep)
  const ahead = weightsAhead(curves, seen)
  const beliefs: Belief[] = []
  let weights: Float64Array = Float64Array.from(curves.states, ({ first }) => first)

  for (const [place, later] of ahead.entries()) {
    observe(weights, curves, seen.get(place + 1))
    beliefs.push(beliefFrom(curves, weights, later))
    weights = moveForward(weights, curves)
  }

  const before = beliefs.map(({ chance }) => chance.before)
  const { always, foot, slope } = beliefs[0]?.chance ?? noChances()
  const decisive = before.map((chance, place) => Math.max(0, chance - (before[place + 1] ?? 0)))

  return { beliefs, decisive, always, slope: foot + slope }
}

/** For each step and state, how well the curves that go on from it explain the later steps' reruns. */
function weightsAhead(curves: Curves, seen: ReadonlyMap<number, Failures>): Float64Array[] {
  let weights: Float64Array = Float64Array.from(curves.states, ({ last }) => last)
  const all = [weights]

  for (let step = curves.steps; step > 1; step--) {
    const failures = seen.get(step)
    const observed = failures ? weights.slice() : weights

    observe(observed, curves, failures)
    weights = moveBack(observed, curves)
    all.push(weights)
  }
  return all.reverse()
}

/** Multiplies each state's weight by the likelihood of a step's reruns. Only the weights' ratios matter. */
function observe(weights: Float64Array, { states }: Curves, failures: Failures | undefined): void {
  if (!failures) return

  const { fails, runs } = failures
  const logs = RATES.map((rate) => fails * Math.log(rate) + (runs - fails) * Math.log(1 - rate))
  const best = Math.max(...logs)
  const likelihoods = logs.map((log) => Math.max(LEAST_LIKELIHOOD, Math.exp(log - best)))
  const weighed = states.map(
    ({ level }, state) => (weights[state] ?? 0) * (likelihoods[level] ?? 0),
  )
  const largest = Math.max(...weighed)

  weights.set(weighed.map((weight) => weight / largest))
}

function moveForward(weights: Float64Array, { moves }: Curves): Float64Array {
  const moved = new Float64Array(weights.length)

  for (const { from, to, weight } of moves)
    moved[to] = (moved[to] ?? 0) + (weights[from] ?? 0) * weight
  return moved
}

function moveBack(weights: Float64Array, { moves }: Curves): Float64Array {
  const moved = new Float64Array(weights.length)

  for (const { from, to, weight } of moves)
    moved[from] = (moved[from] ?? 0) + (weights[to] ?? 0) * weight
  return moved
}

function beliefFrom({ states }: Curves, earlier: Float64Array, later: Float64Array): Belief {
  const weights = earlier.map((weight, state) => weight * (later[state] ?? 0))
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  const belief = { chance: noChances(), failing: noChances() }

  states.forEach(({ phase, level }, state) => {
    const chance = (weights[state] ?? 0) / total
    belief.chance[phase] += chance
    belief.failing[phase] += chance * (RATES[level] ?? 0)
  })
  return belief
}

function noChances(): Record<Phase, number> {
  return { before: 0, after: 0, always: 0, foot: 0, slope: 0, top: 0 }
}
