import { expect, test } from 'vitest'
import { describeTokens } from './numbers'

test('one token is not plural, and many are rounded', () => {
  expect([1, 2, 34_000].map(describeTokens)).toEqual(['1 token', '2 tokens', '34k tokens'])
})
