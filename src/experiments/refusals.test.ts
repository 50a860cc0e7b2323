import { expect, test } from 'vitest'
import { parseAgent } from '../formats/agent-file'
import { parseExperiment } from '../formats/experiment-file'
import { writeLog } from '../formats/log-file'
import { newLog } from '../runtime/open-agent'
import { partsOfResults } from '../storage/results-transfer'
import { database, importParts } from '../testing/database'
import { bench, echo } from '../testing/experiment'
import { layOutGrid } from './grid'
import { recordOf } from './results/exports'
import { summarise } from './results/report'
import { needsOf } from './running/needs'

const CHAT = [{ role: 'user', content: 'Hi' }]
const REPLY = { role: 'assistant', content: 'Hello' }
const CALL = {
  role: 'assistant',
  tool_calls: [{ id: 'c', type: 'function', function: { name: 'find', arguments: '{}' } }],
}
const RESULT = { role: 'tool', tool_call_id: 'c', content: 'Found' }
const COMMAND = { prompt: '', command: ['agent'] }
const START = writeLog({ id: 'start' }, newLog(parseAgent({}), 0)).join('')
const FILE = { prompt: '{{city}}', cases: [{ city: 'Graz' }] }

const asserting = (type, value, threshold) => ({ assert: [{ type, value, threshold }] })
const withCase = (written) => ({ cases: [{ city: 'Graz' }, written] })
const scripted = (script) => withCase({ vars: {}, ...script })

test.each([
  [asserting('not-trajectory:tool-used', 'calculat'), 'no variant has a tool "calculat"'],
  [asserting('trajectory:tool-used', { pattern: '*', max: 0 }), 'min is 1'],
  [asserting('trajectory:tool-used'), 'trajectory:tool-used: It is empty'],
  [asserting('not-javascript', 'vars.cty.length'), 'no such column'],
  [asserting('not-javascript', 'context.vars.cty'), 'context.vars.cty is used'],
  [asserting('javascript', '!context.providerResponse'), 'There is no context.providerResponse'],
  [asserting('javascript', '(output) => false'), 'It is a function'],
  [asserting('javascript', 'async function (output) { return false }'), 'It is a function'],
  [asserting('not-javascript', 'output.includes('), 'SyntaxError'],
  [asserting('not-javascript', 'const a = 1\na > 0'), 'lines that end in a return'],
  [asserting('javascript', 'true', 'high'), 'threshold: Expected a number'],
  [asserting('llm-rubric', undefined, 0.8), 'llm-rubric: It needs a value'],
  [asserting('llm-rubric', 'Is polite', 8), 'scores from 0 to 1'],
  [asserting('not-regex', '//i'), 'regex: It is empty'],
  [asserting('not-regex', '/a/ii'), 'Invalid flags'],
  [asserting('not-is-json', 'type: object'), 'Expected a JSON Schema'],
  [asserting('not-contains', '{{Expected Answer}}'), '{{Expected Answer}} is used'],
  [asserting('not-contains', '{{ city | upper }}'), '{{city | upper}}'],
  [asserting('not-contains', '{% if city %}x{% endif %}'), '{% if city %}'],
  [asserting('not-contains', 'file://banned.txt'), 'file://banned.txt, which is not read'],
  [{ prompt: 'In {City}' }, 'Write {{city}}'],
  [{ prompt: 'In {{Home Town}}' }, '{{Home Town}} is used'],
  [{ prompt: 'file://prompt.md' }, 'The prompt names file://prompt.md'],
  [{ agent: { system: 'file://system.md' } }, 'The system prompt names file://system.md'],
  [{ prompt: '[{"role": "user", "content": "{{city}}"}]' }, 'The prompt is a message list'],
  [withCase({ city: ' ' }), 'Case 2: {{city}} is blank'],
  [withCase({ city: CHAT }), 'Case 2: "city" holds a message list'],
  [withCase({ city: JSON.stringify(CHAT) }), 'Case 2: The prompt is a message list'],
  [withCase({ city: 'Linz', messages: CHAT }), '"messages" holds a message list'],
  [withCase({ city: 'Linz', turns: ['Hi'] }), '"turns" is read as a column'],
  [scripted({ turns: 'Hi' }), 'Case 2: turns: Expected a list of texts'],
  [scripted({ turns: ['Hi', ' ', 'Bye'] }), 'Turn 2 is blank'],
  [scripted({ turns: ['In {{town}}'] }), '{{town}} is used'],
  [scripted({ turns: ['{{ town | upper }}'] }), 'Turn 1 has {{town | upper}}'],
  [scripted({ user: 'Get cash' }), 'user: Expected { goal, maxTurns }'],
  [scripted({ user: { goal: 'Cash', maxTurns: 0 } }), 'user.maxTurns: Expected 1 or more'],
  [scripted({ user: { goal: 'Cash', persona: 'Ada' } }), 'no field "persona"'],
  [
    scripted({ user: { goal: 'Cash', model: { idd: 'm' } } }),
    'user: model: There is no field "idd"',
  ],
  [scripted({ history: [...CHAT, REPLY] }), 'The history ends with a reply'],
  [scripted({ history: [{ role: 'system', content: 'Be' }, ...CHAT] }), 'a system message'],
  [scripted({ history: [{ role: 'usr', content: 'Hi' }] }), 'Message 1 has the role "usr"'],
  [scripted({ history: [...CHAT, { role: 'assistant' }, ...CHAT] }), 'Message 2 is blank'],
  [scripted({ history: [{ ...CHAT[0], audio: { id: 'a' } }] }), 'Message 1 holds something'],
  [scripted({ history: [...CHAT, CALL] }), 'The call to find has no result'],
  [scripted({ history: [...CHAT, RESULT] }), 'A tool result answers no call'],
  [
    { ...scripted({ history: [...CHAT, CALL, RESULT] }), agent: { strategy: 'plan' } },
    'A plan is made for a request',
  ],
  [scripted({ turns: ['Hi'], mocks: [{ tool: 'fnd' }] }), 'no variant has a tool "fnd"'],
  [scripted({ turns: ['Hi'], mocks: [{ result: 1 }] }), 'mocks.0.tool: Name the tool'],
  [{ ...scripted({ turns: ['Hi', 'Bye'] }), mode: 'reply' }, 'A second of "turns" cannot apply'],
  [{ ...scripted({ user: { goal: 'Cash' } }), mode: 'reply' }, '"user" cannot apply where'],
  [withCase({ vars: { city: 'Linz' }, threshold: 0.5 }), 'no field "threshold"'],
  [withCase({ vars: { city: 'file://city.txt' } }), '"city" names a file'],
  [withCase({ city: 'Linz', assert: [{ type: 'similar' }] }), '"similar" is no assertion'],
  [withCase({ city: 'Linz', assert: [{ type: 'is-json', weight: 0 }] }), '"weight"'],
  [withCase({ city: 'Linz', assert: 'contains: x' }), 'Nothing would check "assert"'],
  [withCase({ city: 'Linz', _expected: 'x' }), 'Nothing would check "_expected"'],
  [withCase({ city: 'Linz', __expected: 'not-contains-any: a, b' }), '"not-contains-any" is no'],
  [withCase({ city: 'Linz', __expected: 'similar(0.8): a' }), '"similar" is no assertion'],
  [withCase({ city: 'Linz', __expected: 'contains:' }), 'contains: It is empty'],
  [withCase({ city: 'Linz', __prefix: 'Hi' }), '"__prefix"'],
])('%j is refused by name, before any run', async (file, message) => {
  const b = await bench(expect.unreachable)

  await expect(b.run({ ...FILE, ...file })).rejects.toThrow(message)
})

test.each([
  ['"turns" cannot apply to a command', { ...scripted({ turns: ['Hi'] }), ...COMMAND }],
  ['"mocks" cannot apply to a command', { ...scripted({ mocks: [{ tool: 't' }] }), ...COMMAND }],
  ['A command runs its own tools, so it takes no "mocks"', { mocks: [{ tool: 't' }], ...COMMAND }],
  ['"history" cannot apply from a stop', { ...scripted({ history: CHAT }), start: START }],
])('%s', (message, file) => {
  expect(layOutGrid(parseExperiment({ ...FILE, ...file })).refusal).toContain(message)
})

test('a column may be named user or history, and a chat that is given as text may be quoted', async () => {
  const { results } = await (await bench(echo)).run({
    prompt: 'For {{user}}: {{history}}',
    cases: [{ user: 'Ada', history: JSON.stringify(CHAT), turns: 3 }],
  })

  expect(results[0].output).toBe(`For Ada: ${JSON.stringify(CHAT)}`)
})

test("a case's own code and judge need what the experiment's would", () => {
  const cases = [{ __expected1: 'javascript: output.length', __expected2: 'grade: Is polite' }]
  const judge = { baseUrl: 'http://judge/v1', id: 'judge' }
  const { permissions } = needsOf(layOutGrid(parseExperiment({ prompt: 'Go', cases, judge })))

  expect(permissions.map(({ text }) => text)).toEqual(['http://judge/v1', 'output.length'])
})

test('the stored runs of an experiment that is refused still import and can be read, with no verdict', async () => {
  const b = await bench(echo)
  const { grid, results } = await b.run({ ...FILE, ...asserting('contains', 'Graz') })
  const experiment = parseExperiment({ ...grid.experiment, ...asserting('javascript', '() => 1') })

  const runs = [recordOf(grid.cells[0], results[0], b.logs.get(results[0].key).entries())]
  const { counts } = await importParts(database(), partsOfResults({ experiment, runs }))
  const [{ passes, scores }] = summarise(layOutGrid(experiment), b.results)

  expect([counts.result, passes]).toEqual([1, 0])
  expect(scores[0].results).toMatchObject([{ output: 'Graz', status: 'unscored' }])
})
