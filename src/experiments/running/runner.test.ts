import { expect, test } from 'vitest'
import { parseExperiment } from '../../formats/experiment-file'
import { replay } from '../../rerun/replay'
import { replayOptions } from '../../runtime/open-agent'
import { testEnvironment } from '../../testing/environment'
import { answer, bench, echo } from '../../testing/experiment'
import { callTool, refuse } from '../../testing/server'
import { provider } from '../../testing/strict/session'
import { planGrid } from '../grid'
import { writeCsv } from '../results/exports'
import { summarise } from '../results/report'
import { pathsOf } from '../results/tool-paths'
import { describeBeyond, describeOnThese, describeVerdict } from '../results/wording'
import { estimate } from './estimate'
import { needsOf } from './needs'
import { Pace } from './pace'

const caller = (response, body) =>
  body.messages.at(-1).role === 'tool' ? echo(response, body) : callTool(response, 't', {})
const ANY_TEXT = [{ type: 'regex', value: '.' }]
const numbered = (count) => Array.from({ length: count }, (_, n) => ({ n }))

test('every variant runs on every case, in turns, and each run is a log that replays', async () => {
  const b = await bench(echo)
  const { results } = await b.run({
    agent: { system: 'For {{who}}', variables: { who: 'all' } },
    variants: [{ name: 'a' }, { name: 'b', agent: { system: 'Terse' } }],
    prompt: 'In {{city}}',
    cases: [{ city: '{{who}}' }, { CITY: 'Linz', Who: 'me' }],
    repeats: 2,
  })

  const once = ['For all | In {{who}}', 'Terse | In {{who}}', 'For me | In Linz', 'Terse | In Linz']
  expect(results.map(({ output }) => output)).toEqual([...once, ...once])
  for (const log of b.logs.values())
    expect(await replay(log, replayOptions(testEnvironment()))).toEqual({ requests: 1 })
})

test('a second run repeats only what changed, and new assertions cost no request', async () => {
  const b = await bench(echo)
  const file = { prompt: '{{n}}', cases: numbered(3), variants: [{ name: 'a' }, { name: 'twin' }] }
  await b.run(file)
  await b.run({ ...file, variants: [{ name: 'renamed' }, { name: 'twin' }], cases: numbered(4) })
  expect(b.requests).toHaveLength(8)

  const { summaries } = await b.run({ ...file, assert: [{ type: 'equals', value: '1' }] })
  expect([b.requests.length, summaries[0].passes, summaries[0].runs]).toEqual([8, 1, 3])
})

test('errors are left out of the rate, decide no case, and are run again', async () => {
  const b = await bench((response, body, nth) =>
    nth === 1 ? refuse(response, 400, {}) : echo(response, body),
  )
  const first = await b.run({ repeats: 4, assert: ANY_TEXT })
  expect([
    first.summaries[0].rate.value,
    first.summaries[0].errors,
    first.summaries[0].scores[0].status,
  ]).toEqual([1, 1, 'error'])

  const second = await b.run({ repeats: 4, assert: ANY_TEXT })
  expect([b.requests.length, second.summaries[0].scores[0].status]).toEqual([5, 'pass'])
})

test('in reply mode no tool runs, and the calls can be asserted on', async () => {
  const b = await bench(caller)
  const agent = { tools: [{ kind: 'http', name: 't', method: 'POST', url: b.origin }] }
  const { results, grid } = await b.run({
    agent,
    mode: 'reply',
    assert: [{ type: 'trajectory:tool-used', value: 't' }],
  })

  expect([results[0].status, b.requests.length, needsOf(grid).approvals]).toEqual(['pass', 1, []])
})

test('a manual tool gets the fallback, and one that asks needs the approval', async () => {
  const b = await bench(caller)
  const [manual, asking] = [
    { kind: 'manual', name: 't' },
    { kind: 'mock', name: 't', ask: true, result: 'Ran' },
  ]
  const needs = (tool) =>
    needsOf(planGrid(parseExperiment({ prompt: 'Go', agent: { tools: [tool] } })))

  expect([needs(manual).problem, needs(asking).approvals]).toEqual([undefined, ['t']])
  expect(
    (await b.run({ agent: { tools: [manual] }, fallback: 'Stand-in' })).results[0].output,
  ).toMatch(/Stand-in$/)
  expect(
    (await b.run({ agent: { tools: [asking] } }, { isApproved: true })).results[0].output,
  ).toMatch(/Ran$/)
})

test('an ablation shows which paragraph matters, and which tool', async () => {
  const b = await bench((response, body) => answer(response, JSON.stringify(body)))
  const agent = {
    system: 'One.\r\n\r\nThe key.\n \nThree.',
    tools: ['a', 'needed'].map((name) => ({ kind: 'mock', name })),
  }
  const verdicts = async (ablate, value) => {
    const { summaries } = await b.run({
      agent,
      ablate,
      prompt: '{{n}}',
      cases: numbered(6),
      assert: [{ type: 'contains', value }],
    })
    return summaries
      .slice(1)
      .filter((summary) => describeVerdict(summary) === 'It matters')
      .map(({ column }) => column.variant.name)
  }

  expect([await verdicts('prompt', 'The key'), await verdicts('tools', 'needed')]).toEqual([
    ['Without ¶2: The key.'],
    ['Without needed'],
  ])
})

test('the cases that got worse are named, and runs are grouped by their calls', async () => {
  const b = await bench((response, body) =>
    (body.messages[0].content === 'Call' && body.messages[1].content === '1' ? caller : echo)(
      response,
      body,
    ),
  )
  const variants = [{ name: 'a' }, { name: 'b', agent: { system: 'Call' } }]
  const { summaries } = await b.run({
    variants,
    agent: { tools: [{ kind: 'mock', name: 't' }] },
    prompt: '{{n}}',
    cases: numbered(3),
    assert: [{ type: 'not-trajectory:tool-used', value: 't' }],
  })

  expect([summaries[1].worse, describeVerdict(summaries[1])]).toEqual([[1], 'Too few runs to tell'])
  expect(
    pathsOf(summaries).map((path) => [path.calls, path.runs.map(({ length }) => length)]),
  ).toEqual([
    [[], [3, 2]],
    [['t'], [0, 1]],
  ])
})

test.each([
  [{ tokens: 450 }, undefined, /450 tokens/],
  [{ cost: 0.45 }, { input: 1000, output: 1000 }, /\$0.45/],
])(
  'the cap %j stops an experiment, and still holds when it is resumed',
  async (cap, price, message) => {
    const b = await bench(echo)
    const file = { agent: { model: { price } }, repeats: 50, concurrency: 1, cap }

    expect([(await b.run(file)).stopped, (await b.run(file)).stopped]).toEqual(
      Array(2).fill(expect.stringMatching(message)),
    )
    expect([b.requests.length, b.results.size]).toEqual([5, 5])
  },
)

test('a cancel keeps the finished runs, and records nothing of those in flight', async () => {
  const stopping = new AbortController()
  const b = await bench((response, body, nth) =>
    nth < 3 ? echo(response, body) : stopping.abort(new Error('Enough')),
  )

  expect([
    (await b.run({ repeats: 9, concurrency: 1 }, { stopping })).stopped,
    b.results.size,
  ]).toEqual(['Enough', 2])
})

test('a wrong key stops an experiment early', async () => {
  const b = await bench((response) => refuse(response, 401, {}))

  expect((await b.run({ repeats: 500 })).stopped).toMatch(/errors in a row.*API key/)
  expect(b.requests.length).toBeLessThan(30)
})

test("a call that Groq refuses is the model's failure, and is not left out", async () => {
  const { model } = await provider('groq')
  const { results, summaries } = await (await bench(echo)).run({
    agent: { model },
    prompt: '{{ask}}',
    cases: ['Hi', 'Botch it', 'Hello', 'Botch this'].map((ask) => ({ ask })),
    assert: [{ type: 'contains', value: 'Answer' }],
    repeats: 1,
  })

  expect(results.map(({ status }) => status)).toEqual(['pass', 'fail', 'pass', 'fail'])
  expect(summaries[0]).toMatchObject({ passes: 2, errors: 0 })
})

test('concurrency is bounded, and halves at a rate limit', async () => {
  const waiting = []
  const sizes = []
  const b = await bench((response, body, nth) => {
    waiting.push(() =>
      nth <= 4 ? refuse(response, 429, {}, { 'retry-after': '0.2' }) : echo(response, body),
    )
    if (waiting.length < (nth <= 8 ? 4 : 2)) return

    sizes.push(waiting.length)
    for (const reply of waiting.splice(0)) reply()
  })

  const { summaries } = await b.run({ repeats: 8, concurrency: 4, assert: ANY_TEXT })
  expect([sizes, summaries[0].passes]).toEqual([[4, 4, 2, 2], 8])
})

test('concurrency halves once for refusals that come together, and recovers', () => {
  const pace = new Pace(8)
  for (const now of [0, 1, 2]) pace.refused(now)
  expect(pace.limit.concurrency).toBe(4)

  for (let passed = 0; passed < 1000; passed++) pace.passed()
  expect(pace.limit.concurrency).toBe(8)
})

test('the estimate is a guess at first, and then goes by the runs so far', async () => {
  const b = await bench(echo)
  const file = { agent: { model: { price: { input: 1000, output: 1000 } } } }
  const { grid } = await b.run(file)
  const longer = planGrid({ ...grid.experiment, repeats: 11 })

  expect((await estimate(longer, new Map())).text).toMatch(/^11 runs to go, .*a guess/)
  expect(await estimate(longer, b.results)).toEqual({
    text: '10 runs to go, about $1.00.',
    basis: 'That is 1,000 tokens, going by the runs so far.',
  })
})

test('no exported cell becomes a formula', async () => {
  const texts = ['=1+1', '+1', '-1', '@A1', ' =1', '\t=1', '=A1\nmore', '＝1']
  const b = await bench((response, { messages }) => answer(response, messages[0].content))
  const { grid } = await b.run({
    variants: [{ name: '=v' }],
    prompt: '{{text}}',
    cases: texts.map((text) => ({ text })),
  })
  const csv = writeCsv(grid, b.results)

  expect(csv).not.toMatch(/(^|,)"?\s*[=+\-@＝]/m)
  expect(csv.match(/"'/g)).toHaveLength(3 * texts.length)
})

test('a column that the model never sees can change, and the runs are only graded again', async () => {
  const b = await bench(echo)
  const file = { prompt: '{{city}}', assert: [{ type: 'regex', value: '/{{wanted}}/i' }] }
  await b.run({ ...file, cases: [{ city: 'Graz', wanted: 'linz' }] })
  const { results } = await b.run({ ...file, cases: [{ city: 'Graz', wanted: 'graz', note: 'x' }] })

  expect([results[0].status, b.requests.length]).toEqual(['pass', 1])
})

test('an ablation says what holds on its cases, however few, apart from what holds beyond them', async () => {
  const b = await bench(echo)
  const said = async (cases) => {
    const { summaries } = await b.run({
      ...{ agent: { system: 'Key.\n\nTwo.\n\nThree.\n\nFour.' }, ablate: 'prompt', repeats: 5 },
      ...{ prompt: '{{n}}', cases: numbered(cases), assert: [{ type: 'contains', value: 'Key' }] },
    })
    const { comparison } = summaries[1]
    return [describeVerdict(summaries[1]), describeOnThese(comparison), describeBeyond(comparison)]
  }

  expect(await said(4)).toEqual([
    'It matters',
    expect.stringMatching(/^-100 points .* on these 4 cases$/),
    'On other cases like these: not known without more cases',
  ])
  expect((await said(8))[2]).toMatch(/^On other cases like these: -100 points/)
})

test('a run with no assertion is unscored, and in no rate, also if it was stored as a pass', async () => {
  const b = await bench(echo)
  const file = { prompt: '{{n}}', cases: [{ n: 1 }, { n: 2, __expected: 'contains: 3' }] }
  const { results, grid } = await b.run(file)
  expect(results.map(({ status }) => status)).toEqual(['unscored', 'fail'])

  b.results.set(results[0].key, { ...results[0], status: 'pass' })
  expect(summarise(grid, b.results)).toMatchObject([{ passes: 0, runs: 1, unscored: 1 }])
  expect(writeCsv(grid, b.results)).not.toContain('"pass"')
})

test('every assertion is graded, and one that cannot be checked is told from one that fails', async () => {
  const assert = [
    { type: 'contains', value: 'No' },
    { type: 'cost', value: 1 },
    { type: 'not-contains', value: 'No' },
  ]
  const [{ status, checks }] = (await (await bench(echo)).run({ assert })).results

  expect([status, checks]).toEqual([
    'error',
    [
      { holds: false, reason: 'contains "No", but the output is "Go"' },
      { holds: false, isError: true, reason: expect.stringMatching(/cost is unknown/) },
      { holds: true },
    ],
  ])
})

test("the user's verdict survives grading again, and not a new run", async () => {
  const b = await bench(echo)
  const [result] = (await b.run({})).results

  b.results.set(result.key, { ...result, overruled: 'fail' })
  expect((await b.run({ assert: ANY_TEXT })).results).toMatchObject([
    { status: 'pass', overruled: 'fail' },
  ])

  b.results.set(result.key, { ...result, overruled: 'fail', status: 'error', isBroken: true })
  expect((await b.run({})).results[0].overruled).toBeUndefined()
})

test('in the app, a script that does not compile leaves out only its own case', async () => {
  const { run, requests } = await bench((response) => answer(response, 'Done'))
  const broken = { vars: { message: 'Two' }, assert: [{ type: 'javascript', value: 'output ===' }] }
  const file = { prompt: '{{message}}', cases: [{ message: 'One' }, broken, { message: 'Three' }] }

  await expect(run(file)).rejects.toThrow('cannot be run')
  await expect(run({ ...file, cases: [broken] }, { skipsFaultyCases: true })).rejects.toThrow()

  const { stopped } = await run(file, { skipsFaultyCases: true })
  expect(stopped).toMatch(/^Case 2 was skipped: javascript "output ==="/)
  expect(requests).toHaveLength(2)
})

test('a verdict that the user gives while the judge is asked again is kept', async () => {
  const { run, results } = await bench((response) => {
    for (const [key, result] of results) results.set(key, { ...result, overruled: 'fail' })
    answer(response, '{"pass": true}')
  })
  await run({})

  const again = await run({ assert: [{ type: 'llm-rubric', value: 'Is kind' }] })
  expect(again.results).toMatchObject([{ status: 'pass', overruled: 'fail' }])
})
