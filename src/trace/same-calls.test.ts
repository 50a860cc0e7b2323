import { expect, test } from 'vitest'
import { calls, rig, tool } from '../testing/rig'
import { placeAmongSame } from './same-calls'
import { Trace } from './trace'

test('calls are the same whatever the order of their arguments, and are counted up to the cursor', async () => {
  const main = [{ a: 1, b: 2 }, { a: 2 }, { b: 2, a: 1 }].map((input) => calls(['t', input]))
  const r = rig({ main, tools: [tool('t')] })
  await r.send()

  const trace = new Trace(r.agent.log)
  const [first, other, again] = trace.spans.filter(({ kind }) => kind === 'call')

  expect(placeAmongSame(trace, again, Infinity)).toEqual([2, 2])
  expect(placeAmongSame(trace, other, Infinity)).toEqual([1, 1])
  expect(placeAmongSame(trace, first, again.seq)).toEqual([1, 1])
})
