import type { Failures } from './cause'
import { Curves, PHASES, type Phase, RATES } from './curves'

/** Keeps a product of many small chances from becoming zero. */
const LEAST_LIKELIHOOD = 1e-100

/** What is believed of one step. Each list has a figure for each of `PHASES`. */
export interface Belief {
  /** The chance that the curve is in that phase there. */
  readonly chance: readonly number[]
  /** The chance of that, and that a rerun from there fails. */
  readonly failing: readonly number[]
}

export interface Posterior {
  /** Step 1 comes first, in both lists. */
  readonly beliefs: readonly Belief[]
  /** The chance that each step is the decisive one. With `always` and `slope` they add up to 1. */
  readonly decisive: readonly number[]
  readonly always: number
  readonly slope: number
}

/** Adds up a belief's figures for some phases. */
export function shareOf(figures: readonly number[], phases: readonly Phase[]): number {
  return phases.reduce((sum, phase) => sum + (figures[PHASES.indexOf(phase)] ?? 0), 0)
}

/** Weighs every curve by how well it explains the reruns, with the forward-backward algorithm. */
export function posteriorOf(lastStep: number, seen: ReadonlyMap<number, Failures>): Posterior {
  const curves = new Curves(lastStep)
  const beliefs: Belief[] = []
  let weights: Float64Array = Float64Array.from(curves.states, ({ first }) => first)
  let spare: Float64Array = new Float64Array(weights.length)

  for (const [place, later] of weightsAhead(curves, seen).entries()) {
    observe(weights, curves, seen.get(place + 1))
    beliefs.push(beliefFrom(curves, weights, later))

    const moved = moveForward(curves, weights, spare.fill(0))
    spare = weights
    weights = moved
  }

  const before = beliefs.map(({ chance }) => shareOf(chance, ['before']))
  const atStart = beliefs[0]?.chance ?? []

  return {
    beliefs,
    decisive: before.map((chance, place) => Math.max(0, chance - (before[place + 1] ?? 0))),
    always: shareOf(atStart, ['always']),
    slope: shareOf(atStart, ['foot', 'slope']),
  }
}

/** For each step and state, how well the curves that go on from it explain the later steps' reruns. */
function weightsAhead(curves: Curves, seen: ReadonlyMap<number, Failures>): Float64Array[] {
  const { length } = curves.states
  const table = new Float64Array(curves.steps * length)
  const observed = new Float64Array(length)
  let weights: Float64Array = Float64Array.from(curves.states, ({ last }) => last)
  const all = [weights]

  for (let step = curves.steps; step > 1; step--) {
    observed.set(weights)
    observe(observed, curves, seen.get(step))
    weights = moveBack(curves, observed, table.subarray((step - 1) * length, step * length))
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
  let total = 0

  for (const { place, level } of states) {
    const weight = (weights[place] ?? 0) * (likelihoods[level] ?? 0)
    weights[place] = weight
    total += weight
  }
  for (const { place } of states) weights[place] = (weights[place] ?? 0) / total
}

function moveForward({ moves }: Curves, weights: Float64Array, into: Float64Array): Float64Array {
  for (const { from, to, weight } of moves)
    into[to] = (into[to] ?? 0) + (weights[from] ?? 0) * weight
  return into
}

function moveBack({ moves }: Curves, weights: Float64Array, into: Float64Array): Float64Array {
  for (const { from, to, weight } of moves)
    into[from] = (into[from] ?? 0) + (weights[to] ?? 0) * weight
  return into
}

function beliefFrom({ states }: Curves, earlier: Float64Array, later: Float64Array): Belief {
  const chance = PHASES.map(() => 0)
  const failing = PHASES.map(() => 0)
  let total = 0

  for (const { place, phase, level } of states) {
    const weight = (earlier[place] ?? 0) * (later[place] ?? 0)

    total += weight
    chance[phase] = (chance[phase] ?? 0) + weight
    failing[phase] = (failing[phase] ?? 0) + weight * (RATES[level] ?? 0)
  }
  return {
    chance: chance.map((weight) => weight / total),
    failing: failing.map((weight) => weight / total),
  }
}
