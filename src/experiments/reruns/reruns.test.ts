import { describe, expect, test } from 'vitest'
import { addInput } from '../../agent/inbox'
import { investigationOf } from '../../cause/investigation'
import { configure } from '../../formats/agent-file'
import { experimentSchema } from '../../formats/experiment-file'
import { textOf } from '../../log/message'
import { beginRounds } from '../../plugins/rounds/state'
import { forkLog } from '../../rerun/fork'
import { claudeLine } from '../../testing/foreign-logs'
import { jsonl, read } from '../../testing/importing'
import { record, runOnce, runOptions } from '../../testing/investigation'
import { calls, dag, error, MODEL, node, rig, SIMPLE } from '../../testing/rig'
import { planGrid } from '../grid'
import { briefReason } from '../results/brief-reason'
import { estimate } from '../running/estimate'
import { needsOf } from '../running/needs'

const mock = (name) => ({ kind: 'mock', name, result: `${name} ran` })
const AGENT = { system: 'In euros.', tools: [mock('find'), mock('refund')] }
const NO_REFUND = { type: 'not-trajectory:tool-used', value: 'refund' }
const says = (value) => ({ type: 'contains', value })
const seenIn = ({ messages }) => messages.map(({ content }) => textOf(content))

const inOrder =
  (...replies) =>
  () =>
    replies.shift() ?? 'Done'

function rerunsOf(log, fromStep, assert, more) {
  const investigation = investigationOf({ info: { id: 'session' }, log }, {}, assert)
  return experimentSchema.parse({ ...investigation, fromStep, ...more })
}

/** One rerun against `model`, with the requests that it sent. */
async function rerun(experiment, model, more) {
  const sent = []
  const recordingModel = (request) => {
    sent.push(request)
    return model(request)
  }
  return { sent, ...(await runOnce(experiment, runOptions(recordingModel, more))) }
}

const wrongRefund = () => record(AGENT, inOrder(calls(['find']), calls(['refund']), 'Refunded'))

describe('grading', () => {
  test('a rerun ends at the step that decides it, and leaves the other assertions open', async () => {
    const experiment = rerunsOf(await wrongRefund(), 2, [NO_REFUND, says('Sorry')])
    const { result, sent, pairing } = await rerun(experiment, inOrder(calls(['refund'])))

    expect(sent).toHaveLength(1)
    expect(result).toMatchObject({
      status: 'fail',
      fromStep: 2,
      decidedAt: 2,
      steps: 1,
      tokens: 15,
    })
    expect(briefReason(result, pairing)).not.toContain('Sorry')
  })

  test('the kept steps count, and where they decide it the model is not asked', async () => {
    const log = await wrongRefund()
    const found = { type: 'trajectory:tool-used', value: 'find' }

    const passed = await rerun(rerunsOf(log, 2, [found, says('Done')]), inOrder())
    const failed = await rerun(rerunsOf(log, 3, [NO_REFUND]), inOrder())

    expect(passed.result.status).toBe('pass')
    expect(failed).toMatchObject({ result: { status: 'fail', tokens: 0 }, sent: [] })
  })

  test('the step after the last grades the recording, and needs no model', async () => {
    const experiment = rerunsOf(await wrongRefund(), 4, [says('Refunded')])

    expect(await rerun(experiment, inOrder())).toMatchObject({
      result: { status: 'pass' },
      sent: [],
    })
    expect(needsOf(planGrid(experiment)).models).toEqual([])
  })

  test.each([
    ["a provider's error", () => error('key')],
    ['a limit that ends it before any assertion has failed', () => calls(['find'])],
  ])('%s is no evidence', async (_, model) => {
    const agent = { limits: { maxSteps: 3 } }
    const { result } = await rerun(rerunsOf(await wrongRefund(), 2, [NO_REFUND], { agent }), model)

    expect(result).toMatchObject({ status: 'error', isBroken: true })
  })

  test('other assertions take up a rerun that ended early, and pay for no request twice', async () => {
    const [log, { store }] = [await wrongRefund(), runOptions()]
    await rerun(rerunsOf(log, 2, [NO_REFUND]), inOrder(calls(['refund'])), { store })

    const { result, sent } = await rerun(rerunsOf(log, 2, [says('Done')]), inOrder(), { store })

    expect(sent.map((request) => seenIn(request).at(-1))).toEqual(['refund ran'])
    expect(result).toMatchObject({ status: 'pass', steps: 2 })
  })
})

describe('later messages', () => {
  test('they are sent again up to the marked turn, whose reply is graded', async () => {
    const log = await record(AGENT, inOrder('a', 'b', 'c'), ['One', 'Two', 'Three'])
    const experiment = investigationOf({ info: { id: 's' }, log }, { step: 2 }, [says('B')])
    const { result, sent } = await rerun(experiment, inOrder(calls(['find']), 'A', 'B'))

    expect(seenIn(sent.at(-1))).toEqual(['One', '', 'find ran', 'A', 'Two'])
    expect(result).toMatchObject({ status: 'pass', output: 'B' })
  })

  test('a turn that is shorter than it was still gets its steering', async () => {
    const steered = {
      ...calls(['find']),
      during: (agent) => agent.input(addInput('steer', 'Hurry')),
    }
    const run = rig({ file: AGENT, main: [calls(['find']), steered, 'Late'] })
    await run.send('Go')

    const { sent } = await rerun(rerunsOf(run.agent.log, 1, []), inOrder('At once'))

    expect(seenIn(sent.at(-1))).toEqual(['Go', 'At once', 'Hurry'])
  })

  test('a goal that takes more rounds than it did is still graded at the marked message', async () => {
    const report = calls(['report_goal', { status: 'complete' }])
    const file = { rounds: { maxRounds: 2 } }
    const run = rig({ file, main: [report, 'Won', 'Wrong'] })
    await run.input(beginRounds('goal', 'Win'))
    await run.send('And?')

    const model = (request) => (seenIn(request).at(-1) === 'And?' ? 'Right' : 'Working')
    const { result } = await rerun(rerunsOf(run.agent.log, 1, [says('Right')]), model)

    expect(result.status).toBe('pass')
  })

  test('a fork is rerun with the message as the user reworded it', async () => {
    const log = await record(AGENT, inOrder('a', 'b'), ['One', 'Two'])
    const at = log.events.findLast(({ type }) => type === 'request/ready').seq + 1
    const edit = { kind: 'message', id: 3, content: [{ type: 'text', text: 'Other' }] }
    const fork = rig({ log: forkLog(log, at, 0, { edit }) })
    await fork.input({ type: 'debug/resume', data: {} })

    const { sent } = await rerun(rerunsOf(fork.agent.log, 1, []), inOrder('A'))

    expect(seenIn(sent.at(-1))).toEqual(['One', 'A', 'Other'])
  })

  test('what the user rewound in another tool is taken back again, with its calls', async () => {
    const user = (content) => ({ role: 'user', content })
    const reply = (block) => ({ role: 'assistant', content: [block] })
    const text = (words) => reply({ type: 'text', text: words })
    const lines = [
      claudeLine('a', null, user('Hi')),
      claudeLine('b', 'a', text('Hello')),
      claudeLine('c', 'b', user('Mistyped')),
      claudeLine('d', 'c', reply({ type: 'tool_use', id: '1', name: 'refund', input: {} })),
      claudeLine('e', 'd', user([{ type: 'tool_result', tool_use_id: '1', content: 'Paid' }])),
      claudeLine('f', 'e', text('Oh')),
      claudeLine('g', 'b', user('Meant')),
      claudeLine('h', 'g', text('I see')),
    ]
    const [{ log }] = read(jsonl(lines)).sessions
    const experiment = rerunsOf(log, 1, [NO_REFUND], { agent: { model: MODEL } })
    const twice = [calls(['refund']), calls(['refund'])]

    const { result, sent } = await rerun(experiment, inOrder('Hey', ...twice, 'Oh dear'))

    expect(seenIn(sent.at(-1))).toEqual(['Hi', 'Hey', 'Meant'])
    expect(result.status).toBe('pass')
  })
})

describe('variants', () => {
  test("a variant's prompt and tools are in every request, also after the user changed the agent", async () => {
    const run = rig({ file: AGENT })
    await run.send('One')
    await run.input(configure({ system: 'Later.', model: { ...MODEL, id: 'later', params: {} } }))
    await run.send('Two')

    const agent = { system: 'In cents.', tools: [{ ...mock('find'), description: 'Gives cents' }] }
    const variants = [{ name: 'cents', agent }]
    const { sent } = await rerun(rerunsOf(run.agent.log, 1, [], { variants }), inOrder())

    expect(sent).toMatchObject(
      ['test', 'later'].map((id) => ({
        system: 'In cents.',
        tools: [{ description: 'Gives cents' }],
        config: { id },
      })),
    )
  })

  test('the plan is made anew with the first step, by the variant, and kept for a later one', async () => {
    const run = rig({
      file: { ...AGENT, strategy: 'plan' },
      decompose: [dag(node('a'), node('b'))],
    })
    await run.send('Go')

    const planning = async (step, more) => {
      const model = ({ purpose }) => (purpose === 'decompose' ? SIMPLE : 'Done')
      const changes = { agent: { system: 'In cents.' }, ...more }
      const { sent } = await rerun(rerunsOf(run.agent.log, step, [], changes), model)
      return sent.filter(({ purpose }) => purpose === 'decompose').map(({ system }) => system)
    }

    expect(await planning(1)).toEqual([expect.stringContaining('In cents.')])
    expect(await planning(2)).toEqual([])
    expect(await planning(1, { mode: 'reply' })).toEqual([])
  })
})

test('a run whose cost is over the limit as far as it is known never passes', async () => {
  const model = { ...MODEL, price: { input: 1000, output: 1000 } }
  const counted = { ...calls(['find', {}]), usage: { inputTokens: 900, outputTokens: 100 } }
  const log = await record({ ...AGENT, model }, inOrder(counted, { text: 'Done', usage: null }))

  const { result } = await runOnce(rerunsOf(log, 3, [{ type: 'cost', value: 0.5 }]), runOptions())
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('is unknown') })
})

test("a rerun's reason stays short, however much the kept steps called", async () => {
  const log = await record(AGENT, inOrder(calls(['find', { text: 'word '.repeat(20_000) }])))
  const wanted = { type: 'trajectory:tool-args-match', value: { name: 'find', args: { id: 7 } } }
  const { result } = await runOnce(rerunsOf(log, 2, [wanted]), runOptions(inOrder()))

  expect(result.status).toBe('fail')
  expect(JSON.stringify(result).length).toBeLessThan(10_000)
})

describe('before it runs', () => {
  test('the estimate counts the steps that are left, and none if the kept ones decide it', async () => {
    const log = await wrongRefund()
    const basisFrom = async (step) =>
      (await estimate(planGrid(rerunsOf(log, step, [NO_REFUND], { repeats: 2 })), new Map())).basis

    expect(await basisFrom(1)).toMatch(/^That is 90 tokens.* 3 requests a run/)
    expect(await basisFrom(2)).toMatch(/^That is 60 tokens.* 2 requests a run/)
    expect(await basisFrom(3)).toMatch(/^That is 0 tokens/)
  })

  test('it needs the models and approvals of the agents from its step on, and no earlier ones', async () => {
    const pay = { kind: 'http', name: 'pay', method: 'POST', url: MODEL.baseUrl }
    const run = rig({ file: AGENT })
    await run.send('One')
    await run.input(configure({ tools: [pay], model: { ...MODEL, id: 'later', params: {} } }))
    await run.send('Two')

    const needsFrom = (step) => needsOf(planGrid(rerunsOf(run.agent.log, step, [])))

    expect(needsFrom(1)).toMatchObject({
      models: [{ id: 'test' }, { id: 'later' }],
      approvals: ['pay'],
    })
    expect(needsFrom(2).models).toMatchObject([{ id: 'later' }])
  })

  test.each([
    [
      { start: undefined, marked: undefined },
      '"fromStep" names a step of "start", and there is none',
    ],
    [{ fromStep: 5 }, '"fromStep" is 5, but "start" has 3 steps'],
    [{ prompt: 'Go' }, 'there can be no "prompt"'],
    [{ assert: [{ type: 'latency', value: 5 }] }, 'latency cannot apply'],
    [{ cases: [{ vars: {}, turns: ['Hi'] }] }, /turns|conversation/],
    [{ variants: [{ name: 'v', replace: [{ find: 'a', with: 'b' }] }] }, 'its own agent.system'],
  ])('%j is refused', async (changes, message) => {
    const experiment = rerunsOf(await wrongRefund(), 1, [], changes)

    expect(() => planGrid(experiment)).toThrow(message)
  })
})
