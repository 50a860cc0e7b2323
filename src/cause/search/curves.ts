/**
 * What the search believes before any rerun. A curve gives the failure rate of reruns from each step,
 * and ends at 100%, since the recording failed. The curves are the paths of a Markov chain with one
 * move a step, so weighing all of them takes time linear in the steps.
 *
 * The odds were fitted by simulation. After changing one, run bench/cause.spec.ts.
 */

/** The rates that a curve can have. A level is a place in this list, so one level is ten points. */
export const RATES = [0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99]

const TOP = RATES.length - 1

/** A decisive jump of some size, in levels, and the most by which its curve may rise elsewhere. */
const JUMPS = [
  { least: 3, most: 3, elsewhere: 2, odds: 0.1 },
  { least: 4, most: 4, elsewhere: 3, odds: 1.6 },
  { least: 5, most: 6, elsewhere: 4, odds: 1 },
  { least: 7, most: 10, elsewhere: 6, odds: 0.7 },
]

/** The odds of a jump between two given levels, and of one from a given level at the last step. */
const JUMP_ODDS = { within: 1 / 24, atEnd: 1 / 12 }

/** A curve with a jump may also rise or fall elsewhere, by so many levels or more. */
const OTHER_CHANGE = { least: 2, riseOdds: 0.1, fallOdds: 0.01 }

/** After a jump, nearly all reruns tend to fail. Each level below this one multiplies the odds. */
const LOW_END = { level: 9, odds: 0.75 }

/** The odds are against any one step's. Were they much higher, they would hide a decisive first step. */
const ALWAYS = { level: 8, odds: 4 }

/** A slope rises by 40 points or more, and ends high. */
const SLOPES = [
  { highestStart: 3, lowestEnd: 7, odds: 0.3 },
  { highestStart: 5, lowestEnd: 9, odds: 0.024 },
]

/** The share of a slope's odds that it has for climbing two levels at each step. */
const STEEP_SHARE = 0.07

/** Where a curve is at some step. The first two are the sides of a decisive jump. */
export const PHASES = ['before', 'after', 'always', 'foot', 'slope', 'top'] as const
export type Phase = (typeof PHASES)[number]

interface State {
  /** Its place in the list of states. */
  readonly place: number
  /** A place in `PHASES`. */
  readonly phase: number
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

interface StateOptions {
  readonly lowest?: number
  readonly highest?: number
  readonly first?: (level: number) => number
  readonly last?: (level: number) => number
}

/** A curve's weight is the product of those of its ends and its moves. */
export class Curves {
  readonly states: State[] = []
  readonly moves: Move[] = []

  constructor(readonly steps: number) {
    for (const jump of JUMPS) this.#addJump(jump)
    this.#addAlways()
    for (const slope of SLOPES) this.#addSlopes(slope)
  }

  #addJump({ least, most, elsewhere, odds }: (typeof JUMPS)[number]): void {
    const isDecisive = (rise: number): boolean => rise >= least && rise <= most

    const before = this.#addStates('before', {
      highest: TOP - least,
      first: () => odds,
      last: (level) => (isDecisive(TOP - level) ? JUMP_ODDS.atEnd / this.steps : 0),
    })
    const after = this.#addStates('after', {
      lowest: least,
      last: (level) =>
        TOP - level <= elsewhere ? LOW_END.odds ** Math.max(0, LOW_END.level - level) : 0,
    })

    this.#addMoves(before, after, (from, to) =>
      isDecisive(to - from) ? JUMP_ODDS.within / this.steps : 0,
    )
    for (const side of [before, after])
      this.#addMoves(side, side, (from, to) => {
        if (to === from) return 1
        if (to - from > elsewhere || Math.abs(to - from) < OTHER_CHANGE.least) return 0
        return (to > from ? OTHER_CHANGE.riseOdds : OTHER_CHANGE.fallOdds) / this.steps
      })
  }

  #addAlways(): void {
    const always = this.#addStates('always', {
      lowest: ALWAYS.level,
      first: () => ALWAYS.odds / this.steps / (RATES.length - ALWAYS.level),
      last: () => 1,
    })
    this.#addMoves(always, always, staying)
  }

  #addSlopes({ highestStart, lowestEnd, odds }: (typeof SLOPES)[number]): void {
    const mayStart = (level: number): number => (level <= highestStart ? 1 / (highestStart + 1) : 0)
    const mayEnd = (level: number): number => (level >= lowestEnd ? 1 : 0)
    const levelsOff = (level: number): number => mayEnd(level) / (RATES.length - level)

    const foot = this.#addStates('foot', { highest: highestStart, first: mayStart })
    const top = this.#addStates('top', { lowest: lowestEnd, last: mayEnd })
    this.#addMoves(foot, foot, staying)
    this.#addMoves(top, top, staying)

    for (const { rise, chance, share } of gradientsFor(this.steps)) {
      const climbs = (from: number, to: number): number =>
        to === Math.min(TOP, from + rise) ? chance : 0
      // The gentler a slope is, the likelier it is to be under way at the first step.
      const slope = this.#addStates('slope', {
        first: (level) => (mayStart(level) * odds * share) / Math.max(1, chance * this.steps),
        last: mayEnd,
      })

      this.#addMoves(foot, slope, (from, to) => (staying(from, to) * odds * share) / this.steps)
      this.#addMoves(slope, top, (from, to) => climbs(from, to) * levelsOff(to))
      this.#addMoves(slope, slope, (from, to) =>
        to === from ? 1 - chance : climbs(from, to) * (1 - levelsOff(to)),
      )
    }
  }

  /** Adds a state for each level. */
  #addStates(kind: Phase, { lowest = 0, highest = TOP, first, last }: StateOptions): State[] {
    const start = this.states.length
    const phase = PHASES.indexOf(kind)

    for (let level = lowest; level <= highest; level++) {
      const ends = { first: first?.(level) ?? 0, last: last?.(level) ?? 0 }
      this.states.push({ place: this.states.length, phase, level, ...ends })
    }
    return this.states.slice(start)
  }

  #addMoves(sources: State[], targets: State[], weigh: (from: number, to: number) => number): void {
    for (const source of sources)
      for (const target of targets) {
        const weight = weigh(source.level, target.level)
        if (weight > 0) this.moves.push({ from: source.place, to: target.place, weight })
      }
  }
}

function staying(from: number, to: number): number {
  return from === to ? 1 : 0
}

/** At each step, a slope climbs by `rise` levels with this `chance`. The gentlest takes the whole run. */
function gradientsFor(steps: number): { rise: number; chance: number; share: number }[] {
  const chances = [1]
  for (let chance = 1 / 3; chance * steps >= 3; chance /= 3) chances.push(chance)

  return [
    { rise: 2, chance: 1, share: STEEP_SHARE },
    ...chances.map((chance) => ({ rise: 1, chance, share: 1 / chances.length })),
  ]
}
