import { expect, test } from 'vitest'
import { importSessions } from '../formats/import'
import { DivergenceWatch } from './divergence'

function logWith(result) {
  const call = { id: 'c1', type: 'function', function: { name: 'look', arguments: '{}' } }
  const messages = [
    { role: 'user', content: 'Look.' },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'c1', content: result },
  ]
  return importSessions(Buffer.from(JSON.stringify({ messages }))).sessions[0].log
}

function difference(then, now) {
  const recorded = logWith(then)
  return new DivergenceWatch(recorded, recorded.length).check(logWith(now))
}

test.each([
  ['Sent at 2026-03-01T09:00:01.120Z', 'Sent at 2026-03-02T17:41:59.003Z'],
  ['{"at":1799123983090}', '{"at":1799123999999}'],
  ['3 passed in 0.31s', '3 passed in 12.02s'],
  ['id 123e4567-e89b-12d3-a456-426614174000', 'id 00000000-0000-4000-8000-abcdefabcdef'],
  ['Refund re_3Nq8Zk2eZvKYlo2C made', 'Refund re_9Xw1Ab7cDeFGhi4J made'],
  ['a\r\nb', 'a\nb\n'],
])('a result that differs only by chance is the same: %j', (then, now) => {
  expect(difference(then, now)).toBeUndefined()
})

test.each([
  ['Order A-7 is delivered', 'Order A-7 is refunded'],
  ['Balance: 12900', 'Balance: 0'],
  ['Balance: 1290000', 'Balance: 1290001'],
  ['3 passed in 0.31s', '2 passed in 0.31s'],
])('any other difference leaves the recording: %j', (then, now) => {
  expect(difference(then, now)).toMatch(/^Your agent left the recording before step 2: look gave/)
})

test('a long result is quoted where it differs', () => {
  const start = 'word '.repeat(500)
  expect(difference(`${start}open`, `${start}shut`)).toMatch(/"….{30}shut", .*"….{30}open"\.$/)
})
