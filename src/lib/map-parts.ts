/** A list or a plain object with each part mapped. If no part changes, the value is given back itself. */
export function mapParts(value: unknown, map: (part: unknown, key: string) => unknown): unknown {
  const isList = Array.isArray(value)
  const isPlain = value instanceof Object && Object.getPrototypeOf(value) === Object.prototype
  if (!isList && !isPlain) return value

  const parts = Object.entries(value)
  const mapped = parts.map(([key, part]) => map(part, key))
  if (parts.every(([, part], place) => Object.is(part, mapped[place]))) return value

  return isList ? mapped : Object.fromEntries(parts.map(([key], place) => [key, mapped[place]]))
}
