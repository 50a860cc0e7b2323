import { expect, test } from 'vitest'
import { copyState, fold } from '../../agent/fold'
import { describeImport, importedSlice, sourceOf } from '../../debugger/imported'
import { standardPlugins } from '../../debugger/standard-plugins'
import { textContent } from '../../log/message'
import { forkLog } from '../../rerun/fork'
import { storyOf } from '../../testing/importing'
import { describeEvent } from '../../trace/describe'
import { markOf } from '../../trace/marks'
import { totalsOf } from '../../trace/totals'
import { Trace } from '../../trace/trace'
import { toLog } from './to-log'
import { toSessions } from './to-sessions'
import { readTools } from './tools'
import { kept, unread } from './transcript'

const user = (text) => ({ kind: 'user', content: textContent(text) })
const reply = (text, more) => ({ kind: 'reply', content: textContent(text), ...more })
const call = (name, id) => ({
  kind: 'reply',
  content: [{ type: 'tool-call', id, name, arguments: '{}' }],
})
const result = (callId, isError) => ({ kind: 'result', callId, content: [], isError })
const offer = (...names) => ({
  kind: 'setup',
  tools: readTools(names.map((name) => ({ type: 'function', function: { name, strict: true } }))),
})
const sessionsOf = (items, children) => toSessions({ items, children }, 'a test', { id: 's' })
const eventsOf = ({ log }, type) => log.events.filter((event) => event.type === type)

test('the banner counts unread records apart from those that are only kept', () => {
  const [{ log }] = sessionsOf([user('Hi'), kept('a', 1), unread('b', 2), result('nobody')])

  expect(describeImport(sourceOf(log))).toContain('1 other record. 2 records could not be read.')
})

test('a value that no event can hold is unread, and the rest comes in', () => {
  const bad = reply('Lost', { usage: { inputTokens: Infinity, outputTokens: 1 } })
  const [session] = sessionsOf([user('Hi'), bad, call('a', 'c'), result('c'), reply('Done')])

  expect(storyOf(session)).toEqual(['user: Hi', 'call: a {}', 'result: ', 'assistant: Done'])
  expect(sourceOf(session.log).unread).toBe(1)
})

test('a hand-off and a rewritten history are marked as what they are', () => {
  const [{ log }] = sessionsOf([
    user('Hi'),
    reply('Wait'),
    { kind: 'hand-off', from: 'triage', to: 'billing' },
    { kind: 'replace', reason: 'rewritten' },
  ])

  expect(log.events.filter(markOf).map(describeEvent)).toEqual([
    'triage handed off to billing',
    'The agent rewrote its history',
  ])
})

test('a fork has the tools of the agent that is active there, and they stay strict', () => {
  const [session] = sessionsOf([
    offer('find', 'transfer'),
    user('Hi'),
    call('transfer', '1'),
    result('1'),
    offer('refund'),
    call('made_up', '2'),
    result('2', true),
    call('refund', '3'),
  ])
  const toolsAt = ({ seq }) =>
    fold(forkLog(session.log, seq + 1, 0, {}).events, standardPlugins).config.tools.map(
      ({ name, strict }) => `${name} ${strict}`,
    )

  expect(eventsOf(session, 'request/ready').map(toolsAt)).toEqual([
    ['find true', 'transfer true'],
    ['refund true'],
    ['refund true'],
  ])
})

test('a copy of the state shares the recorded outputs, which are most of a large import', () => {
  const [{ log }] = sessionsOf([user('Hi'), call('a', 'c'), result('c')])
  const state = fold(log.events, standardPlugins)
  const [past, copied] = [state, copyState(state, standardPlugins)].map(
    (one) => importedSlice.of(one).past,
  )

  expect(copied).not.toBe(past)
  expect([...copied.values()][0].content).toBe([...past.values()][0].content)
})

test("a sub-agent names its call as the parent's log has it", () => {
  const child = { callId: 'same', items: [user('Help')] }
  const [parent, ...children] = sessionsOf(
    [user('Hi'), call('ask', 'same'), result('same'), call('ask', 'same')],
    [child, child],
  )

  expect(children.map(({ info }) => info.parent)).toEqual(
    eventsOf(parent, 'tool/call').map(({ data: { callId } }) => ({
      id: 's',
      length: 0,
      kind: 'sub-agent',
      callId,
    })),
  )
})

test('a record that was written just before a reply does not shorten its request', () => {
  const items = [
    { kind: 'user', content: [{ type: 'text', text: 'Hi' }], time: 1000 },
    { kind: 'record', name: 'call-started', record: {}, time: 1490 },
    { kind: 'reply', content: [{ type: 'text', text: 'Hello' }], time: 1500 },
  ]
  const { log } = toLog({ items }, 'a test')

  expect(totalsOf(new Trace(log), Infinity).modelMs).toBe(500)
})
