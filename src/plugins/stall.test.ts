import { expect, test } from 'vitest'
import { success } from '../agent/tool'
import { History } from '../debugger/history'
import { calls, dag, node, rig, SIMPLE, tool } from '../testing/rig'

const CANCELLED = 'Cancelled: Reached the limit of repeated calls to this tool.'
const forever = () => calls(['t', { a: 1, b: 2 }])
const repeat = (times, reply) => Array.from({ length: times }, (_, i) => reply(i))

async function run(options) {
  const r = rig({ main: forever, tools: [tool('t')], ...options })
  await r.send()
  return r
}

test('S1: a signature ignores key order and spacing', async () => {
  const r = await run({
    main: repeat(5, (i) => calls(['t', i % 2 ? '{"a":1,"b":2}' : '{ "b": 2, "a": 1 }'])),
  })
  expect(r.data('plan/stall')).toEqual([{ signatures: ['t {"a":1,"b":2}'], injected: true }])
})

test('S1: the window is the turn', async () => {
  const r = await run({ main: [...repeat(4, forever), 'One', ...repeat(4, forever)] })
  await r.send()
  expect(r.results()).not.toContain(CANCELLED)
})

test('S2: the fifth call does not run, even with others in between', async () => {
  const r = await run({ main: repeat(9, (i) => calls(['t', { side: i % 2 }])) })
  expect(r.results()).toEqual([...repeat(8, () => 't ran'), CANCELLED])
})

test('S2: repeats inside one parallel batch count', async () => {
  const r = await run({
    main: () => calls(['t'], ['t'], ['t']),
    tools: [tool('t', { parallel: true })],
  })
  expect(r.data('tool/output')).toHaveLength(4)
})

test.each([
  [
    'polling that makes progress',
    { tools: [tool('t', { run: (_, { state }) => success(`${state.turn.steps}`) })] },
  ],
  ['an exempt tool', { file: { stall: { exempt: ['t'] } } }],
  ['a guard that is off', { file: { stall: { enabled: false } } }],
])('S2: %s is left alone', async (_, options) => {
  const r = await run({ main: repeat(8, forever), ...options })
  expect(r.data('tool/output')).toHaveLength(8)
})

test('S3: under react, an endless repeat costs five requests and one final step', async () => {
  const r = await run({ file: { stall: { giveUpPrompt: 'Stop {{calls}}' } } })

  expect(r.requests.map(({ toolChoice }) => toolChoice)).toEqual([
    ...repeat(5, () => undefined),
    'none',
  ])
  expect(r.seen().at(-1)).toBe('Stop t {"a":1,"b":2}')
  expect(r.ends()).toEqual(['completed'])
})

test.each([
  ['a DAG', dag(node('a'), node('b', 'a')), 2],
  ['simple mode', SIMPLE, 1],
])(
  'S3: in %s, each node costs five requests and no summary, then comes the answer',
  async (_, plan, nodes) => {
    const r = await run({ file: { strategy: 'plan' }, decompose: [plan] })

    expect(r.purposes()).toEqual(['decompose', ...repeat(5 * nodes + 1, () => 'main')])
    expect(r.data('plan/leave').map(({ outcome }) => outcome)).toEqual(
      repeat(nodes, () => 'stalled'),
    )
    expect(r.seen().filter((text) => text.includes('Give up'))).toHaveLength(nodes)
    expect(r.requests.filter(({ toolChoice }) => toolChoice)).toEqual([r.requests.at(-1)])
  },
)

test('S3: the give-up prompt is injected once a window', async () => {
  const nag = {
    'agent/turn-stopping': (_, agent) => void (agent.state.turn.steps < 7 && agent.steer('Again')),
  }
  const r = await run({ plugins: [{ name: 'nag', hooks: nag }] })

  expect(r.data('plan/stall').map(({ injected }) => injected)).toEqual([true, false])
  expect(r.seen().filter((text) => text.includes('Give up'))).toHaveLength(1)
})

test('a stored log in which the guard used other words still has its stop on the stall', async () => {
  const { agent } = await run()
  const stored = JSON.stringify(agent.log.events).replaceAll(
    CANCELLED,
    'Cancelled: Reach the max limit of repeatly calling tool.',
  )
  const stops = []
  const history = new History(({ name }) => stops.push(name))

  for (const event of JSON.parse(stored)) history.add(event)
  expect(stops).toContain('on stall')
})
