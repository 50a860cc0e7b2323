import { expect, test } from 'vitest'
import { addInput } from '../agent/inbox'
import { Log } from '../log/log'
import { calls, rig, tool } from '../testing/rig'
import { notesOf, setNote, subjectOf } from './notes'
import { Trace } from './trace'

const listed = (log) => notesOf(new Trace(log)).map(({ span, text }) => [subjectOf(span), text])

async function finishedRun() {
  const run = rig({
    tools: [tool('read')],
    main: [calls(['read', { path: 'a.ts' }]), 'It is fine.'],
  })
  await run.input(addInput('inject', 'Be brief.'), addInput('followup', 'Check it.'))

  const trace = new Trace(run.agent.log)
  const last = (kind) => trace.spans.findLast((span) => span.kind === kind)
  const note = (span, text) => run.input(setNote(trace, span, text))
  return { ...run, trace, last, note, log: run.agent.log }
}

test('notes are listed in the order of the run, each with what it is about', async () => {
  const { last, note, log } = await finishedRun()
  await note(last('request'), 'It is not.')
  await note(last('step'), 'Too soon.')
  await note(last('call'), ' The wrong file. ')

  expect(listed(log)).toEqual([
    ['Step 1 · read: a.ts', 'The wrong file.'],
    ['Step 2', 'Too soon.'],
    ['Step 2 · Reply: It is fine.', 'It is not.'],
  ])
})

test('messages that came in together have a note each', async () => {
  const { trace, note, log } = await finishedRun()
  const [first, second] = trace.spans.filter(({ kind }) => kind === 'message')
  await note(second, 'Two')
  await note(first, 'One')

  expect(first.seq).toBe(second.seq)
  expect(listed(log).map(([, text]) => text)).toEqual(['One', 'Two'])
})

test('a note can be changed and removed, and is no edit', async () => {
  const { trace, last, note, log } = await finishedRun()
  await note(last('call'), 'Wrong')
  await note(last('call'), 'Right')
  trace.update()

  expect(last('call').note.data.text).toBe('Right')
  expect([trace.edits, trace.isEdited(last('call'))]).toEqual([[], false])

  await note(last('call'), ' ')
  expect(listed(log)).toEqual([])
})

test('the time until a note is not running time', async () => {
  const { trace, last, cutAfter } = await finishedRun()
  const log = cutAfter('tool/start')
  const { elapsed } = new Trace(log)

  log.add({ ...setNote(trace, last('call'), 'Slow'), seq: log.length, time: 9e9, input: true })
  expect(new Trace(log).elapsed).toBe(elapsed)
})

test('a note on something that the log does not have is left out', async () => {
  const { log } = await finishedRun()
  const stray = (data, nth) => ({ type: 'note/set', data, seq: log.length + nth, time: 0 })
  const notes = [
    { on: 0, index: 0, text: 'No span begins here' },
    { on: 9999, index: -1, text: 'Nor here' },
  ]

  expect(listed(new Log([...log.entries(), ...notes.map(stray)]))).toEqual([])
})
