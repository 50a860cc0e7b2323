import { expect, test } from 'vitest'
import { addInput } from '../../agent/inbox'
import { editEvent } from '../../debugger/edits'
import { controls, setBreakpoints } from '../../debugger/state'
import { configure, parseAgent } from '../../formats/agent-file'
import { importSessions } from '../../formats/import'
import { textContent } from '../../log/message'
import { forkLog } from '../../rerun/fork'
import { answer, bench, echo } from '../../testing/experiment'
import { calls, dag, node, rig } from '../../testing/rig'
import { Trace } from '../../trace/trace'
import { isBinding, planGrid } from '../grid'
import { describeVerdict } from '../results/wording'
import { estimate } from '../running/estimate'
import { needsOf } from '../running/needs'
import { withEdits } from '../stop'
import { experimentFromStop } from './from-session'

const rewrite = (id, text) => ({ kind: 'message', id, content: textContent(text) })

/** As Test 20 times does: a fork at the last stop of a name, with an edit. */
function forkAt(log, name, edit) {
  const { seq } = new Trace(log).stops.findLast((stop) => stop.name === name)
  return forkLog(log, seq, 0, { edit })
}

test('runs from a stop go on with and without its edit, and repeat nothing before it', async () => {
  const b = await bench(echo)
  const r = rig({
    file: {
      model: { baseUrl: b.baseUrl, id: 'm' },
      tools: [{ kind: 'mock', name: 't', result: 'Old' }],
    },
    main: [calls(['t'])],
  })
  await r.input(
    setBreakpoints(
      ['after tool', 'before request'].map((value, place) => ({
        kind: 'stop',
        value,
        enabled: place === 0,
      })),
    ),
  )
  await r.send()
  await r.input(editEvent(r.agent.state, { kind: 'message', id: 3, content: textContent('New') }))

  const experiment = experimentFromStop(r.agent.log, Infinity, 'x')
  const { summaries } = await b.run({ ...experiment, assert: [{ type: 'contains', value: 'New' }] })

  expect(
    summaries.map(({ passes, runs, means }) => [passes, runs, means.steps, means.tokens]),
  ).toEqual([
    [0, 20, 1, 100],
    [20, 20, 1, 100],
  ])
  expect([b.requests.length, describeVerdict(summaries[1])]).toEqual([40, 'Better'])
})

test('from the end of a turn, an experiment goes back to the edit that was made in it', async () => {
  const r = rig({ main: [calls(['t'])], file: { tools: [{ kind: 'mock', name: 't' }] } })
  await r.input(setBreakpoints([{ kind: 'stop', value: 'after tool', enabled: true }]))
  await r.send()
  const { id } = r.agent.state.surface.items.at(-1)
  await r.input(
    editEvent(r.agent.state, { kind: 'message', id, content: textContent('Fixed') }),
    controls.continue,
  )

  const { columns } = planGrid(experimentFromStop(r.agent.log, Infinity, 'Fix'))
  expect([
    r.ends(),
    columns.map(({ variant }) => variant.edits?.length),
    columns.map(isBinding),
  ]).toEqual([['completed'], [undefined, 1], [false, true]])
})

async function fromBeforeTool(edit, assert) {
  const b = await bench((response) => answer(response, 'Done'))
  const r = rig({
    file: { model: { baseUrl: b.baseUrl, id: 'm' }, tools: [{ kind: 'mock', name: 'weather' }] },
    main: [calls(['weather', { city: 'Graz' }, 'c1'])],
  })
  await r.input(setBreakpoints([{ kind: 'tool', value: 'weather', enabled: true }]))
  await r.send()
  await r.input(editEvent(r.agent.state, { ...edit, callId: 'c1' }))

  const experiment = experimentFromStop(r.agent.log, Infinity, 'x')
  return (await b.run({ ...experiment, repeats: 1, assert: [assert] })).results
}

test('a call that waits at the stop belongs to the run, with the arguments that the user gave it', async () => {
  const results = await fromBeforeTool(
    { kind: 'arguments', text: '{"city":"Linz"}' },
    { type: 'trajectory:tool-args-match', value: { name: 'weather', args: { city: 'Linz' } } },
  )

  expect(results).toMatchObject([
    { status: 'fail', reason: expect.stringContaining('{"city":"Graz"}'), steps: 1 },
    { status: 'pass', calls: ['weather'], steps: 1 },
  ])
})

test('a call that the user skipped at the stop was not used', async () => {
  const results = await fromBeforeTool(
    { kind: 'skip' },
    { type: 'trajectory:tool-used', value: 'weather' },
  )

  expect(results.map(({ status }) => status)).toEqual(['pass', 'fail'])
})

test('from a stop, the estimate grows neither with the steps before it nor with the bytes of an image', async () => {
  const main = Array.from({ length: 40 }, (_, n) => calls(['t', { n }]))
  const r = rig({ main, file: { tools: [{ kind: 'mock', name: 't' }], limits: { maxSteps: 99 } } })
  const image = { type: 'image', mediaType: 'image/png', data: 'A'.repeat(1e6) }
  await r.input(addInput('followup', 'Look', undefined, [image]))

  const experiment = experimentFromStop(forkAt(r.agent.log, 'after tool'), Infinity, 'x')
  const { basis } = await estimate(planGrid({ ...experiment, repeats: 1 }), new Map())
  const tokens = Number(/([\d,]+) tokens/.exec(basis)[1].replaceAll(',', ''))

  expect(basis).toContain('at 3 requests a run')
  expect(tokens).toBeLessThan(15_000)
})

test.each([
  ['after response', {}],
  ['after step', {}],
  ['turn stopping', {}],
  ['after response', { file: { strategy: 'plan' }, decompose: [dag(node('a'), node('b'))] }],
])('from the last "%s" of %j nothing is asked, so a prompt is needed', async (name, options) => {
  const r = rig(options)
  await r.send()
  const { id } = r.agent.state.surface.items.at(-1)
  const experiment = experimentFromStop(
    forkAt(r.agent.log, name, rewrite(id, 'New')),
    Infinity,
    'x',
  )

  expect(() => planGrid(experiment)).toThrow('the model is asked nothing')
  expect(planGrid({ ...experiment, prompt: 'Go on' }).cells).toHaveLength(40)
})

test('every stop before the last reply of a plan can be run from', async () => {
  const r = rig({ file: { strategy: 'plan' }, decompose: [dag(node('a'), node('b'))] })
  await r.send()
  const last = r.events('assistant/message').at(-1).seq
  const stops = new Trace(r.agent.log).stops.filter(({ seq }) => seq < last)

  expect(stops.length).toBeGreaterThan(8)
  for (const { seq } of stops) planGrid(experimentFromStop(r.agent.log, seq, 'x'))
})

test('a run that turns out to ask nothing is an error, and not a pass', async () => {
  const b = await bench(expect.unreachable)
  const r = rig({ file: { hooks: [{ name: 'idle', code: 'export default {}' }] } })
  await r.send()
  const experiment = experimentFromStop(forkAt(r.agent.log, 'after step'), Infinity, 'x')

  const { results } = await b.run({
    ...{ ...experiment, repeats: 1 },
    assert: [{ type: 'not-contains', value: 'x' }],
  })
  expect(results).toMatchObject([{ status: 'error', reason: expect.stringContaining('no reply') }])
})

test("from a stop, the judge gets the turn's request as each variant has it", async () => {
  const b = await bench((response) => answer(response, '{"pass": true}'))
  const r = rig()
  await r.send('Hello')
  await r.send('Name a bird')
  const fork = forkAt(r.agent.log, 'before request', rewrite(3, 'Name a fish'))

  await b.run({
    ...{ ...experimentFromStop(fork, Infinity, 'x'), repeats: 1, concurrency: 1 },
    assert: [{ type: 'llm-rubric', value: 'It is right' }],
  })
  const judged = b.sent().filter(({ messages }) => messages[0].role === 'system')
  expect(judged.map(({ messages }) => JSON.parse(messages[1].content).request)).toEqual([
    'Name a bird',
    'Name a fish',
  ])
})

test.each(['before the fork', 'in the fork', 'after the edit'])(
  'a connection and a prompt that an import is given %s hold for both sides',
  async (when) => {
    const b = await bench(echo)
    const messages = [
      { role: 'user', content: 'Old' },
      { role: 'assistant', content: 'Fine' },
    ]
    const [{ log }] = (await importSessions(Buffer.from(JSON.stringify(messages)))).sessions
    const { model } = parseAgent({ model: { baseUrl: b.baseUrl, id: 'm' } })
    const supplied = (now) =>
      now === when ? [configure({ model }), configure({ system: 'Mine' })] : []

    const fork = forkAt(withEdits(log, supplied('before the fork')), 'before request')
    const edit = editEvent(new Trace(fork).head, rewrite(1, 'New'))
    const edited = withEdits(fork, [
      ...supplied('in the fork'),
      edit,
      ...supplied('after the edit'),
    ])
    const experiment = { ...experimentFromStop(edited, Infinity, 'x'), repeats: 1 }

    expect(needsOf(planGrid(experiment)).problem).toBeUndefined()
    expect((await b.run(experiment)).results.map(({ output }) => output)).toEqual([
      'Mine | Old',
      'Mine | New',
    ])
  },
)
