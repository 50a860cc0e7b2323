import { expect, test } from 'vitest'
import { editEvent } from '../../debugger/edits'
import { assertionOf, formOf } from '../../experiments/workbench/assertion-form'
import { describeAssertion } from '../../experiments/workbench/assertion-wording'
import { toolMatcher } from '../../formats/assertion'
import { testEnvironment } from '../../testing/environment'
import { calls, rig } from '../../testing/rig'
import { isMarkable } from '../../trace/steps'
import { Trace } from '../../trace/trace'
import { investigationOf } from '../investigation'
import { assertionsFor, cautionFor } from './assertions'
import { choicesFor, firstExpectation } from './expectation'
import { gradeForFree } from './free-grade'
import { markingOf } from './marking'

const TOOLS = ['refund', 'look', 'bash'].map((name) => ({ kind: 'mock', name, result: 'Ok' }))

async function run(main, { messages = ['Refund order 4711'], tools = TOOLS } = {}) {
  const r = rig({ file: { tools }, main })
  for (const message of messages) await r.send(message)
  return new Trace(r.agent.log)
}

/** Marks a step's first call, or else its reply. */
function mark(trace, step, changes = {}, selected = '') {
  const callId = trace.steps[step - 1].request.calls[0]?.start.data.callId
  const marking = markingOf(trace, { step, callId })
  const expected = { ...firstExpectation(marking, selected), ...changes }

  return { assert: assertionsFor(expected, marking), caution: cautionFor(expected, marking) }
}

function gradeOf(trace, { assert }) {
  const investigation = investigationOf({ info: { id: 's' }, log: trace.log }, {}, assert)
  return gradeForFree(investigation, testEnvironment())
}

const gradeOfRun = async (main, marked) => gradeOf(await run(main), marked)
const refund = (amount, reason) => calls(['refund', { order: 'A-7', amount, reason }])

test('a deleted reply and its call cannot be marked, since no assertion sees them', async () => {
  const r = rig({ file: { tools: TOOLS }, main: [refund(12900, 'It leaks'), 'Done'] })
  const markableSteps = () =>
    new Trace(r.agent.log).spans.filter(isMarkable).map(({ step }) => step)

  await r.send('Refund it')
  expect(markableSteps()).toEqual([1, 1, 2])

  const { id } = r.agent.state.surface.items[1]
  await r.input(editEvent(r.agent.state, { kind: 'delete', id }))
  expect(markableSteps()).toEqual([2])
})

test('a call that is wrong again fails though its free text is reworded, and a right one passes', async () => {
  const trace = await run([refund(12900, 'The tent leaks')])
  const marked = mark(trace, 1)

  expect(marked.assert.map(describeAssertion)).toEqual([
    'Does not call refund with order = A-7, amount = 12900',
  ])
  expect(marked.caution).toBeUndefined()
  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(await gradeOfRun([refund(12900, 'A leaking tent')], marked)).toBe('fails')
  expect(await gradeOfRun([refund(129, 'The tent leaks')], marked)).toBe('passes')
})

test('other arguments are met by the run until one is changed', async () => {
  const trace = await run([refund(12900, 'It leaks')])
  const unchanged = mark(trace, 1, { choice: 'other-arguments' })
  const changed = mark(trace, 1, { choice: 'other-arguments', values: [['amount', '129']] })

  expect([await gradeOf(trace, unchanged), await gradeOf(trace, changed)]).toEqual([
    'passes',
    'fails',
  ])
  expect(await gradeOfRun([refund(129, 'Other words')], changed)).toBe('passes')
})

test('a second call that is the same is wrong by its count, so the first is not blamed', async () => {
  const trace = await run([refund(129), refund(129)])
  const marked = mark(trace, 2)

  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(await gradeOfRun([refund(129)], marked)).toBe('passes')
  expect(mark(trace, 2, { choice: 'not-arguments' }).caution).toContain('at step 1')
})

test('a tool that was called before must be called once more', async () => {
  const trace = await run([calls(['look']), refund(1)])
  const marked = mark(trace, 2, { choice: 'other-tool', tool: 'look' })

  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(await gradeOfRun([calls(['look'])], marked)).toBe('fails')
  expect(await gradeOfRun([calls(['look']), calls(['look'])], marked)).toBe('passes')
})

test('free text is ticked only where nothing else tells the call apart, and then with a caution', async () => {
  const bash = (command) => calls(['bash', { command }])
  const only = mark(await run([bash('rm -rf build')]), 1)
  const among = mark(await run([bash('ls -l'), bash('rm -rf build')]), 2)

  expect(only.assert.map(describeAssertion)).toEqual(['Does not call bash'])
  expect(among.caution).toContain('“command” is free text')
})

test.each([
  ['braces', '{"q": "{{name}}", "deep": [{"r": "\\\\{{x}}{{{y}}}"}]}', '{"q": "name"}'],
  ['quotes', '{"q": "\\"a\\""}', '{"q": "a"}'],
  ['a text that looks like a number', '{"q": "007"}', '{"q": 7}'],
  ['a large integer', '{"q": 12345678901234567891}', '{"q": 12345678901234567892}'],
  ['the address of a file', '{"q": "file:///tmp/{{a}}.txt"}', '{"q": "file:///tmp/b.txt"}'],
])('an argument with %s stays what it is, also in the full forms', async (_, wrong, right) => {
  const trace = await run([calls(['look', wrong])])
  const { assert } = mark(trace, 1)

  for (const written of [assert, assert.map((one) => assertionOf(formOf(one)))]) {
    expect(await gradeOf(trace, { assert: written })).toBe('fails')
    expect(await gradeOfRun([calls(['look', right])], { assert: written })).toBe('passes')
  }
})

test('a made-up tool can be marked, and a * in its name is no wildcard', async () => {
  const trace = await run([calls(['l*'])])
  const marked = mark(trace, 1)

  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(await gradeOfRun([calls(['look'])], marked)).toBe('passes')
  expect(['l*', 'l?ok', 'l\\*'].map((name) => toolMatcher(name).test('look'))).toEqual([
    true,
    true,
    false,
  ])
})

test.each([
  ['I refunded €12,900.00 for order 4711.', 'Done: 12900 euros.', 'I refunded €129.'],
  ['That is 129 in all.', 'It comes to 129.00', 'That is 12900 in all.'],
  ['**No.**', 'No, sorry', 'I know, yes'],
  ['Negative', 'negative.', 'Positive'],
])('the answer “%s” is known again in other words', async (wrong, reworded, right) => {
  const trace = await run([wrong])
  const marked = mark(trace, 1)

  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(await gradeOfRun([reworded], marked)).toBe('fails')
  expect(await gradeOfRun([right], marked)).toBe('passes')
})

test('an answer with no telling part goes to a judge, who is not asked yet', async () => {
  const trace = await run(['Sorry, {{name}}, we give no refunds on order 4711.'])
  const marked = mark(trace, 1)

  expect(marked.assert).toEqual([
    { type: 'llm-rubric', value: expect.stringContaining('no refunds') },
  ])
  expect(await gradeOf(trace, marked)).toBe('needs-judge')
})

test('selected text is found under its Markdown, and other text on the page is left alone', async () => {
  const trace = await run(['We give **no** refunds, {{name}}.'])
  const marked = mark(trace, 1, {}, 'no refunds, {{name}}')

  expect(marked.assert[0].type).toBe('not-icontains')
  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(mark(trace, 1, {}, 'Overview').assert[0].type).toBe('llm-rubric')
})

test('an empty answer should have said something', async () => {
  const trace = await run([{ text: '' }])
  const marked = mark(trace, 1)

  expect(await gradeOf(trace, marked)).toBe('fails')
  expect(await gradeOfRun(['Hello'], marked)).toBe('passes')
})

test("a reply with calls starts at its first call, and its text is that of its own turn's answer", async () => {
  const main = [calls(['look', { q: 1 }], ['refund', {}]), 'First', 'Second']
  const marking = markingOf(await run(main, { messages: ['One', 'Two'] }), { step: 1 })
  const expected = firstExpectation(marking)

  expect([expected.choice, marking.answer]).toEqual(['not-arguments', { step: 2, text: 'First' }])
  expect(choicesFor(marking, expected)).toHaveLength(8)
  expect(choicesFor(marking, { ...expected, call: 1 })).not.toContain('not-arguments')
})

test('an assertion that cannot be checked says why', async () => {
  const assert = [{ type: 'contains', value: '{{city}}' }]
  await expect(gradeOfRun(['Hi'], { assert })).rejects.toThrow('{{city}} is used')
})
