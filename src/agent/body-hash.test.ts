import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BodyHasher } from './body-hash'

test('each body gets the SHA-256 of its bytes, whatever came before', () => {
  const part = fc.constantFrom('', 'a', 'b', 'c'.repeat(100)).map((text) => Buffer.from(text))

  fc.assert(
    fc.property(fc.array(fc.array(part, { maxLength: 4 })), (bodies) => {
      const hasher = new BodyHasher()
      for (const body of bodies)
        expect(hasher.hash(body)).toBe(
          createHash('sha256').update(Buffer.concat(body)).digest('hex'),
        )
    }),
    { seed: 1 },
  )
})
