import { expect, test } from 'vitest'
import { planGrid } from '../../experiments/grid'
import { toExport } from '../../experiments/workbench/to-export'
import { parseExperiment } from '../../formats/experiment-file'
import { adding, editsReply, fixBench } from '../../testing/fixes'
import { calls, error, MODEL } from '../../testing/rig'
import { describeVerdict } from './wording'

const SUGGEST = { kind: 'suggest', target: { column: 'baseline' } }
const THREE = editsReply(
  adding('Use cents.'),
  adding('Be calm.'),
  adding('Say nothing.', 'look_up'),
)

const fileWith = (questions, more = {}) => ({
  agent: {
    system: 'Help.',
    model: MODEL,
    retry: { maxRetries: 0 },
    tools: [{ kind: 'manual', name: 'look_up', description: 'Finds an order.' }],
  },
  prompt: '{{question}}',
  cases: questions.map((question) => ({ question })),
  assert: [{ type: 'not-contains', value: 'wrong' }],
  ...more,
})

/** It fails each hard case, unless it is told of cents. */
function agent({ system, message }) {
  return message.startsWith('hard') && !system.includes('cents') ? 'wrong' : 'right'
}

async function benchWith(questions, models = {}, more = {}) {
  const experiment = parseExperiment(fileWith(questions, more))
  const bench = fixBench(experiment, { agent, proposer: () => THREE, ...models })

  await bench.runGrid()
  return { bench, asked: bench.asked }
}

const verdictsOf = (fixes) => fixes.suggestions.map((one) => describeVerdict(one, fixes))
const refusal = () => error('server')

test('a fix is called better on fresh runs of cases that the proposer did not see', async () => {
  const questions = ['hard A', 'hard B', 'hard C', 'hard D', 'easy E']
  const { bench, asked } = await benchWith(questions)
  const own = planGrid(bench.experiment).cells.map(({ key }) => key)

  const offer = await bench.offer(SUGGEST)
  const fixes = await bench.ask(SUGGEST)
  const { cases, measured } = bench.experiment.suggestions.column
  const tested = cases.filter((_, place) => measured[place].role === 'tested')

  expect(tested).toEqual([{ question: 'hard B' }, { question: 'hard D' }])
  expect(questions.filter((one) => asked[0].includes(one))).toEqual(['hard A', 'hard C', 'easy E'])
  expect(asked[0]).toContain('<tool name="look_up">\nFinds an order.')
  expect(asked[0]).toContain('The answer does not contain “wrong”')
  expect(verdictsOf(fixes)).toEqual([
    'Better on 2 held-back cases',
    'Not shown to be better',
    'Not shown to be better',
  ])
  expect(fixes.baseline).toMatchObject({ passes: 0, runs: 24 })
  expect([offer.cost, bench.results.size]).toEqual(['120 runs, about 2,600 tokens', 120 + 5])
  expect(planGrid(bench.experiment).cells.map(({ key }) => key)).toEqual(own)
  expect(toExport(bench.experiment)).not.toHaveProperty('suggestions')
})

test('with one failing case, a fix is only better on this case', async () => {
  const { bench } = await benchWith(['hard A', 'easy B'])
  expect(verdictsOf(await bench.ask(SUGGEST))[0]).toBe('Better on this case')
})

test('a copy of a case that the proposer saw is not held back', async () => {
  const { bench } = await benchWith(['hard A', 'hard A'])
  expect(verdictsOf(await bench.ask(SUGGEST))[0]).toBe('Better on this case')
})

test('a fix that breaks the cases that passed says so, and names them', async () => {
  const swapping = ({ system, message }) =>
    message.startsWith('hard') === system.includes('cents') ? 'right' : 'wrong'
  const { bench } = await benchWith(['hard A', 'easy B', 'easy C', 'easy D'], { agent: swapping })
  const [{ verdict, worse }] = (await bench.ask(SUGGEST)).suggestions

  expect(verdict).toBe('mixed')
  expect(worse.map(({ row }) => row)).toEqual([1, 2, 3])
})

test('an edit that passes by doing nothing shows how it passes', async () => {
  const silent = ({ tools }) => (tools[0].description.includes('nothing') ? 'No.' : 'wrong')
  const { bench } = await benchWith(['hard A'], { agent: silent })
  const { example } = (await bench.ask(SUGGEST)).suggestions[2].outcome

  expect(example).toMatchObject({ status: 'pass', output: 'No.', toolPath: undefined })
})

test('the typical run counts a call that it repeats, and does not list it each time', async () => {
  const tools = [{ kind: 'mock', name: 'look_up', result: 'ok' }]
  const lookingThrice = ({ messages }) =>
    messages.length > 1 ? 'wrong' : calls(...[1, 2, 3].map((page) => ['look_up', { page }]))
  const { bench } = await benchWith(
    ['hard A'],
    { agent: lookingThrice },
    { agent: { system: 'Help.', model: MODEL, tools } },
  )
  const { example } = (await bench.ask(SUGGEST)).suggestions[0].outcome

  expect(example.toolPath).toBe('look_up ×3')
})

test.each([
  ['end in an error', refusal],
  ['stand at a call', () => calls(['look_up'])],
])(
  'an edit whose bad runs %s is not called better, however often it is resumed',
  async (_, lose) => {
    const turns = new Map()
    const halfBad = ({ system }) => {
      turns.set(system, (turns.get(system) ?? 0) + 1)
      if (turns.get(system) % 2 === 0) return 'right'
      return system.includes('cents') ? lose() : 'wrong'
    }
    const proposer = () => editsReply(adding('Use cents.'))
    const { bench } = await benchWith(['hard A'], { agent: halfBad, proposer })

    await bench.ask(SUGGEST)
    const [{ verdict, outcome }] = (await bench.ask({ kind: 'resume' })).suggestions

    expect(verdict).toBe('too-many-lost')
    expect(outcome).toMatchObject({ passes: 12, runs: 12, lost: 12, lostTo: expect.any(String) })
  },
)

test('measuring that an outage stopped has no verdict, and goes on with the same edits', async () => {
  let isDown = false
  const proposer = () => {
    isDown = true
    return THREE
  }
  const flaky = (request) => (isDown ? refusal() : agent(request))
  const { bench, asked } = await benchWith(['hard A'], { agent: flaky, proposer })

  await expect(bench.ask(SUGGEST)).rejects.toThrow('errors in a row')
  expect(verdictsOf(bench.fixes())[0]).toBe('No verdict yet')

  isDown = false
  const fixes = await bench.ask({ kind: 'resume' })
  expect([verdictsOf(fixes)[0], fixes.baseline.lost, asked.length]).toEqual([
    'Better on this case',
    0,
    1,
  ])
})

test('the runs can be doubled twice, and a new round shares none of them', async () => {
  const { bench } = await benchWith(['hard A'], { proposer: () => editsReply(adding('Be calm.')) })
  const counts = []

  for (const request of [SUGGEST, ...Array(3).fill({ kind: 'extend' }), SUGGEST]) {
    const { baseline, canExtend } = await bench.ask(request)
    counts.push([baseline.runs, canExtend])
  }
  expect(counts.join(' ')).toBe('24,true 48,true 96,false 96,false 24,true')
  expect(bench.results.size).toBe(1 + 2 * 96 + 2 * 24)
})

test('a proposer that is asked for others is told of the last edits, and not how they did', async () => {
  const { bench, asked } = await benchWith(['hard A'])
  await bench.ask(SUGGEST)
  await bench.ask(SUGGEST)

  const told = /<already-suggested>.*<\/already-suggested>\n\n/s
  expect(told.exec(asked[1])[0]).toContain('In the description of look_up: Say nothing.')
  expect(asked[1].replace(told, '')).toBe(asked[0])
})

test('a cancel gives no verdict, and going on makes only the runs that are left', async () => {
  let requests = 0
  const cancelling = (request) => {
    if (++requests === 40) bench.stopping.abort(new Error('Cancelled.'))
    return agent(request)
  }
  const { bench } = await benchWith(['hard A'], { agent: cancelling })

  await expect(bench.ask(SUGGEST)).rejects.toThrow('Cancelled.')
  const { runs, suggestions } = bench.fixes()
  const [before, offer] = [requests, await bench.offer({ kind: 'resume' })]
  expect(suggestions.map(({ verdict }) => verdict)).toEqual([undefined, undefined, undefined])

  expect(verdictsOf(await bench.ask({ kind: 'resume' }))[0]).toBe('Better on this case')
  expect([offer.runs, requests - before]).toEqual([96 - runs.settled, 96 - runs.settled])
})

test('measuring stops at the cap, with no verdict', async () => {
  const { bench } = await benchWith(['hard A'], {}, { cap: { tokens: 300 }, concurrency: 1 })

  await expect(bench.ask(SUGGEST)).rejects.toThrow('Stopped at the cap of 300 tokens')
  expect([bench.fixes().runs.settled, verdictsOf(bench.fixes())[0]]).toEqual([18, 'No verdict yet'])
})

test('a proposer that fails says why, and the last suggestions stay', async () => {
  const proposer = (nth) => (nth === 1 ? THREE : error('auth', { message: 'Wrong key.' }))
  const { bench } = await benchWith(['hard A'], { proposer })
  const fixes = await bench.ask(SUGGEST)

  await expect(bench.ask(SUGGEST)).rejects.toThrow(/^test failed.*Wrong key/)
  expect(bench.fixes()).toEqual(fixes)
})

test('a proposer is told once what was wrong with its edits', async () => {
  const missing = editsReply({ old: 'Be rude', new: 'Be nice' })
  const { bench, asked } = await benchWith(['hard A'], { proposer: () => missing })

  await expect(bench.ask(SUGGEST)).rejects.toThrow('test was asked twice, and gave no edit')
  expect(asked.map((message) => message.includes('“Be rude” is not in'))).toEqual([false, true])
  expect([bench.fixes(), bench.results.size]).toEqual([undefined, 1])
})

test('what the proposer took counts toward the cap, also in a later round', async () => {
  const cap = { tokens: 45 }
  const { bench, asked } = await benchWith(['hard A'], { proposer: () => 'No idea.' }, { cap })

  await expect(bench.ask(SUGGEST)).rejects.toThrow('asked twice')
  await expect(bench.ask(SUGGEST)).rejects.toThrow('Stopped at the cap')
  expect(asked).toHaveLength(2)
})

test('the offer names what the proposer needs, and a column with no failure has none', async () => {
  const { bench } = await benchWith(['hard A'])
  const proposer = { api: 'openai-chat', baseUrl: 'http://other.test/v1', id: 'big', params: {} }
  const { needs } = await bench.offer({ ...SUGGEST, proposer })
  expect(needs.models.map(({ id }) => id)).toEqual(['test', 'big'])

  const { bench: passing } = await benchWith(['easy A'])
  await expect(passing.offer(SUGGEST)).rejects.toThrow('nothing to fix')
})

test('a later change to the column leaves its measured suggestions as they were', async () => {
  const { bench } = await benchWith(['hard A'])
  const fixes = await bench.ask(SUGGEST)

  bench.experiment = { ...bench.experiment, agent: { system: 'Other.', model: MODEL }, cases: [] }
  expect(bench.fixes()).toEqual(fixes)
})
