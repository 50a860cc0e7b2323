/**
 * What one trial gave: the bad reply, the right one, something else, or a reply that is not the bad
 * one and cannot be told any further. An error is no evidence.
 */
export type Outcome = 'bad' | 'right' | 'other' | 'unclear' | 'error'

/** The places of some parts in the list of all, in rising order. */
export type PartSet = readonly number[]

export interface Trial {
  /** The trials that check a part are not those that picked it, so their counts are unbiased. */
  readonly stage: 'pick' | 'check'
  readonly leftOut: PartSet
  readonly repeat: number
}

/** Work that yields the trials that it needs next, and is given their outcomes. It does nothing else, so it can be replayed. */
export type Asking<T> = Generator<readonly Trial[], T, readonly Outcome[]>

/** Errors are in no count. */
export interface Counts {
  readonly runs: number
  readonly bad: number
  readonly right: number
  readonly other: number
}

/** How many trials are asked for at once. It is fixed, so that stored trials always replay the same way. */
export const BATCH = 4

export function countsOf(outcomes: readonly Outcome[]): Counts {
  const amount = (wanted: Outcome): number => outcomes.filter((one) => one === wanted).length

  return {
    runs: outcomes.length - amount('error'),
    bad: amount('bad'),
    right: amount('right'),
    other: amount('other'),
  }
}

export function union(...sets: PartSet[]): PartSet {
  return sets.flat().sort((a, b) => a - b)
}

/** Numbers the repeats of each set from 0. So a test gets for free the trials that another has made of the same set. */
export class Sampler {
  readonly #repeats = new Map<string, number>()

  constructor(private readonly stage: Trial['stage']) {}

  /** One trial for each of the sets. */
  *draw(sets: readonly PartSet[]): Asking<readonly Outcome[]> {
    return yield sets.map((leftOut) => {
      const name = leftOut.join()
      const repeat = this.#repeats.get(name) ?? 0

      this.#repeats.set(name, repeat + 1)
      return { stage: this.stage, leftOut, repeat }
    })
  }

  /** A batch of trials of one set. */
  repeat(leftOut: PartSet): Asking<readonly Outcome[]> {
    return this.draw(Array.from({ length: BATCH }, () => leftOut))
  }
}
