import { diffArrays } from 'diff'

/** The search is quadratic in the edits. Past these limits, the rest counts as replaced whole. */
const LIMITS = { maxEditLength: 800, timeout: 1000 }

/** A stretch of two lists in which all items are the same, or in which `after` replaces `before`. */
export interface Stretch<Item> {
  readonly isSame: boolean
  readonly before: readonly Item[]
  readonly after: readonly Item[]
}

type Pair = readonly [before: number, after: number]

/** Two lists as stretches that are the same and changed in turn. Every item is in one, in order. */
export function align<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string = String,
): Stretch<Item>[] {
  const stretches: Stretch<Item>[] = []
  let taken: Pair = [0, 0]
  let sameUntil: Pair = [0, 0]

  const take = (isSame: boolean, until: Pair): void => {
    if (until[0] === taken[0] && until[1] === taken[1]) return

    stretches.push({
      isSame,
      before: before.slice(taken[0], until[0]),
      after: after.slice(taken[1], until[1]),
    })
    taken = until
  }

  for (const pair of equalPairs(before.map(keyOf), after.map(keyOf))) {
    if (pair[0] !== sameUntil[0] || pair[1] !== sameUntil[1]) {
      take(true, sameUntil)
      take(false, pair)
    }
    sameUntil = [pair[0] + 1, pair[1] + 1]
  }
  take(true, sameUntil)
  take(false, [before.length, after.length])
  return stretches
}

/** A shared start and end are always found, however much differs between them. */
function* equalPairs(before: readonly string[], after: readonly string[]): Generator<Pair> {
  const shorter = Math.min(before.length, after.length)
  let start = 0
  let end = 0

  while (start < shorter && before[start] === after[start]) start++
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++

  const middleOf = (keys: readonly string[]): string[] => keys.slice(start, keys.length - end)

  for (let place = 0; place < start; place++) yield [place, place]
  for (const [left, right] of search(middleOf(before), middleOf(after)))
    yield [start + left, start + right]
  for (let back = end; back > 0; back--) yield [before.length - back, after.length - back]
}

/** Keys that only one side has cannot be paired. Leaving them out keeps most searches small. */
function* search(before: readonly string[], after: readonly string[]): Generator<Pair> {
  const [left, right] = [sharedWith(before, after), sharedWith(after, before)]
  let [inLeft, inRight] = [0, 0]

  for (const { added, removed, count } of diffArrays(left.keys, right.keys, LIMITS) ?? []) {
    for (let nth = 0; nth < count && !added && !removed; nth++)
      yield [left.places[inLeft + nth] ?? 0, right.places[inRight + nth] ?? 0]

    if (!added) inLeft += count
    if (!removed) inRight += count
  }
}

function sharedWith(
  keys: readonly string[],
  others: readonly string[],
): { keys: string[]; places: number[] } {
  const known = new Set(others)
  const isShared = keys.map((key) => known.has(key))

  return {
    keys: keys.filter((_, place) => isShared[place]),
    places: [...keys.keys()].filter((place) => isShared[place]),
  }
}
