import * as z from 'zod'

/** The value of a JSON text, or `undefined` if it is not JSON or is nested too deep. */
export function tryJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text)
    return text.length > 2 * MAX_DEPTH && isTooDeep(value) ? undefined : value
  } catch {
    return undefined
  }
}

export const MAX_DEPTH = 500

/** Deeper JSON parses, but overflows the stack of whatever walks it. */
function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || !value) return false
  return depth >= MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1))
}

/** Models send nothing at all for a call without arguments. */
export function parseArguments(text: string): unknown {
  return text.trim() === '' ? {} : tryJson(text)
}

/** JSON with every object's keys in order. */
export function canonicalJson(value: unknown, indent?: number): string | undefined {
  return JSON.stringify(value, sortKeys, indent)
}

function sortKeys(_: string, value: unknown): unknown {
  if (!(value instanceof Object) || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return value instanceof Object && !Array.isArray(value)
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b)
}

/** As `z.record`, which would drop a key named `__proto__`. */
export function recordOf<T>(
  schema: z.ZodType<T>,
  error = 'Expected an object',
): z.ZodType<Record<string, T>> {
  const toMap = (value: unknown): unknown =>
    typeof value === 'object' && value && !Array.isArray(value)
      ? new Map(Object.entries(value))
      : value
  return z
    .preprocess(toMap, z.map(z.string(), schema, error))
    .transform((map) => Object.fromEntries(map))
}
