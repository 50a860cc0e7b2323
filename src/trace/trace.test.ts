import { expect, test } from 'vitest'
import { calls, rig, tool } from '../testing/rig'
import { Trace } from './trace'

test('a turn that has begun no step is not at the last step of the turn before', async () => {
  const r = rig({ main: [calls(['t'])], tools: [tool('t')] })
  await r.send()
  await r.send()

  const trace = new Trace(r.agent.log)
  const { seq } = trace.lastBefore(Infinity, 'turn')

  expect([seq, seq + 1, Infinity].map((at) => trace.stepBefore(at))).toEqual([2, undefined, 3])
})
