import { isRecord } from './json'

export function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, name) => (isRecord(value) ? value[name] : undefined), root)
}

/** A copy of `root` with one value set. An absent value is removed, with the objects that this leaves empty. */
export function withValueAt(root: unknown, path: readonly string[], value: unknown): unknown {
  const [name, ...rest] = path
  if (name === undefined) return value

  const fields = isRecord(root) ? root : {}
  const changed = Object.entries({ ...fields, [name]: withValueAt(fields[name], rest, value) })
  const kept = changed.filter(([, field]) => field !== undefined)
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}
