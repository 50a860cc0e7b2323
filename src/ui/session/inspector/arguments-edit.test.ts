import { expect, test } from 'vitest'
import { argumentsEdit } from './arguments-edit'

test('edited arguments lose their spacing, and no digit', () => {
  const header = { tools: [{ name: 't', parameters: { type: 'object' } }] }
  const span = { start: { data: { callId: 'c', name: 't' } } }

  expect(argumentsEdit({ header }, span, '{ "id": 1234567890123456789 }').text).toBe(
    '{"id":1234567890123456789}',
  )
})
