import assert from 'node:assert/strict'

const OUTPUT_LIMITS = {
  'claude-3-haiku-20240307': 4096,
  'claude-opus-4-1': 32_000,
  'claude-haiku-4-5': 64_000,
}
const NEVER_FORCED = ['claude-opus-5-5', 'claude-fable-5-1']
const REFUSED = 'minimum maximum multipleOf minLength maxLength maxItems uniqueItems oneOf not'

export function schemasUnder(schema) {
  const { properties = {}, $defs = {}, anyOf = [], items = [] } = schema
  const inside = [...Object.values(properties), ...Object.values($defs), anyOf, items].flat()
  return [schema, ...inside.flatMap(schemasUnder)]
}

export function checkToolRoots(tools = []) {
  for (const { anyOf, oneOf, allOf } of tools.map(({ parameters }) => parameters))
    assert(!(anyOf || oneOf || allOf), 'does not support oneOf, allOf, or anyOf at the top level')
}

function checkSchema(root) {
  assert(!root.anyOf, 'The schema must be an object')

  for (const schema of schemasUnder(root)) {
    assert(schema.$ref !== '#', 'Recursive schemas are not supported')
    assert(!(schema.minItems > 1), "'minItems' values other than 0 or 1 are not supported")
    assert(!schema.pattern?.includes('(?'), 'Lookarounds are not supported')
    for (const keyword of REFUSED.split(' '))
      assert(!(keyword in schema), `property '${keyword}' is not supported`)
    assert(
      schema.type !== 'object' || schema.additionalProperties === false,
      "For 'object' type, 'additionalProperties' must be explicitly set to false",
    )
  }
}

/** What Claude's models refuse, in any format. */
export function checkClaude({ model, maxTokens = 0, isForced, schema, tools = [] }) {
  const limit = OUTPUT_LIMITS[model] ?? 128_000

  assert(
    maxTokens <= limit,
    `max_tokens: ${maxTokens} > ${limit}, which is the maximum allowed number of output tokens`,
  )
  assert(
    !(isForced && NEVER_FORCED.includes(model)),
    'tool_choice: type "tool" and "any" are not supported for this model.',
  )
  checkToolRoots(tools)
  if (schema) checkSchema(schema)
  for (const { parameters, strict } of tools) if (strict) checkSchema(parameters)
}
