import { expect, test } from 'vitest'
import { addInput, cancel } from '../../agent/inbox'
import { success } from '../../agent/tool'
import { textOf } from '../../log/message'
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
    const r = await run({ file: { model }, main: [...steps(2), using(tokens, calls(['t']))] })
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
  const r = await run({ tools: returning(9000), main: [...steps(3), error('overflow')] })

  expect(r.reasons).toEqual(['prune', 'prune'])
  expect(r.seen().at(2)).toMatch(/^HEADx{996}\n\[7008 characters pruned\]\nx{996}TAIL$/)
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

  expect(r.reasons).toEqual(['prune', 'summary', 'prune'])
  expect([r.data('step/start').length, r.ends()]).toEqual([3, ['completed']])
})

test.each([
  ['nothing can shrink', {}, []],
  ['compaction is off', { compaction: { enabled: false } }, steps(3)],
])('C3: when %s, the request is not retried', async (_, file, before) => {
  const r = await run({ file, main: [...before, error('overflow')] })
  expect([r.requests.length, r.ends()]).toEqual([before.length + 1, ['error']])
})

/** A model that counts four characters to a token, and refuses what does not fit in its window. */
async function runInWindow({ window, isKnown, sizes, atOnce = 1 }) {
  const answered = []
  const main = ({ messages }) => {
    const inputTokens = Math.ceil(JSON.stringify(messages).length / 4)
    if (inputTokens > window) return error('overflow')

    const from = answered.length * atOnce
    const batch = sizes.slice(from, from + atOnce).map((chars, i) => ['t', { chars, n: from + i }])
    answered.push({ inputTokens, lengths: messages.map(({ content }) => textOf(content).length) })
    return using(inputTokens, batch.length > 0 ? calls(...batch) : { text: 'Done.' })
  }
  const r = await run({
    file: {
      model: { ...MODEL, contextWindow: isKnown ? window : undefined },
      limits: { maxSteps: 1000, maxTokens: 1e9 },
    },
    tools: [tool('t', { run: ({ chars }) => success('x'.repeat(chars)) })],
    main,
  })
  return { ...r, answered }
}

test.each([
  ['pressure', true],
  ['overflow', false],
])(
  'C2: through 300 results of 50 kB, %s leaves each whole until it is seen, and makes real room',
  async (cause, isKnown) => {
    const sizes = Array(300).fill(50_000)
    const r = await runInWindow({ window: 128_000, isKnown, sizes })
    const counts = r.answered.map(({ inputTokens }) => inputTokens)
    const afterCompacting = counts.filter((tokens, i) => tokens < counts[i - 1])

    expect(r.ends()).toEqual(['completed'])
    expect(r.answered.slice(1).map(({ lengths }) => lengths.at(-1))).toEqual(sizes)
    expect(new Set(r.data('plan/compress').map((data) => data.cause))).toEqual(new Set([cause]))
    expect(r.reasons).toContain('summary')
    expect(Math.max(...afterCompacting)).toBeLessThan(128_000 * (isKnown ? 0.45 : 0.6))
  },
  60_000,
)

test('C2: pruning starts with the oldest result, and stops at the target', async () => {
  const r = await runInWindow({ window: 128_000, isKnown: true, sizes: Array(10).fill(50_000) })
  const results = r.answered.at(-1).lengths.filter((length) => length > 1000)

  expect(results.map((length) => length === 50_000)).toEqual([
    ...Array(7).fill(false),
    ...Array(3).fill(true),
  ])
})

test.each([
  ['known, at once', true, ['prune']],
  ['unknown, once nothing else is left', false, ['summary', 'prune']],
])(
  'C2: an unseen result that alone overflows is pruned: if the window is %s',
  async (_, isKnown, reasons) => {
    const r = await runInWindow({ window: 8000, isKnown, sizes: [500, 500, 100_000] })
    expect([r.reasons, r.ends()]).toEqual([reasons, ['completed']])
  },
)

test('C2: of unseen results that overflow together, only the longest are pruned', async () => {
  const sizes = [9000, 20_000, 9000]
  const r = await runInWindow({ window: 8000, isKnown: true, sizes, atOnce: 3 })

  expect(r.answered[1].lengths.slice(-3).map((length, i) => length === sizes[i])).toEqual([
    true,
    false,
    true,
  ])
})

test('C2: a message that Stop kept from the model is not summarised away', async () => {
  const stop = (agent) => agent.input(cancel('Stop'))
  const r = await run({ main: ['A '.repeat(500), 'B', { during: stop }, error('overflow')] })
  for (const text of ['Second', 'Unanswered', 'Last']) await r.input(addInput('followup', text))

  expect(r.seen()).toEqual([
    expect.stringContaining('[summary'),
    'Second',
    'B',
    'Unanswered',
    'Last',
  ])
})

test('C2: an image weighs what it costs in tokens, not its bytes', async () => {
  const image = { type: 'image', mediaType: 'image/png', data: 'A'.repeat(1e6) }
  const r = rig({ tools: returning(9000), main: [...steps(4), error('overflow')] })
  await r.input(addInput('followup', 'Look', { kind: 'user' }, [image]))

  expect(r.data('surface/replace').map(({ reason }) => reason)).toEqual(['prune', 'prune', 'prune'])
})
