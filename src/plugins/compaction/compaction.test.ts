import { expect, test } from 'vitest'
import { success } from '../../agent/tool'
import { calls, dag, error, MODEL, node, rig, tool } from '../../testing/rig'

const returning = (chars) => [tool('t', { run: () => success(`HEAD${'x'.repeat(chars)}TAIL`) })]
const steps = (n) => Array.from({ length: n }, (_, i) => calls(['t', { i }]))
const using = (inputTokens, reply) => ({ ...reply, usage: { inputTokens, outputTokens: 1 } })
const model = { ...MODEL, contextWindow: 1000 }

async function run(options) {
  const r = rig({ tools: returning(300), compaction: () => 'Short.', ...options })
  await r.send('The request')
  return { ...r, reasons: r.data('surface/replace').map(({ reason }) => reason) }
}

test.each([
  [800, []],
  [801, [{ cause: 'pressure', method: 'summary', promptTokens: 801, threshold: 800 }]],
])(
  'C1: %i prompt tokens of 1000 compact at most once, before the next step',
  async (tokens, logged) => {
    const r = await run({ file: { model }, main: [using(tokens, calls(['t']))] })
    expect(r.data('plan/compress')).toEqual(logged)
  },
)

test('C1: pressure is checked at leave, and side requests add none', async () => {
  const r = await run({
    file: { model, strategy: 'plan' },
    decompose: [using(999, { text: dag(node('a')) })],
    main: [calls(['t']), using(900, { text: 'A' })],
  })
  const types = r.agent.log.events.map(({ type }) => type)

  expect(r.data('plan/compress')).toHaveLength(1)
  expect(types[types.indexOf('plan/leave') + 1]).toBe('plan/compress')
})

test('C2: long results are pruned to head and tail before anything is summarised', async () => {
  const r = await run({ tools: returning(9000), main: [calls(['t']), error('overflow')] })

  expect(r.reasons).toEqual(['prune'])
  expect(r.seen().at(-1)).toMatch(/^HEADx{996}\n\[7008 characters pruned\]\nx{996}TAIL$/)
})

test("C2: a summary replaces the oldest whole steps, and the turn's request stays", async () => {
  const r = await run({ main: [...steps(6), error('overflow')] })

  expect(r.seen().slice(0, 2)).toEqual(['The request', '[summary of earlier messages]\nShort.'])
  expect(r.agent.state.surface.items.map(({ message }) => message.role).join(' ')).toBe(
    'user user assistant tool assistant tool assistant',
  )
})

test('C2: a summary request that overflows is made again with a smaller part', async () => {
  const r = await run({
    main: [...steps(6), error('overflow')],
    compaction: [error('overflow'), 'Short.'],
  })
  const sizes = r.requests
    .filter(({ purpose }) => purpose === 'compaction')
    .map((q) => q.messages.length)

  expect([sizes, r.ends()]).toEqual([[10, 6], ['completed']])
})

test.each([
  ['empty', ''],
  ['no shorter', 'long '.repeat(2000)],
])(
  'C2: a summary that is %s is discarded, and the original error stands',
  async (problem, text) => {
    const r = await run({ main: [...steps(3), error('overflow')], compaction: () => text })

    expect(r.data('compaction/discard')[0].problem).toContain(problem)
    expect([r.reasons, r.data('turn/end')[0].reason.message]).toEqual([[], 'overflow error'])
  },
)

test('C3: a retry that overflows compacts again, in the same step', async () => {
  const r = await run({
    tools: returning(9000),
    main: [...steps(2), error('overflow'), error('overflow')],
  })

  expect(r.reasons).toEqual(['prune', 'prune', 'summary'])
  expect([r.data('step/start').length, r.ends()]).toEqual([3, ['completed']])
})

test.each([
  ['nothing can shrink', {}, []],
  ['compaction is off', { compaction: { enabled: false } }, steps(3)],
])('C3: when %s, the request is not retried', async (_, file, before) => {
  const r = await run({ file, main: [...before, error('overflow')] })
  expect([r.requests.length, r.ends()]).toEqual([before.length + 1, ['error']])
})
