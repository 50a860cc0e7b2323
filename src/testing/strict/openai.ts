import assert from 'node:assert/strict'
import { checkToolRoots, schemasUnder } from './claude'
import { Refusal } from './refusal'

export function checkOpenAiSchemas(format, tools) {
  checkToolRoots(tools)
  if (!format?.strict) return

  assert.equal(format.schema.type, 'object', 'schema must be a JSON Schema of type object')
  for (const schema of schemasUnder(format.schema)) {
    for (const keyword of ['uniqueItems', 'oneOf', 'allOf', 'not', 'patternProperties'])
      assert(!(keyword in schema), `'${keyword}' is not permitted`)
    assert(schema.format !== 'uri', "'uri' is not a valid format")
    assert(
      schema.type !== 'object' || schema.additionalProperties === false,
      "'additionalProperties' is required to be supplied and to be false",
    )
  }
}

/** OpenAI answers with a 429 and Groq with a 413, and both with a rate limit's code. */
export const overTokensAMinute = (status) => (limit, tokens) =>
  new Refusal(status, {
    message: `Request too large for the model on tokens per min (TPM): Limit ${limit}, Requested ${tokens}.`,
    type: 'tokens',
    code: 'rate_limit_exceeded',
  })
