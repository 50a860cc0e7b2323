import { unicodePattern } from '../lib/unicode-pattern'

/** Every regular expression that a check against a JSON Schema may run. */
export function patternsIn(schema: unknown): string[] {
  return writtenPatternsIn(schema).flatMap((pattern) => unicodePattern(pattern) ?? [])
}

function writtenPatternsIn(schema: unknown): string[] {
  if (!(schema instanceof Object)) return []

  return Object.entries(schema).flatMap(([key, value]) => [
    ...(key === 'pattern' && (typeof value === 'string' || Array.isArray(value))
      ? [String(value)]
      : []),
    ...(key === 'patternProperties' ? Object.keys(value ?? {}) : []),
    ...writtenPatternsIn(value),
  ])
}
