import { expect, test } from 'vitest'
import * as z from 'zod'
import { messageOf } from './errors'

const part = z.object({ text: z.string() })
const kinds = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('a') }),
  z.object({ kind: z.literal('b') }),
])

test.each([
  [z.string(), 1, 'Expected text'],
  [z.object({ steps: z.number() }), {}, 'steps: Missing. Expected a number'],
  [z.int(), 0.5, 'Expected a whole number'],
  [z.string().min(1), '', 'Must not be empty'],
  [z.array(z.number()).max(2), [1, 2, 3], 'Must have at most 2 items'],
  [z.number().positive(), 0, 'Must be more than 0'],
  [z.number().max(9), 10, 'Must be at most 9'],
  [z.enum(['a', 'b', 'c']), 'd', 'Expected "a", "b" or "c"'],
  [z.url(), 'x', 'Expected a URL such as https://example.com'],
  [z.strictObject({}), { sytem: 1 }, 'There is no field "sytem"'],
  [kinds, { kind: 'c' }, 'kind: Expected "a" or "b"'],
  [z.union([z.string(), z.array(part)]), 1, 'Expected text or a list'],
  [z.union([z.string(), z.array(part)]), [{ text: 1 }], '0.text: Expected text'],
  [z.string().min(1, 'Give it a name'), '', 'Give it a name'],
])('a wrong value is named in plain words: %#', (schema, value, expected) => {
  expect(messageOf(schema.safeParse(value).error)).toBe(expected)
})

test('so is one whose error has crossed from a Worker', () => {
  const { name, message } = part.safeParse({ text: 1 }).error

  expect(messageOf(Object.assign(new Error(message), { name }))).toBe('text: Expected text')
})
