import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FUZZING } from '../testing/mutations'
import { fromLine, pack, toLine, unpack } from './shared-values'

const long = fc.constantFrom('a', 'b', '\ud800', '\ud801').map((char) => char.repeat(16_000))
const key = fc.constantFrom('value', 'refs', 'seq', '__proto__', '0', 'text')

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(long, fc.constantFrom('', 'x'.repeat(1500), 0, null, true)),
    fc.array(tie('value'), { maxLength: 6 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}))

test('any entry comes back from its line and its shared values as the same JSON', () => {
  const comesBack = (data) => {
    const shared = new Map()
    const line = toLine(pack({ seq: 0, data }, shared))

    expect(JSON.stringify(unpack(fromLine(JSON.parse(line)), shared))).toBe(
      JSON.stringify({ seq: 0, data }),
    )
  }
  fc.assert(fc.property(value, comesBack), FUZZING)
})

test('a message of a few pages stays in its line, since a row for each would slow an import', () => {
  const event = { seq: 0, data: { content: [{ type: 'text', text: 'word '.repeat(2000) }] } }
  const shared = new Map()

  expect(toLine(pack(event, shared))).toBe(JSON.stringify(event))
  expect(shared.size).toBe(0)
})

test('a path cannot lead into a prototype', () => {
  const shared = new Map([['x', { id: 'x', value: ['added'], refs: [] }]])

  expect(() => unpack({ value: [], refs: [{ at: ['__proto__'], id: 'x' }] }, shared)).toThrow(
    'does not fit',
  )
  expect(Array.prototype).toHaveLength(0)
})
