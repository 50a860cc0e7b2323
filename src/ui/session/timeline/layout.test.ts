import { expect, test } from 'vitest'
import { subAgentOf, traceOfCalls } from '../../../testing/calling'
import { setNote } from '../../../trace/notes'
import { Trace } from '../../../trace/trace'
import { Framing } from './framing'
import { lanesIn, notesIn } from './layout'
import { outlineOf } from './outline'
import { ticksIn } from './ticks'
import { Track } from './track'

const READ = { name: 'read' }
const reads = (length) => Array.from({ length }, () => READ)
const callAt = (trace, step) => trace.steps[step - 1].request.calls[0]

function framingOf(trace, { subAgents = [], axis = 'order', width = 800, zoom = 1 } = {}) {
  return new Framing(new Track(trace).update(subAgents), axis, width, zoom)
}

function lanesOf(trace, options) {
  const framing = framingOf(trace, options)
  return lanesIn(framing.track, framing.frameAt('end'))
}

const namesOf = (lanes) => lanes.map(({ name }) => name)
const barsOf = (lanes, name) => lanes.find((lane) => lane.name === name).bars
const labelsOf = (lanes, name) => barsOf(lanes, name).map(({ label }) => label)
const slicesWith = (framing, fact) =>
  outlineOf(framing, 10).flatMap((slice, nth) => (slice[fact] ? nth : []))

function append(trace, draft) {
  trace.log.add({ ...draft, input: true, seq: trace.log.length, time: 0 })
  trace.update()
}

test('only lanes with something in them are drawn', () => {
  expect(namesOf(lanesOf(traceOfCalls([])))).toEqual(['Step', 'Model'])
  expect(namesOf(lanesOf(traceOfCalls([READ])))).toEqual(['Step', 'Model', 'Tools'])
})

test("a call's bar has its whole name, without the name of its MCP server", () => {
  const names = ['read', 'transfer_to_billing', 'mcp__github__create_issue']
  const lanes = lanesOf(traceOfCalls(names.map((name) => ({ name }))))

  expect(labelsOf(lanes, 'Tools')).toEqual(['read', 'transfer_to_billing', 'create_issue'])
})

test('a bar that is too narrow for its name has none', () => {
  const lanes = lanesOf(traceOfCalls(reads(200)), { zoom: 1 / 4 })
  expect(new Set(labelsOf(lanes, 'Tools'))).toEqual(new Set(['']))
})

test('a command that says that it failed is drawn as failed', () => {
  const trace = traceOfCalls([READ, { name: 'shell', result: 'Exit code: 1\nOutput:\nNo' }])
  expect(barsOf(lanesOf(trace), 'Tools').map(({ isFailed }) => isFailed)).toEqual([false, true])
})

test.each(['order', 'time'])('by %s, a whole long run has few bars, with its failure', (axis) => {
  const trace = traceOfCalls([...reads(555), { name: 'bash', isError: true }, ...reads(444)])
  const options = { axis, zoom: 0, width: 400 }
  const bars = barsOf(lanesOf(trace, options), 'Tools')

  expect(bars.length).toBeLessThan(100)
  expect(bars.filter(({ isFailed }) => isFailed).map(({ span }) => span.step)).toEqual([556])
  expect(slicesWith(framingOf(trace, options), 'hasFailure')).toEqual([5])
})

test('a sub-agent has a lane under its call, and so has one of its own', () => {
  const trace = traceOfCalls([READ, { name: 'Agent', id: 'outer' }, READ])
  const inner = subAgentOf('check', 'inner', [{ name: 'bash' }])
  const outer = subAgentOf('find callers', 'outer', [{ name: 'Agent', id: 'inner' }])
  const lanes = lanesOf(trace, { subAgents: [{ ...outer, subAgents: [inner] }] })

  const call = barsOf(lanes, 'Tools')[1]
  const own = barsOf(lanes, 'find callers')

  expect(namesOf(lanes).slice(3)).toEqual(['find callers', 'check'])
  expect(labelsOf(lanes, 'check')).toContain('bash')
  expect(own[0].x).toBeCloseTo(call.x)
  expect(own.at(-1).x + own.at(-1).width).toBeCloseTo(call.x + call.width)
})

test('a sub-agent that is out of view has no lane, but the strip shows its failure', () => {
  const trace = traceOfCalls([{ name: 'Agent', id: 'c' }, ...reads(100)])
  const subAgents = [subAgentOf('helper', 'c', [{ name: 'bash', isError: true }])]

  expect(namesOf(lanesOf(trace, { subAgents }))).not.toContain('helper')
  expect(slicesWith(framingOf(trace, { subAgents }), 'hasFailure')).toEqual([0])
})

test('a note is marked where its span starts, in the frame and on the strip', () => {
  const trace = traceOfCalls(reads(100))
  for (const step of [2, 99]) append(trace, setNote(trace, callAt(trace, step), `At ${step}`))

  const framing = framingOf(trace)
  const bar = barsOf(lanesOf(trace), 'Tools').find(({ span }) => span.step === 99)

  expect(notesIn(framing.track, framing.frameAt('end'))).toMatchObject([
    { text: 'At 99', x: bar.x },
  ])
  expect(slicesWith(framing, 'hasNote')).toEqual([0, 9])
})

test('a track that grew with its log is the one that the whole log gives', () => {
  const whole = traceOfCalls([READ, [READ, { name: 'bash', isError: true }], READ])
  const growing = new Trace()
  const track = new Track(growing)
  const subAgents = []

  for (const event of whole.log.events) {
    growing.log.add(event)
    growing.update()
    track.update(subAgents)
  }
  const placesOn = (placed) => placed.columns.map((span) => placed.end(span, 'order'))

  expect(placesOn(track)).toEqual(placesOn(new Track(whole).update([])))
  expect(track.failures.size).toBe(1)
})

test('a failure that the user has edited away leaves the strip', () => {
  const trace = traceOfCalls([{ name: 'bash', id: 'c', isError: true }, READ])
  const track = new Track(trace).update([])
  const { messageId: id } = callAt(trace, 1)
  const message = { role: 'tool', callId: 'c', name: 'bash', content: [], isError: false }

  append(trace, {
    type: 'surface/replace',
    data: { first: id, last: id, reason: 'edit', messages: [{ message }] },
  })
  expect(track.update([]).failures.size).toBe(0)
})

test('the frame goes to a selection or a cursor that is out of view, and else stays', () => {
  const trace = traceOfCalls(reads(100))
  const framing = framingOf(trace)
  const stepsAt = (place) => labelsOf(lanesIn(framing.track, framing.frameAt(place)), 'Step')

  expect(stepsAt(framing.revealing(callAt(trace, 30), 'end'))).toContain('30')
  expect(stepsAt(framing.following(callAt(trace, 60).seq, 'end'))).toContain('60')
  expect(stepsAt(framing.revealing(callAt(trace, 99), 'end'))).toEqual(stepsAt('end'))
})

test('a whole run starts at zero, at any width', () => {
  const trace = traceOfCalls(reads(7))

  for (let width = 400; width < 450; width++)
    expect(framingOf(trace, { axis: 'time', zoom: 0, width }).frameAt('end').from).toBe(0)
})

test('ticks stand at round times, and no two have one label', () => {
  const labelsFrom = (from, unit) =>
    ticksIn({ axis: 'time', from, unit, width: 300 }).map(({ label }) => label)

  expect(labelsFrom(0, 0.1)).toEqual(['0 s', '1 s', '2 s'])
  expect(labelsFrom(3_725_000, 0.2)).toEqual(['1:02:05', '1:02:05.5', '1:02:06'])
})
