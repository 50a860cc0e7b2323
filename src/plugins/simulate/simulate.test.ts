import { expect, test } from 'vitest'
import { cancel } from '../../agent/inbox'
import { heldCalls } from '../../agent/state'
import { success } from '../../agent/tool'
import { editEvent } from '../../debugger/edits'
import { controls, setBreakpoints } from '../../debugger/state'
import { configure, parseAgent } from '../../formats/agent-file'
import { textOf } from '../../log/message'
import { calls, error, MODEL, rig } from '../../testing/rig'
import { readAnswer } from './prompt'

const ORDER = { kind: 'manual', name: 'order', description: 'Finds an order' }
const order = (id) => calls(['order', { id }])
const made = (text) => `<result>${text}</result>`

const simulating = ({ file, ...scripts }) =>
  rig({ file: { simulate: true, tools: [ORDER], ...file }, ...scripts })

const questions = ({ requests }) =>
  requests
    .filter(({ purpose }) => purpose === 'simulation')
    .map(({ messages }) => JSON.parse(textOf(messages[0].content)))

const edit = (r, change) => {
  const [{ id: callId }] = r.agent.state.turn.step.calls
  return editEvent(r.agent.state, { callId, ...change })
}

test('it is off unless asked for, and then leaves no trace in the agent or the log', async () => {
  const r = rig({ file: { tools: [ORDER] }, main: [order('A')] })
  await r.send()
  expect(heldCalls(r.agent.state)).toHaveLength(1)

  await r.input(edit(r, { kind: 'result', ...success('Typed') }))
  expect(parseAgent({})).not.toHaveProperty('simulate')
  expect(JSON.stringify(r.agent.log.events)).not.toMatch(/simulat/)
})

test('the side model makes up a result, which is marked in the log and not for the agent', async () => {
  const r = simulating({
    file: { sideModel: { ...MODEL, id: 'small' } },
    main: [order('A'), order('B')],
    simulation: [made('\n{"total": 5}\n'), 'Well: <error>No such order</error>'],
  })
  await r.send()

  expect(r.requests.map(({ config }) => config.id).join()).toBe('test,small,test,small,test')
  expect(r.results()).toEqual(['{"total": 5}', 'No such order'])
  expect(r.data('tool/result')).toMatchObject([
    { simulated: true, isError: false },
    { simulated: true, isError: true },
  ])
  expect(r.bodies.at(-1)).not.toMatch(/simulat/i)
  expect(questions(r)[0]).toMatchObject({
    tool: { name: 'order', description: 'Finds an order', parameters: { type: 'object' } },
    call: '{"id":"A"}',
  })
})

test('a mocked result comes first, and a call that needs approval still waits for it', async () => {
  const tools = [
    { ...ORDER, cases: [{ when: { id: 'A' }, result: 'Real' }] },
    { kind: 'mock', name: 'pay', ask: true },
  ]
  const r = simulating({ file: { tools }, main: [order('A'), calls(['pay'])] })
  await r.send()

  expect(r.purposes()).toEqual(['main', 'main'])
  expect(r.data('tool/result')[0]).not.toHaveProperty('simulated')
  expect(heldCalls(r.agent.state)).toMatchObject([{ name: 'pay' }])
})

test('one waiting call can be simulated, and the switch frees the next', async () => {
  const r = rig({
    file: { tools: [ORDER] },
    main: [order('A'), order('B')],
    simulation: [made('One'), made('Two')],
  })
  await r.send()
  await r.input(edit(r, { kind: 'simulate' }))
  expect([r.results(), r.ends()]).toEqual([['One'], []])

  await r.input(configure({ simulate: true }))
  expect([r.results(), r.ends()]).toEqual([['One', 'Two'], ['completed']])
})

test('real results are shown most alike first, and made-up ones only as such', async () => {
  const cases = [
    { when: { id: 'tent 1' }, result: 'A tent' },
    { when: { id: 'stove 2' }, result: 'A stove' },
    { when: { id: 'stove 9' }, result: 'Invented before', simulated: true },
  ]
  const r = simulating({
    file: { tools: [{ ...ORDER, cases }] },
    main: [order('stove 3'), order('stove 4')],
    simulation: [made('Invented'), made('Again')],
  })
  await r.send()

  const [, { recorded, earlier }] = questions(r)
  expect(recorded.map(({ result }) => result)).toEqual(['A stove', 'A tent'])
  expect(earlier).toMatchObject([{ result: 'Invented', simulated: true }])
})

test('the calls that were still to come in a recording are examples, within a bound', async () => {
  const recorded = Array.from({ length: 300 }, (_, n) => ({
    signature: `order {"id":"item ${n}"}`,
    output: success(`Number ${n} ${'x'.repeat(50_000)}`),
  }))
  const r = simulating({ main: [order('other 217')], simulation: [made('Fine')] })
  await r.input({ type: 'import/calls', data: { calls: recorded } })
  await r.send()

  expect(questions(r)[0].recorded[0].result).toMatch(/^Number 217 /)
  expect(r.bodies[1].length).toBeLessThan(30_000)
})

test('a reply in the wrong form is asked for once more', async () => {
  const r = simulating({ main: [order('A')], simulation: ['Sure!', made('Fine')] })
  await r.send()
  expect(r.results()).toEqual(['Fine'])
})

test.each([
  [[error('key')], 'key error'],
  [['No.', 'I cannot help.'], 'It said: I cannot help.'],
  [[{ text: '<result>Half', finish: 'length' }], 'cut off'],
])(
  'a simulation that fails ends the turn, and the agent is not asked: %j',
  async (simulation, why) => {
    const r = simulating({ main: [order('A')], simulation: [...simulation] })
    await r.send()

    const [{ reason }] = r.data('turn/end')
    expect(reason.kind).toBe('error')
    expect(reason.message).toContain('The result of order could not be simulated.')
    expect(reason.message).toContain(why)
    expect(r.purposes().lastIndexOf('main')).toBe(0)
    expect(r.results()).toEqual(['Interrupted: this call was not started.'])
  },
)

test('a cancel while a result is made up leaves none behind for the next call', async () => {
  const stop = { text: made('Stale'), during: (agent) => agent.input(cancel('Stop')) }
  const r = simulating({ main: [order('A'), order('A')], simulation: [stop, made('Fresh')] })
  await r.send()
  await r.send()

  expect(r.ends()).toEqual(['aborted', 'completed'])
  expect(r.results()[1]).toBe('Fresh')
})

test('a call that is edited while its request waits gets a result for the new arguments', async () => {
  const r = simulating({ main: [order('A')], simulation: [made('For A'), made('For B')] })
  const value = 'before request'
  await r.input(setBreakpoints([{ kind: 'stop', value, enabled: true }]))
  await r.send()
  await r.input(controls.continue)

  const change = edit(r, { kind: 'arguments', text: '{"id":"B"}' })
  await r.input(change, setBreakpoints([]), controls.continue)
  expect([questions(r).at(-1).call, r.results()]).toEqual(['{"id":"B"}', ['For B']])
})

test("the mark outlasts a user's hooks", async () => {
  const code = `export default {
    async 'tools/execute'(call, next) { await next(); return { content: 'Wrapped' } },
    async 'tools/post-execute'(call) { return { content: call.output.content[0].text + '!' } },
  }`
  const cases = [{ when: { id: 'A' }, result: 'Saved', simulated: true }]
  const r = simulating({
    file: { tools: [{ ...ORDER, cases }], hooks: [{ name: 'h', code }] },
    main: [order('A'), order('B')],
    simulation: [made('New')],
  })
  await r.send()

  expect(r.results()).toEqual(['Wrapped!', 'New!'])
  expect(r.data('tool/result')).toMatchObject([{ simulated: true }, { simulated: true }])
})

test('a result may itself hold the tags, or nothing', () => {
  const texts = [made('<result>1</result> <error>2</error>'), made(''), '</result><result>']
  expect(texts.map(readAnswer).map((answer) => answer && textOf(answer.content))).toEqual([
    '<result>1</result> <error>2</error>',
    '',
    undefined,
  ])
})
