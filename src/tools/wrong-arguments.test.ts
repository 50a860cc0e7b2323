import { expect, test } from 'vitest'
import { checkArguments } from '../agent/check-arguments'
import { forUser } from './wrong-arguments'

const parameters = {
  type: 'object',
  properties: { q: { type: 'string', minLength: 2 }, unit: { enum: ['C', 'F'] } },
  required: ['q'],
}

test.each([
  [{}, 'The required property "q" is missing.'],
  [{ q: 1 }, 'q: Expected the type "string".'],
  [{ q: 'a' }, 'q: The value is too short (1 < 2).'],
  [{ q: 'ab', unit: 'K' }, 'unit: Expected one of "C","F".'],
  [{ q: 'ab', x: 1 }, 'x: There is no such argument.', { additionalProperties: false }],
])('the user who types %j is told: %s', (input, expected, more = {}) => {
  const tool = { name: 't', parameters: { ...parameters, ...more } }

  expect(forUser(checkArguments(tool, JSON.stringify(input)))).toBe(
    `Invalid arguments for t. ${expected}`,
  )
})
