import { isRecord } from '../../lib/json'
import type { Model } from '../../log/request'
import { quirksOf } from '../quirks'
import { childrenOf, FORMATS } from './subschemas'

const NOT_PERMITTED =
  /^(allOf|oneOf|not|if|then|else|uniqueItems|prefixItems|patternProperties|propertyNames|(min|max)Properties|contains|(min|max)Contains|dependen\w+|unevaluated\w+|content[A-Z]\w+|\$(anchor|dynamic\w+|recursive\w+))$/

/** OpenAI enforces a schema only in strict mode, which it refuses for all but a part of JSON Schema. */
export function isStrict(schema: Model['schema'], config: Model): boolean {
  const isPermitted = schema?.type === 'object' && !schema.anyOf && hasOnlyPermitted(schema)
  return isClosed(schema) && (isPermitted || !quirksOf(config).fitSchemas)
}

/** Every object is closed, and requires all its properties. */
function isClosed(schema: unknown): boolean {
  if (!(schema instanceof Object)) return true

  const {
    type,
    properties = {},
    required,
    additionalProperties,
  } = Object.fromEntries(Object.entries(schema))
  const isComplete =
    additionalProperties === false &&
    Object.keys(properties).every((name) => [required].flat().includes(name))
  return (![type].flat().includes('object') || isComplete) && Object.values(schema).every(isClosed)
}

function hasOnlyPermitted(schema: unknown): boolean {
  if (!isRecord(schema)) return false

  const { type, format, items, anyOf, $ref } = schema
  return (
    (type ?? anyOf ?? $ref) !== undefined &&
    (type !== 'array' || isRecord(items)) &&
    (format === undefined || FORMATS.includes(String(format))) &&
    !Object.keys(schema).some((keyword) => NOT_PERMITTED.test(keyword)) &&
    childrenOf(schema).every(hasOnlyPermitted)
  )
}
