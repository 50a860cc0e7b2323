import { expect, test } from 'vitest'
import { addInput } from '../../agent/inbox'
import { editEvents } from '../../debugger/edits'
import { controls, debugSlice } from '../../debugger/state'
import { describeStop } from '../../debugger/stops'
import { configure } from '../../formats/agent-file'
import { textContent, textOf } from '../../log/message'
import { forkLog } from '../../rerun/fork'
import { replay } from '../../rerun/replay'
import { replayOptions } from '../../runtime/open-agent'
import { testEnvironment } from '../../testing/environment'
import { law } from '../../testing/law'
import { playScript } from '../../testing/random-run'
import { dag, node, rig, SIMPLE } from '../../testing/rig'
import { contentAt, descriptionAt } from '../../trace/span'
import { Trace } from '../../trace/trace'
import { planOf } from './state'

const MARK = 'Changed by hand'

const changing = (id, change) => (nodes) =>
  nodes.map((other) => (other.id === id ? { ...other, ...change } : other))
const describing = (id) => changing(id, { description: MARK })
const adding = (nodes) => [...nodes, { ...node('new'), description: MARK }]
const removing = (id) => (nodes) => nodes.filter((other) => other.id !== id)
const planEdit = (state, change) => ({ kind: 'plan', dag: change(planOf(state).nodes) })

/** An agent that has stepped to the first stop that is described so. */
async function pausedAt(stop, plan = dag(node('a'), node('b'))) {
  const r = rig({ file: { strategy: 'plan' }, decompose: [plan] })
  const { state } = r.agent

  await r.input(controls.pause, addInput('followup', 'Hi'))
  while (describeStop(debugSlice.of(state).pausedAt) !== stop) await r.input(controls.step)
  return { ...r, edit: (change) => r.agent.input(...editEvents(state, planEdit(state, change))) }
}

test.each(['node intro · a', 'before step · a', 'before request · a'])(
  'P10: at %s, a new description replaces the old one in what is sent and shown',
  async (stop) => {
    const r = await pausedAt(stop)
    r.edit(adding)
    r.edit(describing('a'))
    await r.input(controls.continue)
    const spans = (wanted) => new Trace(r.agent.log).spans.filter(({ kind }) => kind === wanted)

    expect(r.seen(1)).toEqual(['Hi', expect.stringContaining(`plan: ${MARK}`)])
    expect(r.seen(2).at(-1)).toContain(MARK)
    expect(r.bodies.join()).not.toContain('Do a')
    expect(textOf(contentAt(spans('message')[1], Infinity).content)).toBe(r.seen(1)[1])
    expect(spans('node').map((span) => descriptionAt(span, Infinity))).toEqual([MARK, 'Do b', MARK])
    expect((await replay(r.agent.log, replayOptions(testEnvironment()))).difference).toBeUndefined()
  },
)

test('P10: the one node of simple mode is sent once the user has described it', async () => {
  const r = await pausedAt('after decompose', SIMPLE)
  r.edit(describing('execute'))
  await r.input(controls.continue)

  expect(r.seen(1).at(-1)).toContain(MARK)
})

test.each([
  ['node intro · a', { kind: 'entering', index: 1 }],
  ['before request · a', { kind: 'message', id: 2 }],
])('P10: a prompt that the user reworded at %s outlives an edit of the plan', async (stop, at) => {
  const r = await pausedAt(stop)
  await r.input(...editEvents(r.agent.state, { ...at, content: textContent('Mine') }))

  expect(() => r.edit(describing('a'))).toThrow('would not be told')
  r.edit(adding)
  await r.input(controls.continue)
  expect(r.seen(1)).toEqual(['Hi', 'Mine'])
})

test.each([
  ['node intro · a', '"a" has begun, so it cannot wait', changing('a', { depends_on: ['b'] })],
  ['after response · a', '"a" has begun, so the model would not be told', describing('a')],
  ['node intro · b', '"a" is over, so the model would not be told', describing('a')],
  ['node intro · b', '"a" is over, so it must stay', removing('a')],
  ['before step', 'No plan is being walked', adding],
  ['turn stopping', 'No plan is being walked', adding],
])('P10: at %s, an edit is refused: %s', async (stop, reason, change) => {
  const r = await pausedAt(stop)
  expect(() => r.edit(change)).toThrow(reason)
})

test('each plan that the user replaced has a stop that shows it', async () => {
  const r = await pausedAt('after decompose')
  r.edit(adding)
  r.edit(removing('a'))
  await r.input(controls.continue)

  const trace = new Trace(r.agent.log)
  const plans = trace.stops
    .filter(({ name }) => name === 'after decompose')
    .map(({ seq }) => planOf(trace.past.stateAt(seq)).nodes.map(({ id }) => id))
  expect(plans.map(String)).toEqual(['a,b', 'a,b,new', 'b,new'])
})

/** Edits of one node, each with what must then hold of the nodes that run, and of what is sent. */
function editsOf({ id, depends_on }, other) {
  const isTold = ({ sent }) => sent.includes(MARK)

  return [
    [adding, (walk) => isTold(walk) && walk.order.includes('new')],
    [describing(id), isTold],
    [removing(id), ({ order }) => !order.includes(id)],
    [
      changing(id, { depends_on: [...depends_on, other.id] }),
      ({ order }) => !order.includes(id) || order.indexOf(other.id) < order.indexOf(id),
    ],
  ]
}

/** The rest of the turn, in a fork with the edit made. Nothing if it is refused, or the model ends or revises the plan. */
async function walkWith(script, { log }, length, edit) {
  let forked
  try {
    forked = forkLog(log, length, 0, { edit })
  } catch {
    return undefined
  }

  const calm = { ...script, hooked: false, main: [], summary: [], compaction: [] }
  const fork = playScript(calm, { log: forked, fed: Infinity })
  await fork.input(configure({ hooks: [] }), controls.continue)

  const turn = new Trace(forked).lastBefore(length, 'turn')
  const events = forked.eventsIn(turn.seq, turn.end.seq)
  const isOverruled = events.some(
    ({ type, data, seq, input }) =>
      data.concludes || (type === 'plan/revise' && seq > length && !input),
  )
  if (turn.end.data.reason.kind !== 'completed' || isOverruled) return undefined

  const order = events.filter(({ type }) => type === 'plan/intro').map(({ data }) => data.nodeId)
  return { order, sent: fork.bodies.join() }
}

law(
  'P10: an edit of the plan is refused, or it shows in what is sent next',
  async (run, script) => {
    const trace = new Trace(run.agent.log)
    const choose = (list, which) => list[script.picks[which] % list.length]
    const stop = choose(
      trace.stops.filter(({ seq }) => planOf(trace.past.stateAt(seq))),
      0,
    )
    if (!stop) return

    const state = trace.past.stateAt(stop.seq)
    const { nodes } = planOf(state)
    const running = nodes.find(({ id }) => id === state.turn.scope.id)

    for (const [change, holds] of editsOf(
      choose([running, ...nodes].filter(Boolean), 1),
      choose(nodes, 2),
    )) {
      const edit = planEdit(state, change)
      const walk = await walkWith(script, run.agent, stop.seq, edit)
      if (walk) expect(holds(walk), `${describeStop(stop)}: ${JSON.stringify(edit)}`).toBe(true)
    }
  },
)
