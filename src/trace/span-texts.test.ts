import { expect, test } from 'vitest'
import { success } from '../agent/tool'
import { foldCase } from '../lib/fold-case'
import { calls, rig, tool } from '../testing/rig'
import { setNote } from './notes'
import { textsOfSpan } from './span-texts'
import { Trace } from './trace'

const textsIn = (trace, at = Infinity) =>
  trace.spans.flatMap((span) => (span.seq < at ? textsOfSpan(span, at) : []))

async function run() {
  const r = rig({
    tools: [tool('find', { run: () => success(String.raw`{"dir":"C:\\new","say":"\"hi\""}`) })],
    main: [calls(['find', String.raw`{"q":"\u4e2d\u6587"}`]), 'Found.'],
  })
  await r.send('Look')
  return r
}

test('messages, calls, results, replies and notes are found, with JSON escapes read', async () => {
  const r = await run()
  const before = new Trace(r.agent.log)
  await r.input(setNote(before, before.steps[1], 'Odd'))

  expect(textsIn(new Trace(r.agent.log))).toEqual([
    { part: 'message', text: 'Look' },
    { part: 'call', text: 'find {"q":"中文"}' },
    { part: 'result', text: String.raw`{"dir":"C:\new","say":""hi""}` },
    { part: 'note', text: 'Odd' },
    { part: 'reply', text: 'Found.' },
  ])
})

test('a call that is not announced yet is found in its reply', async () => {
  const r = await run()
  const texts = textsIn(new Trace(r.agent.log), r.events('tool/call')[0].seq)

  expect(texts.at(-1)).toEqual({ part: 'call', text: 'find {"q":"中文"}' })
})

test('folding keeps each character in its place', () => {
  expect(foldCase('İZMİR\nΟΔΟΣ\u00a0Ä 中')).toBe('izmir οδοσ ä 中')
})
