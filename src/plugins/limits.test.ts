import { expect, test } from 'vitest'
import { calls, dag, MODEL, node, rig, tool } from '../testing/rig'

const endless = ({ messages }) => calls(['t', { n: messages.length }])
const price = { input: 10_000, output: 20_000 }

test.each([
  [{}, 50, 'limits.maxSteps'],
  [{ limits: { maxTokens: 40 } }, 3, 'limits.maxTokens'],
  [{ limits: { maxCost: 0.3 }, model: { ...MODEL, price } }, 2, 'limits.maxCost'],
  [{ limits: { maxCost: 1 } }, 0, 'no price'],
])('T11: %j blocks each turn after %i requests, and says why', async (file, requests, words) => {
  const r = rig({ file, main: endless, tools: [tool('t')] })
  await r.send()
  await r.send()

  expect(r.requests).toHaveLength(2 * requests)
  expect(r.data('turn/end')[1].reason).toMatchObject({
    kind: 'blocked',
    message: expect.stringContaining(words),
  })
})

test('T11: a cost limit ends the turn when a reply comes with no token counts', async () => {
  const r = rig({
    file: { limits: { maxCost: 0.01 }, model: { ...MODEL, price } },
    main: (request) => ({ ...endless(request), usage: null }),
    tools: [tool('t')],
  })
  await r.send()

  expect(r.requests).toHaveLength(1)
  expect(r.data('turn/end')[0].reason.message).toContain('reported no token counts')
})

test('T11: under the plan strategy, steps are counted for each node', async () => {
  const r = rig({
    file: { strategy: 'plan', limits: { maxSteps: 2 } },
    decompose: [dag(node('a'), node('b'))],
    main: [calls(['t']), 'A', calls(['t']), 'B', 'Answer'],
    tools: [tool('t')],
  })
  await r.send()

  expect(r.ends()).toEqual(['completed'])
})
