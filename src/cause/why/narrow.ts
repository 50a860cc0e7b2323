import { type Asking, type Counts, type PartSet, union } from './sampling'
import {
  check,
  type Evidence,
  halve,
  measureBaseline,
  seemsToStop,
  usableRate,
} from './sequential-tests'

const MOST_IN_GROUP = 3
/** How many groups may come to nothing before the search ends. */
const MOST_DEAD_ENDS = 2

/** The parts to search among, by their places. */
export interface Field {
  /** All the parts, in stretches that are searched one after another. */
  readonly stretches: readonly PartSet[]
  /** For a part, another that contains it and so would only be found again: a description's tool. */
  readonly wholes?: ReadonlyMap<number, number>
}

/** One part that the bad reply needs, or several of which any one is enough for it. */
export type Group = readonly (Evidence & { readonly part: number })[]

/** What is known so far. The search adds to it as it goes. */
export interface Progress {
  /** The trials with everything in place. */
  baseline?: Counts
  readonly groups: Group[]
}

export type Ending =
  | 'complete'
  /** The bad reply hardly came again. */
  | 'rare'
  /** It stops if enough is left out, but no few parts account for that. */
  | 'diffuse'
  /** Some halving ran out of trials, so a part may have been missed. */
  | 'unsure'

/** Finds the parts that the bad reply depends on: first single ones, then groups. */
export function* narrow(field: Field, progress: Progress): Asking<Ending> {
  progress.baseline = yield* measureBaseline()

  const rate = usableRate(progress.baseline)
  if (rate === undefined) return 'rare'

  const search = new Narrowing(field, progress.groups, rate)
  for (const stretch of field.stretches) yield* search.findSingles(stretch)
  return yield* search.findGroups()
}

class Narrowing {
  /** The parts that are no longer left out, since they are known to matter or led nowhere. */
  readonly #settled = new Set<number>()
  #isSure = true

  constructor(
    private readonly field: Field,
    private readonly groups: Group[],
    private readonly rate: number,
  ) {}

  /** Each search begins after the last one's part, so that little is left out at a time. */
  *findSingles(stretch: PartSet): Asking<void> {
    let part = yield* this.#firstToStop(stretch, [])

    while (part !== undefined) {
      if (yield* seemsToStop([part], this.rate)) yield* this.#mark([part])
      part = yield* this.#firstToStop(stretch.slice(stretch.indexOf(part) + 1), [])
    }
  }

  /** If the bad reply still comes with only the marked parts in place, there is nothing more to find. */
  *findGroups(): Asking<Ending> {
    const all = union(...this.field.stretches)

    for (let deadEnds = 0; deadEnds < MOST_DEAD_ENDS; ) {
      const last = yield* this.#firstToStop(all, [])
      if (last === undefined) return this.#isSure ? 'complete' : 'unsure'

      const group = yield* this.#grow([last], all)
      if (group && (yield* this.#mark(group))) continue

      this.#settled.add(last)
      deadEnds++
    }
    return 'diffuse'
  }

  /** Adds earlier parts to a group, until leaving it out stops the bad reply. */
  *#grow(group: PartSet, all: PartSet): Asking<PartSet | undefined> {
    if (yield* seemsToStop(group, this.rate)) return group
    if (group.length === MOST_IN_GROUP) return undefined

    const earlier = all.filter((part) => part < Math.min(...group))
    const next = yield* this.#firstToStop(earlier, group)
    return next === undefined ? undefined : yield* this.#grow(union([next], group), all)
  }

  /** Marks a group if each member passes its check. One that does not is dropped, and the rest are checked again. */
  *#mark(group: PartSet): Asking<boolean> {
    const members: Group[number][] = []

    for (const part of group) {
      const evidence = yield* check(part, group, this.rate)
      if (!evidence) return yield* this.#mark(group.filter((other) => other !== part))
      members.push({ part, ...evidence })
    }

    for (const part of group) this.#settled.add(part).add(this.field.wholes?.get(part) ?? part)
    if (members.length > 0) this.groups.push(members)
    return members.length > 0
  }

  *#firstToStop(parts: PartSet, alsoLeftOut: PartSet): Asking<number | undefined> {
    const candidates = parts.filter((part) => !this.#settled.has(part))
    const leavingOut = (amount: number): PartSet => union(candidates.slice(0, amount), alsoLeftOut)

    const { part, isSure } = yield* halve({ candidates, leavingOut, rate: this.rate })

    this.#isSure &&= isSure
    return part
  }
}
