import { expect } from 'vitest'

/** Each call in a request body is followed directly by its result, and no result lacks its call. */
export function expectPaired(body) {
  const open = []

  for (const { role, tool_calls = [], tool_call_id } of JSON.parse(body).messages) {
    expect(open.shift()).toBe(role === 'tool' ? tool_call_id : undefined)
    open.push(...tool_calls.map(({ id }) => id))
  }
  expect(open).toEqual([])
}
