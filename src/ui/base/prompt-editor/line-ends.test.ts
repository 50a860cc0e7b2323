import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromShown, toShown } from './line-ends'

const texts = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\r\n') })

test('a text comes out of the editor with the line ends that it went in with', () => {
  fc.assert(
    fc.property(texts, (text) => fromShown(toShown(text), text) === text),
    { seed: 1 },
  )
  expect(fromShown('a\nnew\nb', 'a\r\nb')).toBe('a\r\nnew\r\nb')
})
