import { format, Validator } from '@cfworker/json-schema'
import { memoize } from '../lib/memoize'
import type { ToolSchema } from '../log/request'

// The library's own expression for this can take exponential time.
format.url = (text) => URL.canParse(text)

// The validator marks the schema that it is given, so it gets a copy.
const validatorOf = memoize(
  (schema: ToolSchema['parameters']) => new Validator(structuredClone(schema), '2020-12'),
)

/** Where and how a value misses a JSON Schema, if it does. A slow pattern would hang this. */
export function schemaMiss(schema: ToolSchema['parameters'], value: unknown): string | undefined {
  const miss = validatorOf(schema).validate(value).errors.at(-1)
  return miss && `at ${miss.instanceLocation}: ${miss.error}`
}

/** Every regular expression in a JSON Schema. */
export function patternsIn(schema: unknown): string[] {
  if (!(schema instanceof Object)) return []

  return Object.entries(schema).flatMap(([key, value]) => [
    ...(key === 'pattern' && (typeof value === 'string' || Array.isArray(value))
      ? [String(value)]
      : []),
    ...(key === 'patternProperties' ? Object.keys(value ?? {}) : []),
    ...patternsIn(value),
  ])
}
