import { expect, test } from 'vitest'
import { editEvent } from '../debugger/edits'
import { controls, setBreakpoints } from '../debugger/state'
import { planGrid } from '../experiments/grid'
import { runExperiment } from '../experiments/running/runner'
import { awaitsEdit } from '../experiments/workbench/awaits-edit'
import { withSettings } from '../experiments/workbench/column-settings'
import { addingStep, experimentFromStep, takeTurn } from '../experiments/workbench/from-step'
import { configure } from '../formats/agent-file'
import { parseExperiment } from '../formats/experiment-file'
import { textContent, textOf } from '../log/message'
import { runOptions } from '../testing/investigation'
import { calls, rig } from '../testing/rig'
import { Trace } from '../trace/trace'
import { experimentAtStop, experimentForEdit } from './edit-test'

const TOOLS = [{ kind: 'mock', name: 'look', result: 'Old' }]
const RIGHT = [{ type: 'contains', value: 'Right' }]
const LOOK = calls(['look'])

/** Two turns of two steps each. The answer at step 4 is wrong. */
async function wrongRun() {
  const r = rig({ file: { system: 'Guess.', tools: TOOLS }, main: [LOOK, 'Hello', LOOK, 'Wrong'] })
  await r.send('One')
  await r.send('Two')
  return r
}

const fileOf = (r) => ({ info: { id: 's' }, log: r.agent.log })
const testOf = (r, more = {}) =>
  experimentForEdit(fileOf(r), { place: { step: 4 }, assert: RIGHT, ...more }, false)

/** Runs each column once, on a model that answers rightly if anything that it is sent says “Check”. */
async function runOnce(experiment) {
  const sent = []
  const options = runOptions(({ system, messages }) => {
    sent.push(messages.map(({ content }) => textOf(content)))
    if (messages.at(-1).role === 'user') return LOOK
    return JSON.stringify([system, messages]).includes('Check') ? 'Right' : 'Wrong'
  })
  const grid = planGrid({ ...experiment, repeats: 1, concurrency: 1 })
  await runExperiment(grid, options)

  return { sent, statuses: grid.cells.map(({ key }) => options.store.results.get(key).status) }
}

test('with no edit yet, an edit in the workbench changes only the second column', async () => {
  const blank = testOf(await wrongRun())
  const edited = withSettings({ experiment: blank, place: 1 }, { system: 'Check.' }).experiment
  const { sent, statuses } = await runOnce(edited)

  expect([awaitsEdit(blank), awaitsEdit(edited)]).toEqual([true, false])
  expect(statuses).toEqual(['fail', 'pass'])
  expect(sent).toHaveLength(4)
  expect(sent.every((texts) => texts.includes('Hello') && texts.includes('Two'))).toBe(true)
})

test('reruns begin at the decisive step, or else where the wrong turn began', async () => {
  const r = await wrongRun()

  expect([testOf(r).fromStep, testOf(r, { decisiveStep: 2 }).fromStep]).toEqual([3, 2])
  expect(testOf(r).marked).toBeUndefined()
})

test('a prompt that was changed after the wrong reply is the edit', async () => {
  const r = await wrongRun()
  await r.input(configure({ system: 'Check.' }))

  expect((await runOnce(testOf(r))).statuses).toEqual(['fail', 'pass'])
})

test('a result that was edited afterwards is tested from the step that read it', async () => {
  const r = await wrongRun()
  const { id } = r.agent.state.surface.items.findLast(({ message }) => message.role === 'tool')
  await r.input(editEvent(r.agent.state, { kind: 'message', id, content: textContent('Check') }))
  const experiment = testOf(r)

  expect(experiment.fromStep).toBe(4)
  expect((await runOnce(experiment)).statuses).toEqual(['fail', 'pass'])
})

test('an edit at a pause on the way to the wrong reply is tested from that stop', async () => {
  const r = rig({ file: { tools: TOOLS }, main: [LOOK, 'Wrong'] })
  await r.input(setBreakpoints([{ kind: 'stop', value: 'after tool', enabled: true }]))
  await r.send()
  const { id } = r.agent.state.surface.items.at(-1)
  await r.input(editEvent(r.agent.state, { kind: 'message', id, content: textContent('Check') }))
  await r.input(controls.continue)

  expect(new Trace(r.agent.log).steps).toHaveLength(2)
  expect((await runOnce(testOf(r, { place: { step: 2 } }))).statuses).toEqual(['fail', 'pass'])
})

test('runs from the end of a turn, where nothing is left to ask, rerun that turn', async () => {
  const r = await wrongRun()
  await r.input(configure({ system: 'Check.' }))
  const experiment = experimentAtStop(fileOf(r), Infinity, false)

  expect(experiment.fromStep).toBe(3)
  expect((await runOnce({ ...experiment, assert: RIGHT })).statuses).toEqual(['fail', 'pass'])
})

test("a turn's case has its history, and counts only its own calls", async () => {
  const once = [{ type: 'trajectory:step-count', value: { name: 'look', max: 1 } }]
  const experiment = experimentFromStep(takeTurn((await wrongRun()).agent.log, 4, once), 'x')
  const { sent, statuses } = await runOnce(experiment)

  expect(sent[0].slice(-2)).toEqual(['Hello', 'Two'])
  expect(statuses).toEqual(['fail'])
})

test('a case is refused by an experiment that could not run it', async () => {
  const r = await wrongRun()
  const taken = takeTurn(r.agent.log, 2, [{ type: 'not-trajectory:tool-used', value: 'look' }])

  expect(() => addingStep(parseExperiment({}), taken)).toThrow('has no tool "look"')
  expect(() => addingStep(testOf(r), taken)).toThrow('takes no other cases')
})
