import { expect, test } from 'vitest'
import { bench, echo } from '../../testing/experiment'
import { briefReason } from './brief-reason'
import { writeCsv, writeJunit } from './exports'
import { writeHtml } from './html'
import { isDone, summarise } from './report'
import { scoresOf } from './scores'

const HOSTILE = '<script>alert(1)</script>'
const OWN = [{ type: 'not-contains', value: 'Linz' }]
const FILE = {
  agent: { system: 'Be plain' },
  variants: [{ name: 'old' }, { name: 'new', agent: { system: 'Be kind' } }],
  prompt: '{{q}}',
  cases: [
    { vars: { q: 'Graz' }, tags: ['south', 'city'], assert: OWN },
    { vars: { q: 'Linz' }, tags: ['city'], assert: OWN },
  ],
  assert: [{ type: 'contains', value: 'kind' }],
}

function rowsOf({ tables }, kind) {
  return tables
    .find((table) => table.kind === kind)
    .rows.map(({ label, cells }) => [label, ...cells.map(({ text }) => text)])
}

test('scores are split by assertion and by tag', async () => {
  const { grid, summaries } = await (await bench(echo)).run(FILE)
  const scores = scoresOf(grid.experiment, summaries)

  expect(rowsOf(scores, 'assertions')).toEqual([
    ['The answer contains “kind”', '0% (0/2)', '100% (2/2)'],
    ['The answer does not contain “Linz”', '50% (1/2)', '50% (1/2)'],
  ])
  expect(rowsOf(scores, 'tags')).toEqual([
    ['city', '0% (0/2)', '50% (1/2)'],
    ['south', '0% (0/1)', '100% (1/1)'],
  ])
  expect(rowsOf(scores, 'means')[0]).toEqual(['Tokens', '100', '100'])
})

test('a run with no verdict for each assertion keeps its rate, and is in no split by them', async () => {
  const b = await bench(echo)
  const { grid } = await b.run(FILE)
  for (const result of b.results.values()) result.checks = undefined
  b.results.get(grid.cells[1].key).checks = [{ holds: true }, { holds: false, isError: true }]

  const scores = scoresOf(grid.experiment, summarise(grid, b.results))
  expect(scores.columns[1]).toMatchObject({ passes: 1, runs: 2 })
  expect(rowsOf(scores, 'assertions')).toEqual([['The answer contains “kind”', '-', '100% (1/1)']])
  expect(scores.tables[1].note).toContain('Without 3 runs')
})

test("an overruled grade counts in place of the status, and is marked as the user's", async () => {
  const b = await bench(echo)
  const { grid, results } = await b.run(FILE)
  Object.assign(results[0], { overruled: 'pass', status: 'error' })
  results[1].overruled = 'fail'

  const summaries = summarise(grid, b.results)
  expect(scoresOf(grid.experiment, summaries).columns).toMatchObject([
    { passes: 1, runs: 2, remarks: '1 graded by the user' },
    {
      passes: 0,
      runs: 2,
      verdict: { details: [expect.stringMatching(/^-50/), expect.anything()] },
    },
  ])
  expect(isDone(grid.cells[0], b.results)).toBe(true)

  const texts = [writeCsv(grid, b.results), writeJunit('', summaries)]
  for (const text of [...texts, [...writeHtml('', grid, summaries)].join('')])
    expect(text).toMatch(/Marked as passed by the user.*Marked as failed by the user/s)
  expect(texts[0]).toContain('"old",1,1,"pass"')
  expect(texts[1]).toContain('name="old" tests="2" failures="1" errors="0"')
})

test('a brief reason has the values of its case, and does not quote the answer', async () => {
  const assert = [
    { type: 'not-contains', value: '{{q}}' },
    { type: 'trajectory:step-count', value: { min: 2 } },
    { type: 'trajectory:tool-args-match', value: { pattern: 'pay', args: { n: '{{n}}' } } },
  ]
  const file = { prompt: '{{q}}', cases: [{ q: 'Graz', n: 7 }], assert }
  const { grid, results } = await (await bench(echo)).run(file)

  expect(briefReason(results[0], grid.cells[0].pairing).split('\n')).toEqual([
    'Not met: The answer does not contain “Graz”',
    'Not met: Takes at least 2 steps (it took 1 step)',
    'Not met: Calls pay with n = 7 (there was no such call)',
  ])
})

test('the report has the scores, then what differs, then the failures', async () => {
  const cases = [{ q: 'kind words' }, { q: 'Linz' }]
  const { grid, summaries } = await (await bench(echo)).run({ ...FILE, cases })

  expect([...writeHtml('Towns', grid, summaries)].join('')).toMatch(
    /Too few runs to tell.*<del>plain<\/del><ins>kind<\/ins>.*with a failure.*2\. Linz.*other case.*1\. kind/s,
  )
})

test('all text in the report stays text', async () => {
  const { grid, summaries } = await (await bench(echo)).run({
    description: HOSTILE,
    variants: [{ name: HOSTILE }, { name: 'b', agent: { system: HOSTILE } }],
    cases: [{ vars: { q: HOSTILE }, tags: [HOSTILE], description: HOSTILE, turns: ['a', '{{q}}'] }],
    assert: [{ type: 'not-contains', value: HOSTILE }],
    repeats: 2,
  })

  expect([...writeHtml(HOSTILE, grid, summaries)].join('')).not.toContain('<script')
})

test('an assertion that cannot be checked takes nothing from the rows of the others', async () => {
  const assert = [...FILE.assert, { type: 'cost', value: 1 }]
  const { grid, summaries } = await (await bench(echo)).run({ ...FILE, assert })

  expect(rowsOf(scoresOf(grid.experiment, summaries), 'assertions')[0][2]).toBe('100% (2/2)')
})
