import { expect, test } from 'vitest'
import { success } from '../../agent/tool'
import { configure } from '../../formats/agent-file'
import { parseExperiment } from '../../formats/experiment-file'
import { importSessions } from '../../formats/import'
import { answer, bench, echo } from '../../testing/experiment'
import { runTo } from '../../testing/held-run'
import { calls, dag, node, rig } from '../../testing/rig'
import { callTool } from '../../testing/server'
import { Trace } from '../../trace/trace'
import { planGrid } from '../grid'
import { addingStep, experimentFromStep, takeStep } from './from-step'

const TOOLS = [
  { kind: 'mock', name: 'find', result: 'Has {{braces}} and \\{{more}}' },
  { kind: 'mock', name: 'fail', result: 'No', isError: true },
]

const opened = (log, step) => experimentFromStep(takeStep(log, step), 'x')

async function firstRequest(b, experiment) {
  const before = b.requests.length
  b.results.clear()
  await b.run({ ...experiment, mode: 'reply' })
  return b.requests[before].body
}

const mainBodies = (r) => r.bodies.filter((_, place) => r.requests[place].purpose === 'main')

test("a step's case sends the very request that the step sent", async () => {
  const b = await bench(echo)
  const r = rig({
    file: {
      system: 'You serve {{shop}}, with {{message}}.',
      variables: { shop: 'Tents', message: 'a smile' },
      model: { baseUrl: b.baseUrl, id: 'm', params: { temperature: 0.3 } },
      tools: TOOLS,
    },
    main: [{ text: 'Looking.', ...calls(['find', { q: '{{a}} "b"' }], ['fail']) }, 'A {{reply}}'],
  })
  await r.send('Fill in {{name}}')
  await r.input(configure({ system: 'Be brief.' }))
  await r.send('And {{now}}?')

  expect(r.bodies).toHaveLength(3)
  for (const [place, body] of r.bodies.entries())
    expect(await firstRequest(b, opened(r.agent.log, place + 1))).toBe(body)
})

test('so does a step inside a plan, which is not made again', async () => {
  const b = await bench(echo)
  const r = rig({
    file: { strategy: 'plan', model: { baseUrl: b.baseUrl, id: 'm' } },
    decompose: [dag(node('a'), node('b', 'a'))],
  })
  await r.send('Do both')

  expect(await firstRequest(b, opened(r.agent.log, 2))).toBe(mainBodies(r)[1])
  expect(opened(r.agent.log)).toMatchObject({
    agent: { strategy: 'plan' },
    cases: [{ message: 'Do both' }],
  })
})

test('so does a step of an attached agent, with the edit that was made on its way', async () => {
  const setup = ({ length }) => ({ system: `In euros, at {{${length}}} o'clock.` })
  const { state, input, finish, sent, ended } = await runTo('openai-chat', undefined, { setup })
  input(configure({ system: state.config.system.replace('euros', 'cents') }))
  await finish()

  const b = await bench(echo)
  const [{ log }] = await ended()
  const experiment = opened(log, 2)
  const model = { ...experiment.agent.model, baseUrl: b.baseUrl }
  const body = await firstRequest(b, { ...experiment, agent: { ...experiment.agent, model } })

  expect(JSON.parse(body)).toEqual(sent[1])
  expect(experiment.mocks.map(({ tool }) => tool)).toEqual(['lookup', 'refund'])
})

test('a session as a whole gives its last message and its latest agent, or a blank case', async () => {
  const r = rig({ file: { tools: TOOLS }, main: ['Hello', calls(['find'])] })
  expect(opened(r.agent.log).cases).toEqual([{ message: '' }])

  await r.send('One')
  expect(opened(r.agent.log).cases).toEqual([{ message: 'One' }])

  await r.send('Two')
  await r.input(configure({ system: 'New' }))
  expect(opened(r.agent.log)).toMatchObject({
    agent: { system: 'New' },
    cases: [{ vars: { message: 'Two' }, history: [{ content: 'One' }, { content: 'Hello' }] }],
  })
})

test('a result that was typed by hand is recorded, and files are as they were at the step', async () => {
  const r = rig({
    file: {
      tools: [
        { kind: 'manual', name: 'ask' },
        { kind: 'builtin', name: 'write_file' },
      ],
    },
    main: [calls(['write_file', { path: 'a', content: 'A' }]), calls(['ask', { q: 1 }, 'c'])],
  })
  await r.send()
  const decision = { kind: 'answer', ...success('Yes') }
  await r.input({ type: 'tool/decision', data: { callId: 'c', decision } })

  expect(opened(r.agent.log, 1).agent.files).toBeUndefined()
  expect(opened(r.agent.log, 2)).toMatchObject({
    agent: { files: { a: 'A' } },
    mocks: [{ tool: 'ask', when: { q: 1 }, result: 'Yes' }],
  })
})

const IMAGE = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
const called = (id, result) => [
  {
    role: 'assistant',
    tool_calls: [{ id, type: 'function', function: { name: 'roll', arguments: '{"sides":6}' } }],
  },
  { role: 'tool', tool_call_id: id, content: result },
]
const MESSAGES = [
  { role: 'system', content: 'Keep {{this}}.' },
  { role: 'user', content: [{ type: 'text', text: 'Roll twice' }, IMAGE] },
  ...called('a', 'Three'),
  ...called('b', 'Five'),
  { role: 'assistant', content: 'Eight' },
]

function imported() {
  const tools = [{ type: 'function', function: { name: 'roll', parameters: { type: 'object' } } }]
  const text = JSON.stringify({ model: 'm', messages: MESSAGES, tools })
  return importSessions(Buffer.from(text)).sessions[0].log
}

test("an imported step's tools are answered from the recording, from that step on", async () => {
  const b = await bench((response, { messages }) =>
    messages.length < 5 ? callTool(response, 'roll', { sides: 6 }) : answer(response, 'Done'),
  )
  const log = imported()
  const { results } = await b.run(opened(log, 2))

  expect(new Trace(log).steps).toHaveLength(3)
  expect(b.sent()[0].messages).toMatchObject(MESSAGES.slice(0, 4))
  expect([b.sent()[1].messages.at(-1).content, results[0].output]).toEqual(['Five', 'Done'])
})

test.each(['{{question}}', 'Weather in {{city}}?', 'Go', ''])(
  'a step that is added to an experiment with the prompt "%s" sends just what it sent',
  async (prompt) => {
    const r = rig({ file: { tools: TOOLS }, main: ['Hello', calls(['find'])] })
    await r.send('One {{a}}')
    await r.send('Two')

    const b = await bench(echo)
    let experiment = parseExperiment({ prompt, concurrency: 1 })
    for (const step of [1, 2, 3])
      experiment = { ...experiment, ...addingStep(experiment, takeStep(r.agent.log, step)) }
    await b.run(experiment)

    expect(b.sent().map(({ messages }) => messages)).toEqual(
      r.bodies.map((body) => JSON.parse(body).messages),
    )
  },
)

test('an added step brings the recorded results that the experiment lacks, once', () => {
  const taken = takeStep(imported(), 2)
  const target = parseExperiment({ agent: { tools: [{ kind: 'manual', name: 'roll' }] } })
  const once = { ...target, ...addingStep(target, taken) }

  expect(once.mocks).toEqual([{ tool: 'roll', when: { sides: 6 }, exact: true, result: 'Five' }])
  expect(addingStep(once, taken).mocks).toBeUndefined()
  expect(addingStep(parseExperiment({}), taken).mocks).toBeUndefined()
  expect(planGrid(once).cells).toHaveLength(1)
  expect(() => addingStep(parseExperiment({ command: ['a', '{{q}}'] }), taken)).toThrow(/history/)
})

test('what was added after the request is history, and the case is named by the request', async () => {
  const r = rig({ file: { strategy: 'plan' }, decompose: [dag(node('a'), node('b', 'a'))] })
  await r.send('Do both')

  expect(takeStep(r.agent.log, 2).message).toBeUndefined()
  expect(opened(r.agent.log, 2).cases).toMatchObject([
    { description: 'From a session, at step 2: Do both' },
  ])
})
