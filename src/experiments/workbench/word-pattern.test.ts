import { expect, test } from 'vitest'
import { describeAssertion } from './assertion-wording'
import { patternFor } from './word-pattern'

test.each([
  ['12,900', ['12900 euros', '€12.900,00', 'It is 12 900.'], ['129', '112,900', '12,900.50']],
  ['129', ['129.00', '(129)', '129, then'], ['12900', '129,000', '129.5', '0.129', '1,129']],
  ['1,299.50', ['1299.5', '1.299,50'], ['1,299', '1,299.55']],
])('the figure %s is found however it is written, and not in another', (figure, same, others) => {
  const pattern = new RegExp(patternFor(figure))

  expect([...same, ...others].filter((text) => pattern.test(text))).toEqual(same)
})

test('such a pattern is put in words, and any other is shown as it is', () => {
  const values = [patternFor('12.900'), patternFor('no'), '\\b(a|b)']

  expect(values.map((value) => describeAssertion({ type: 'not-regex', value }))).toEqual([
    'The answer does not say “12.900”',
    'The answer does not say “no”',
    'The answer does not match \\b(a|b)',
  ])
})
