import { format, Validator } from '@cfworker/json-schema'
import { isRecord, stringifyJson } from '../lib/json'
import { memoize } from '../lib/memoize'
import { unicodePattern } from '../lib/unicode-pattern'
import type { ToolSchema } from '../log/request'
import { StandIns } from './stand-ins'

type Schema = ToolSchema['parameters']

// The library's own expression for this can take exponential time.
format.url = (text) => URL.canParse(text)

const validatorOf = memoize(newValidator)

/** Where and how a value misses a JSON Schema, if it does. A slow pattern would hang this. */
export function schemaMiss(schema: Schema, value: unknown): string | undefined {
  const standIns = new StandIns([schema, value])
  const validator = standIns.areNeeded ? newValidator(standIns.put(schema)) : validatorOf(schema)
  const miss = validator.validate(standIns.put(value)).errors.at(-1)

  return miss && `at ${miss.instanceLocation}: ${standIns.restoreIn(miss.error)}`
}

/** The validator marks the schema that it is given, so it gets a copy. */
function newValidator(schema: Schema): Validator {
  return new Validator(JSON.parse(stringifyJson(schema, 0, withReadablePatterns)), '2020-12')
}

/** A pattern that only another language can read lets anything pass, and is left to the tool. */
function withReadablePatterns(key: string, value: unknown): unknown {
  if (key === 'pattern' && typeof value === 'string') return unicodePattern(value)
  if (key !== 'patternProperties' || !isRecord(value)) return value

  const rules = Object.entries(value).map(([pattern, rule]) => {
    const readable = unicodePattern(pattern)
    return readable === undefined ? ['', true] : [readable, rule]
  })
  return Object.fromEntries(rules)
}
