import { expect, test } from 'vitest'
import { called, timedRun } from '../testing/timed-run'
import { align } from './compare'

const runOf = (steps) =>
  timedRun(Array.from({ length: steps }, (_, n) => called('read', { n }, 'ok')))

test.each([5, 3000])('two runs are shown from where they part, with %i steps in one', (steps) => {
  const { pairs } = align(runOf(steps), runOf(3))

  expect(pairs[0].left.text).toBe('{"n":3}\n→ ok')
})
