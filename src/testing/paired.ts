import assert from 'node:assert/strict'

/** Each call in a request body is followed directly by its result, and no result lacks its call. */
export function expectPaired(body) {
  const open = []

  for (const { role, tool_calls = [], tool_call_id } of JSON.parse(body).messages) {
    assert.equal(open.shift(), role === 'tool' ? tool_call_id : undefined)
    open.push(...tool_calls.map(({ id }) => id))
  }
  assert.deepEqual(open, [])
}
