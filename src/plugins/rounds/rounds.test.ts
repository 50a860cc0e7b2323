import { expect, test } from 'vitest'
import { addInput, cancel } from '../../agent/inbox'
import { Log } from '../../log/log'
import { forkLog } from '../../rerun/fork'
import { calls, error, rig } from '../../testing/rig'
import { beginRounds, roundsSlice } from './state'

const resume = { type: 'round/resume', data: {} }

async function run(options, policy = 'goal') {
  const r = rig(options)
  await r.input(beginRounds(policy, 'Win'))
  return r
}

test.each(['complete', 'blocked'])(
  'R1: rounds go on until the model reports %s',
  async (status) => {
    const r = await run({ main: ['One', 'Two', calls(['report_goal', { status }])] })

    expect(r.ends()).toHaveLength(3)
    expect(r.data('round/end')).toMatchObject([{ outcome: status }])
  },
)

test("R1: the cap is ten rounds, and the user's turns go first and do not count", async () => {
  const r = await run({
    main: [{ text: 'One', during: (agent) => agent.input(addInput('followup', 'Mine')) }],
  })

  expect([r.seen(1).at(-1), r.seen(2).at(-1)]).toEqual([
    'Mine',
    expect.stringContaining('Round 2 '),
  ])
  expect([r.ends().length, r.data('round/end')[0].outcome]).toEqual([11, 'capped'])
})

test('R2: a Ralph round sees only the goal and a bounded handoff, and keeps the files', async () => {
  const file = {
    tools: ['write_file', 'read_file'].map((name) => ({ kind: 'builtin', name })),
    rounds: { maxRounds: 2, maxHandoffChars: 4, ralphPrompt: '{{goal}}|{{handoff}}' },
  }
  const main = [
    calls(['write_file', { path: 'a', content: 'kept' }]),
    'Next: read',
    calls(['read_file', { path: 'a' }]),
  ]
  const r = await run({ file, main }, 'ralph')

  expect(r.seen(2)).toEqual(['Win|Next'])
  expect(r.results().at(-1)).toBe('kept')
})

test.each([
  ['a cancel', {}, { during: (agent) => agent.input(cancel('Stop')) }],
  ['an error', {}, error('key')],
  ['a limit', { maxSteps: 1 }, calls(['nope'])],
])('R3: %s pauses the policy until the user restarts it', async (_, limits, reply) => {
  const r = await run({ file: { limits, rounds: { maxRounds: 2 } }, main: [reply] })
  await r.send()
  expect(r.data('round/start')).toHaveLength(1)

  await r.input(resume)
  expect(r.data('round/start')).toHaveLength(2)
})

test.each([
  ['a reload', (log, length) => new Log(log.entries(0, length))],
  ['a fork', (log, length) => forkLog(log, length, 0)],
])('R3: %s leaves the policy paused', async (_, reopen) => {
  const first = await run()
  const r = rig({ log: reopen(first.agent.log, first.events('turn/end')[0].seq + 1) })
  await r.input()

  expect([roundsSlice.of(r.agent.state).policy.paused, r.requests]).toEqual([true, []])
})

test('a round prompt with an unknown variable pauses the policy and says why', async () => {
  const r = await run({ file: { rounds: { goalPrompt: '{{nope}}' } } })
  expect(r.data('round/pause')[0].problem).toContain('{{nope}}')
})
