import { expect, test } from 'vitest'
import { addInput, cancel } from '../../agent/inbox'
import { controls } from '../../debugger/state'
import { Log } from '../../log/log'
import { forkLog } from '../../rerun/fork'
import { calls, error, rig } from '../../testing/rig'
import { beginRounds, dropGoal, isPaused, roundsSlice } from './state'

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

  expect([isPaused(roundsSlice.of(r.agent.state).policies[0]), r.requests]).toEqual([true, []])
})

test('a round prompt with an unknown variable pauses the policy and says why', async () => {
  const r = await run({ file: { rounds: { goalPrompt: '{{nope}}' } } })
  expect(r.data('round/pause')[0].problem).toContain('{{nope}}')
})

const complete = calls(['report_goal', { status: 'complete' }])
const sending = (...drafts) => ({ during: (agent) => agent.input(...drafts) })
const stop = cancel('Stop', { keepInbox: true })
const goalsIn = (r) => roundsSlice.of(r.agent.state).policies.map(({ goal }) => goal)
const promptsOf = (r) =>
  r.data('user/message').map(({ message }) => /goal: (\w+)/.exec(message.content[0].text)?.[1])

test('R1: a goal that is sent while another runs waits for it, and outlives its report', async () => {
  const r = await run({
    main: [{ ...complete, ...sending(beginRounds('goal', 'Next')) }, 'Won', 'Trying', complete],
  })

  expect(promptsOf(r)).toEqual(['Win', 'Next', 'Next'])
  expect(r.data('round/start').map(({ round }) => round)).toEqual([1, 1, 2])
  expect([r.data('round/end').length, goalsIn(r)]).toEqual([2, []])
})

test('R1: goals that are sent in a turn run in order, and that turn cannot report on them', async () => {
  const goals = ['First', 'Second'].map((goal) => beginRounds('goal', goal))
  const r = rig({
    file: { rounds: { maxRounds: 1 } },
    main: [{ ...calls(['nope']), ...sending(...goals) }, complete],
  })
  await r.send()

  expect([r.requests[1].tools, promptsOf(r)]).toEqual([[], [undefined, 'First', 'Second']])
  expect(r.data('round/end').map(({ outcome }) => outcome)).toEqual(['capped', 'capped'])
})

test('R1: a new goal goes ahead of a paused one, which keeps its place and can be dropped', async () => {
  const r = await run({ main: [sending(stop), complete] })
  await r.input(beginRounds('goal', 'Next'))
  expect([promptsOf(r), goalsIn(r)]).toEqual([['Win', 'Next'], ['Win']])

  await r.input(controls.pause, beginRounds('goal', 'Last'), dropGoal({ id: 1 }))
  expect(goalsIn(r)).toEqual(['Last'])
})

test('R3: a resume undoes the last pause, and leaves a goal that was passed over', async () => {
  const r = await run({ file: { rounds: { maxRounds: 2 } }, main: [sending(stop), sending(stop)] })
  await r.input(beginRounds('goal', 'Next'), beginRounds('goal', 'Last'))
  await r.input(resume)

  expect([promptsOf(r), goalsIn(r)]).toEqual([['Win', 'Next', 'Next', 'Last', 'Last'], ['Win']])
})

test('R1: a round that is stopped before its first request does not count', async () => {
  const r = rig({ file: { rounds: { maxRounds: 1 } } })
  await r.input(controls.pause, beginRounds('ralph', 'Win'))
  await r.input(stop)
  await r.input(resume)

  expect(r.seen()).toEqual([expect.stringMatching(/^Round 1 .*Win/)])
})

test('R2: a steer outlives the round that Stop cut short, until a round has run to its end', async () => {
  const r = await run(
    {
      file: { rounds: { maxRounds: 3, ralphPrompt: '{{round}}' } },
      main: [{ text: 'One', ...sending(addInput('steer', 'In French')) }, sending(stop)],
    },
    'ralph',
  )
  await r.input(resume)

  expect([r.seen(2), r.seen(3)]).toEqual([['In French', '2'], ['3']])
})
