import { isRecord, sameJson } from './json'

/**
 * Takes the change from `before` to `after` back out of `now`, and leaves what has changed since.
 * Throws if that leaves nothing to take back.
 */
export function undoChange(before: unknown, after: unknown, now: unknown): unknown {
  const undone = revert(before, after, now)

  if (sameJson(undone, now)) throw new Error('Nothing was undone, since it has changed again.')
  return undone
}

function revert(before: unknown, after: unknown, now: unknown): unknown {
  if (sameJson(before, after)) return now
  if (sameJson(after, now)) return before

  if (Array.isArray(after) && Array.isArray(now))
    return revertList(Array.isArray(before) ? before : [], after, now)
  if (!isRecord(before) || !isRecord(after) || !isRecord(now)) return now

  const keys = Object.keys({ ...now, ...before })
  return Object.fromEntries(keys.map((key) => [key, revert(before[key], after[key], now[key])]))
}

function revertList(before: unknown[], after: unknown[], now: unknown[]): unknown[] {
  const isAdded = (item: unknown): boolean => placeOf(item, before) < 0 && placeOf(item, after) >= 0
  const list = now.filter((item) => !isAdded(item))
  let last = -1

  for (const item of before) {
    const place = placeOf(item, list)
    const kept = placeOf(item, after)

    if (place >= 0) {
      if (kept >= 0) list[place] = revert(item, after[kept], list[place])
      else if (!sameJson(item, list[place]))
        throw new Error(`Nothing was undone, since the name ${nameOf(item)} is in use again.`)
      last = place
    } else if (kept < 0) {
      // It goes back behind the nearest of the items that stood before it.
      list.splice(++last, 0, item)
    }
  }
  return list
}

/** An item is known by its name, or else by its whole value. */
function placeOf(item: unknown, list: readonly unknown[]): number {
  return list.findIndex((other) => sameJson(nameOf(other), nameOf(item)))
}

function nameOf(item: unknown): unknown {
  return (isRecord(item) && item.name) || item
}
