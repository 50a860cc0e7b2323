import { expect, test } from 'vitest'
import { traceOfCalls } from '../../../testing/calling'
import { calls, error, rig, tool } from '../../../testing/rig'
import { overviewOf } from '../../../trace/overview'
import { Trace } from '../../../trace/trace'
import { wordsOf } from './event-words'
import { findLines, PROBLEMS } from './filters'

async function traceOf(main) {
  const r = rig({ main, tools: [tool('read')] })
  await r.send()
  return new Trace(r.agent.log)
}

const leads = (trace, filter, query = '') =>
  findLines(trace, filter, query).map(({ event, seq }) => wordsOf(event, trace.ownerOf(seq)).lead)

test('the problems of a run are its failed calls, requests and turns', async () => {
  const trace = await traceOf([calls(['read'], ['missing']), error('auth')])
  expect(leads(trace, PROBLEMS)).toEqual(['Error of missing', 'Request fails', 'Turn ends'])
})

test('a clean run has no problem, and a turn that was cut off is one', async () => {
  expect(leads(await traceOf([calls(['read']), 'Done']), PROBLEMS)).toEqual([])
  expect(leads(await traceOf([{ text: 'So', finish: 'length' }]), PROBLEMS)).toEqual(['Turn ends'])
})

test('an event is found by its words and by its type', async () => {
  const trace = await traceOf([calls(['read']), 'Done'])

  expect(leads(trace, 'All', 'result of read')).toEqual(['Result of read'])
  expect(leads(trace, 'All', 'inbox/claim')).toEqual(['Agent takes its input', 'No new input'])
})

test('a call that the Overview counts as an error is a problem, flagged or not', () => {
  const trace = traceOfCalls([
    { name: 'shell', result: 'Exit code: 1\nNo such file' },
    { name: 'shell', result: 'Exit code: 0' },
    { name: 'shell', result: 'Denied', isError: true },
  ])

  expect(overviewOf(trace).tools[0].errors).toBe(2)
  expect(leads(trace, PROBLEMS)).toEqual(['Error of shell', 'Error of shell'])
})

test('steps are numbered through the session, and not afresh in each turn', async () => {
  const r = rig({ main: ['One', 'Two'] })
  await r.send()
  await r.send()

  expect(leads(new Trace(r.agent.log), 'All', 'step 2')).toEqual(['Step 2 begins', 'Step 2 ends'])
})

test('a failed command is told by its cause', () => {
  const result = 'Exit code: 1\nOutput:\nTraceback:\n  File "a.py"\nKeyError: 3'
  const trace = traceOfCalls([{ name: 'shell', result }])
  const [{ event }] = findLines(trace, PROBLEMS, '')

  expect(wordsOf(event).detail).toBe('KeyError: 3')
})
