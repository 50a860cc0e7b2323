import { isRecord, sameJson } from './json'

/**
 * Makes `changes`, which were made to `seen`, fit `current`. Where a change replaces a nested
 * object, the fields that it left alone take their current values.
 */
export function mergeChanges<T extends Record<string, unknown>>(
  seen: T,
  changes: Partial<T>,
  current: T,
): Partial<T> {
  const merged = Object.entries(changes).flatMap(([key, changed]) => {
    const [before, now] = [seen[key], current[key]]
    const canMerge =
      !sameJson(before, now) && isRecord(before) && isRecord(changed) && isRecord(now)
    return canMerge ? [[key, mergeFields(before, changed, now)]] : []
  })
  return { ...changes, ...Object.fromEntries(merged) }
}

function mergeFields(
  before: Record<string, unknown>,
  changed: Record<string, unknown>,
  now: Record<string, unknown>,
): Record<string, unknown> {
  const merged = mergeChanges(before, changed, now)
  const fields = Object.keys({ ...now, ...changed }).map((field) => {
    const isLeftAlone = sameJson(before[field], changed[field])
    return [field, isLeftAlone ? now[field] : merged[field]]
  })
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined))
}
