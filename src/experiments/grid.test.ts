import { expect, test } from 'vitest'
import { configure } from '../formats/agent-file'
import { parseExperiment } from '../formats/experiment-file'
import { writeLog } from '../formats/log-file'
import { Log } from '../log/log'
import { bench, echo } from '../testing/experiment'
import { layOutGrid, runnablePart } from './grid'

const MODEL = { baseUrl: 'http://localhost:1/v1', id: 'm' }
const TWO = [{ name: 'a' }, { name: 'b', agent: { system: 'Terse', variables: { who: 'me' } } }]

const FILES = {
  'one prompt': { prompt: 'Go' },
  'variants, columns and twins': {
    agent: { model: MODEL, system: 'For {{who}}, {{who}}', variables: { who: 'all' } },
    variants: TWO,
    prompt: 'In {{Home Town}}',
    cases: [{ home_town: 'Graz', note: 1 }, { home_town: 'Graz' }, { 'Home Town': 2, WHO: 'you' }],
    assert: [{ type: 'contains', value: '{{Home Town}}' }],
  },
  'the long form, a script and a judge': {
    prompt: '{{n}}',
    mode: 'reply',
    fallback: 'None',
    judge: MODEL,
    cases: [
      { vars: { n: 1 }, tags: ['a'], assert: [{ type: 'javascript', value: 'context.vars.n' }] },
      { n: 2, __expected: 'llm-rubric(0.5): Is kind' },
    ],
  },
  'a hook and an ablation': {
    agent: { system: 'One.\n\nTwo.', hooks: [{ name: 'h', code: 'vars.unsent' }] },
    ablate: 'prompt',
    prompt: '{{n}}',
    cases: [{ n: 1, Unsent: 'x' }],
  },
  'a command': {
    command: ['python', 'a b.py', '{{q}}'],
    variants: [{ name: 'a' }, { name: 'b', replace: [{ find: 'x', with: 'y' }] }],
    cases: [{ q: 'Why?' }],
  },
  'a stop': {
    start: writeLog(
      { id: 'start' },
      new Log([
        { ...configure({ model: { api: 'demo', id: 'demo', params: {} } }), seq: 0, time: 0 },
      ]),
    ).join(''),
    prompt: 'Go',
    assert: [{ type: 'llm-rubric', value: 'Is kind' }],
  },
}

/** The key and the `gradedBy` of each cell. Results that users have stored are found by them. */
const STORED = {
  'one prompt': ['5c7b1d1d0ea3271cbc7c268f.0.0 a2fc3180d5c13740a7592948'],
  'variants, columns and twins': [
    '544f6b879155131db22bad3a.0.0 ee17448548de0eb8550fd394',
    '365698a2cfa7f1abf68a7f35.0.0 ee17448548de0eb8550fd394',
    '544f6b879155131db22bad3a.1.0 ee17448548de0eb8550fd394',
    '365698a2cfa7f1abf68a7f35.1.0 ee17448548de0eb8550fd394',
    'eff0dddbeef3e7dda660e823.0.0 edcfff192a347b783b7356b5',
    'e0d92ae02b4414f75514b2b0.0.0 edcfff192a347b783b7356b5',
  ],
  'the long form, a script and a judge': [
    '300af5698557e91232cc71e6.0.0 5f2d6f63ec3646d45c8f99a0',
    'dbc799c0c4138d5b5b4af96c.0.0 652fc3e1ccbcb0fadecb4a2e',
  ],
  'a hook and an ablation': [
    '889e3320d2ec27668d87f07d.0.0 a2fc3180d5c13740a7592948',
    'ddc1b8f9840a050ac675c215.0.0 a2fc3180d5c13740a7592948',
    '7af2c3be55cd0227c7d48041.0.0 a2fc3180d5c13740a7592948',
  ],
  'a command': [
    '4bfdb4effc24821a87d59ee0.0.0 a2fc3180d5c13740a7592948',
    'a7a68fc2203e88cf7b4abb31.0.0 a2fc3180d5c13740a7592948',
  ],
  'a stop': ['a72da64203424a4be4f87d48.0.0 75d4951858a9b0aec8fa5f60'],
}

const gridOf = (file) => layOutGrid(parseExperiment(file))
const keyOf = (written, file) =>
  gridOf({ prompt: '{{q}}', cases: [written], agent: TOOL, ...file }).cells[0].key
const TOOL = { tools: [{ kind: 'manual', name: 't' }] }

test.each(Object.keys(FILES))('the keys of an experiment with %s never change', (name) => {
  const { cells } = gridOf(FILES[name])

  expect(cells.map(({ key, pairing }) => `${key} ${pairing.gradedBy}`)).toEqual(STORED[name])
})

test("labels, empty lists and the experiment's mocks are in no key", () => {
  const long = {
    vars: { q: 'Hi' },
    tags: ['a'],
    description: 'b',
    history: [],
    turns: [],
    mocks: [],
  }

  expect(keyOf(long, { mocks: [{ tool: 't' }] })).toBe(keyOf({ q: 'Hi' }))
})

test('a conversation has a key for all that it sends, and for nothing else', () => {
  const turns = { vars: { a: 1, unused: 1 }, turns: ['{{a}}'] }
  const user = { vars: {}, user: { goal: 'Talk' } }
  const keys = [
    keyOf(turns),
    keyOf({ ...turns, vars: { a: 2 } }),
    keyOf({ ...turns, turns: ['{{a}}', 'More'] }),
    keyOf({ ...turns, history: [{ role: 'user', content: 'Hi' }] }),
    keyOf({ ...turns, mocks: [{ tool: 't' }] }),
    keyOf(user),
    keyOf(user, { judge: MODEL }),
  ]

  expect(new Set(keys).size).toBe(keys.length)
  expect(keyOf({ ...turns, vars: { a: 1 } }, { prompt: 'Other', judge: MODEL })).toBe(keys[0])
})

test('columns that fill a case alike share that work, and others do not', () => {
  const variants = [{ name: 'a' }, { name: 'b', agent: { system: 'Other' } }, TWO[1]]
  const [[a, b, c]] = gridOf({
    prompt: 'Go',
    variants: variants.with(2, { ...TWO[1], name: 'c' }),
  }).rows

  expect([a.checks === b.checks, a.checks === c.checks]).toEqual([true, false])
})

test('in the app, blank and refused cases are skipped and block no other', async () => {
  const { grid, results } = await (await bench(echo)).run(
    {
      prompt: 'Say {{q}}',
      cases: [
        { q: '' },
        { vars: {}, turns: [''] },
        { vars: {}, user: { goal: '' } },
        { q: 'a', __prefix: 'x' },
        { q: '', __expected: 'Say' },
        { q: 'b' },
      ],
    },
    { isLenient: true },
  )

  expect(results.map(({ output }) => output)).toEqual(['Say ', 'Say b'])
  expect(grid.rows.map(([{ isBlank }]) => isBlank)).toEqual([true, true, true, false, false, false])
  expect(grid.rows[3][0].refusal).toMatch(/__prefix/)
})

test('in the app, a grid is refused only if that leaves nothing to run', () => {
  const refusalOf = (cases) => runnablePart(gridOf({ prompt: '{{q}}', cases })).refusal

  expect(refusalOf([{ q: '' }])).toBeUndefined()
  expect(refusalOf([{ q: '' }, { other: 'a' }])).toMatch(/^Case 2: \{\{q\}\} is used/)
})
