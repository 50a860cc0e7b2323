import { expect, test } from 'vitest'
import { calls, error, rig, tool } from '../../../testing/rig'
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
