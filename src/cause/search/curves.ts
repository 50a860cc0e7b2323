/**
 * What the search believes before any rerun. A curve gives the failure rate of reruns from each step,
 * and ends at 100%, since the recording failed. The curves are the paths of a Markov chain with one
 * move a step, so weighing all of them takes time linear in the steps.
 */

/** The rates that a curve can have. A level is a place in this list, so one level is ten points. */
export const RATES = [0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99]

const LEVELS = RATES.map((_, level) => level)
const TOP = RATES.length - 1

/** A decisive jump of some size, in levels, and the most by which its curve may rise elsewhere. */
const JUMPS = [
  { least: 3, most: 3, elsewhere: 2 },
  { least: 4, most: 4, elsewhere: 3 },
  { least: 5, most: 6, elsewhere: 4 },
  { least: 7, most: 10, elsewhere: 6 },
]

const ALWAYS_FROM_LEVEL = 8
const SLOPE = { highestStart: 5, lowestEnd: 7 }

/** How likely each is, beside a curve with one jump and nothing else. */
const ODDS = { otherRise: 0.3, fall: 0.05, slope: 0.5, steepSlope: 0.1 }

/** Where a curve is at some step. The first two are the sides of a decisive jump. */
export type Phase = 'before' | 'after' | 'always' | 'foot' | 'slope' | 'top'

interface State {
  readonly phase: Phase
  readonly level: number
  /** The weights with which a curve has this state at the first step, and at the last. */
  readonly first: number
  readonly last: number
}

/** `from` and `to` are places in the list of states. */
interface Move {
  readonly from: number
  readonly to: number
  readonly weight: number
}

/** A curve's weight is the product of those of its ends and its moves. */
export class Curves {
  readonly states: State[] = []
  readonly moves: Move[] = []

  constructor(readonly steps: number) {
    for (const jump of JUMPS) this.#addJump(jump)
    this.#addAlways()
    this.#addSlopes()
  }

  #addJump({ least, most, elsewhere }: (typeof JUMPS)[number]): void {
    const isDecisive = (rise: number): boolean => rise >= least && rise <= most
    const oneStep = 1 / this.steps

    const before = this.#addStates('before', {
      first: () => 1,
      last: (level) => (isDecisive(TOP - level) ? oneStep / 8 : 0),
    })
    const after = this.#addStates('after', { last: (level) => (TOP - level <= elsewhere ? 1 : 0) })

    this.#addMoves(before, after, (from, to) => (isDecisive(to - from) ? oneStep / 24 : 0))
    for (const side of [before, after])
      this.#addMoves(side, side, (from, to) => {
        if (to === from) return 1
        if (to - from > elsewhere) return 0
        return (oneStep * (to > from ? ODDS.otherRise : ODDS.fall)) / 3
      })
  }

  /** As likely as that any one step is decisive. Were it likelier, it would hide a decisive first step. */
  #addAlways(): void {
    const weight = 1 / this.steps / (RATES.length - ALWAYS_FROM_LEVEL)
    const always = this.#addStates('always', {
      first: (level) => (level >= ALWAYS_FROM_LEVEL ? weight : 0),
      last: () => 1,
    })
    this.#addMoves(always, always, staying)
  }

  #addSlopes(): void {
    const mayStart = (level: number): number =>
      level <= SLOPE.highestStart ? 1 / (SLOPE.highestStart + 1) : 0
    const mayEnd = (level: number): number => (level >= SLOPE.lowestEnd ? 1 : 0)
    const levelsOff = (level: number): number => mayEnd(level) / (RATES.length - level)

    const foot = this.#addStates('foot', { first: mayStart })
    const top = this.#addStates('top', { last: mayEnd })
    this.#addMoves(foot, foot, staying)
    this.#addMoves(top, top, staying)

    for (const { rise, chance, odds } of gradientsFor(this.steps)) {
      const climbs = (from: number, to: number): number =>
        to === Math.min(TOP, from + rise) ? chance : 0
      // The gentler a slope is, the likelier it is to be under way at the first step.
      const slope = this.#addStates('slope', {
        first: (level) => (mayStart(level) * odds) / Math.max(1, chance * this.steps),
        last: mayEnd,
      })

      this.#addMoves(foot, slope, (from, to) => (staying(from, to) * odds) / this.steps)
      this.#addMoves(slope, top, (from, to) => climbs(from, to) * levelsOff(to))
      this.#addMoves(slope, slope, (from, to) =>
        to === from ? 1 - chance : climbs(from, to) * (1 - levelsOff(to)),
      )
    }
  }

  /** Adds a state for each level, and gives the place of the lowest. */
  #addStates(
    phase: Phase,
    { first, last }: Partial<Record<'first' | 'last', (level: number) => number>>,
  ): number {
    const lowest = this.states.length

    for (const level of LEVELS)
      this.states.push({ phase, level, first: first?.(level) ?? 0, last: last?.(level) ?? 0 })
    return lowest
  }

  #addMoves(source: number, target: number, weigh: (from: number, to: number) => number): void {
    for (const from of LEVELS)
      for (const to of LEVELS) {
        const weight = weigh(from, to)
        if (weight > 0) this.moves.push({ from: source + from, to: target + to, weight })
      }
  }
}

function staying(from: number, to: number): number {
  return from === to ? 1 : 0
}

/** At each step, a slope climbs by `rise` levels with this `chance`. The gentlest takes the whole run. */
function gradientsFor(steps: number): { rise: number; chance: number; odds: number }[] {
  const chances = [1]
  for (let chance = 1 / 3; chance * steps >= 3; chance /= 3) chances.push(chance)

  return [
    { rise: 2, chance: 1, odds: ODDS.steepSlope },
    ...chances.map((chance) => ({ rise: 1, chance, odds: ODDS.slope / chances.length })),
  ]
}
