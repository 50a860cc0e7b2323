import { expect, test } from 'vitest'
import { Log } from '../../../log/log'
import { assistant, attachment, call, result, user } from '../../../testing/claude-code-log'
import { jsonl, read } from '../../../testing/importing'
import { setNote } from '../../../trace/notes'
import { Trace } from '../../../trace/trace'
import { around, passagesOf, placeOf } from './find/passages'
import { summaryOf } from './folds'
import { outlineOf } from './outline'
import { splitReminders } from './reminders'
import { rowShowing } from './shown-spans'

/** A session that is asked, makes each call in a step of its own, and answers. A text is a reply beside the next call. */
function sessionOf(steps, { id = 'root', callId, subAgents = [] } = {}) {
  const messages = steps.flatMap(
    ({ name = 'read', input = {}, says, result = 'Fine', is_error }, n) => [
      {
        role: 'assistant',
        content: [
          ...(says ? [{ type: 'text', text: says }] : []),
          { type: 'tool_use', id: `c${n + 1}`, name, input },
        ],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: `c${n + 1}`, content: result, is_error }],
      },
    ],
  )
  const all = [{ role: 'user', content: 'Go' }, ...messages, { role: 'assistant', content: 'Done' }]
  const [{ log }] = read(jsonl([{ messages: all }])).sessions

  return { id, name: id, callId, subAgents, trace: new Trace(log), at: Infinity }
}

const reads = (length) => Array.from({ length }, () => ({}))
const callAt = ({ trace }, step) => trace.steps[step - 1].request.calls[0]

function shown(session, ...opened) {
  return outlineOf(session, new Set(opened)).map(({ kind, depth, span, fold, subAgent }) => {
    const text = fold
      ? summaryOf(fold, Infinity).text.split(' · ')[0]
      : (subAgent?.id ?? (kind === 'note' ? kind : span.kind))
    return '>'.repeat(depth) + text
  })
}

test('a long stretch of calls folds with its remarks, and a short one does not', () => {
  expect(shown(sessionOf([...reads(4), { says: 'Next.' }, ...reads(5)]))).toEqual([
    'message',
    'Steps 1 to 8',
    'call',
    'call',
    'request',
  ])
  expect(shown(sessionOf(reads(9)))).toHaveLength(11)
})

test('a fold counts its calls by tool, and those that failed', () => {
  const others = ['a', 'b', 'b', 'c', 'd'].map((name) => ({ name }))
  const failing = [{ is_error: true }, { result: 'Exit code: 2\nOutput:\nNo' }]
  const [, { fold }] = outlineOf(
    sessionOf([...reads(3), ...others, ...failing, ...reads(2)]),
    new Set(),
  )

  expect(summaryOf(fold, Infinity)).toEqual({
    text: 'Steps 1 to 10 · 5 read, 2 b, 1 a, 2 others',
    failed: 2,
    simulated: 0,
  })
})

function imported(records) {
  const [{ log }] = read(jsonl(records)).sessions
  return { id: 'root', trace: new Trace(log), at: Infinity, subAgents: [] }
}

test("an agent's own messages fold, and the user's does not", () => {
  const date = (uuid, parent) => attachment(uuid, parent, { type: 'date' }, 'It is Monday')
  const dates = [date('a', null), date('b', 'a'), date('c', 'b')]
  const session = imported([...dates, user('Go', 'c'), assistant('Done', 'Go')])

  expect(shown(session)).toEqual(['3 messages from Claude Code', 'message', 'request'])
})

test("a turn's reminders share one line, and each shows in its place when that is opened", () => {
  const reminder = (uuid, parent) =>
    attachment(uuid, parent, { type: 'date' }, '<system-reminder>Monday</system-reminder>')
  const session = imported([
    user('Go', null),
    reminder('a', 'Go'),
    call('asks', 'a', 'c1', { name: 'Read', input: {} }),
    result('gets', 'asks', 'c1', 'Fine'),
    reminder('b', 'gets'),
    assistant('Done', 'b'),
  ])
  const [{ fold }] = outlineOf(session, new Set())
  const line = '2 system reminders'

  expect(shown(session)).toEqual([line, 'message', 'call', 'request'])
  expect(shown(session, fold[1])).toEqual([
    line,
    'message',
    'message',
    'call',
    'message',
    'request',
  ])
})

test("reminders that come as the user's, as on the wire, are told from the user's words", () => {
  const reminder = { type: 'text', text: '<system-reminder>Monday</system-reminder>' }
  const asking = [reminder, { type: 'text', text: 'Go' }]
  const session = imported([
    {
      messages: [
        { role: 'user', content: asking },
        { role: 'assistant', content: 'Done' },
        { role: 'user', content: [reminder] },
      ],
    },
  ])

  expect(shown(session).slice(0, 3)).toEqual(['message', 'request', '1 system reminder'])
  expect(splitReminders(asking)).toEqual({ words: 'Go', reminders: [reminder.text] })
})

test('a file edit and a long reply stay on show', () => {
  const edit = { name: 'Edit', input: { path: 'a', old_string: 'x', new_string: 'y' } }
  const session = sessionOf([...reads(8), edit, ...reads(8), { says: 'Why. '.repeat(101) }, {}])

  expect(shown(session).slice(1, -1)).toEqual([
    'Steps 1 to 8',
    'call',
    'Steps 10 to 17',
    'request',
    'call',
    'call',
  ])
})

test('the newest steps before the cursor stay on show', () => {
  const session = sessionOf(reads(20))
  const at = callAt(session, 12).seq + 1

  expect(shown({ ...session, at })).toEqual(['message', 'Steps 1 to 9', 'call', 'call', 'call'])
})

test('a note on a step has a row, and takes that step out of its fold', () => {
  const session = sessionOf(reads(19))
  const { trace } = session
  const note = {
    ...setNote(trace, trace.steps[8], 'Odd'),
    seq: trace.log.length,
    time: 0,
    input: true,
  }
  const noted = { ...session, trace: new Trace(new Log([...trace.log.events, note])) }

  expect(shown(noted).slice(1, -3)).toEqual(['Steps 1 to 8', 'note', 'call', 'Steps 10 to 17'])
})

test("a fold opens for the row that shows a step's selection", () => {
  const session = sessionOf(reads(10))
  const step = session.trace.steps[4]
  const row = rowShowing(session, step.seq, step)

  expect(row).toBe(callAt(session, 5))
  expect(shown(session, row)).toHaveLength(13)
})

function family() {
  const inner = sessionOf([{ result: 'A "wren"' }], { id: 'inner', callId: 'c1' })
  const scout = sessionOf([{ name: 'task' }], { id: 'scout', callId: 'c9', subAgents: [inner] })
  const stray = sessionOf([], { id: 'stray' })

  return sessionOf([...reads(8), { name: 'task' }, {}], { subAgents: [stray, scout] })
}

test('sub-agents open under their calls at any depth, and one with no call comes last', () => {
  expect(shown(family(), 'scout', 'inner').slice(1)).toEqual([
    ...['Steps 1 to 8', 'call', 'scout', '>message', '>call', '>inner'],
    ...['>>message', '>>call', '>>request', '>request', 'call', 'request', 'stray'],
  ])
})

test('a sub-agent shows nothing that it did after the cursor', () => {
  const session = family()
  const { seq } = callAt(session, 9)

  expect(shown({ ...session, at: seq }, 'scout')).not.toContain('scout')
  expect(shown({ ...session, at: seq + 1 }, 'scout').slice(-2)).toEqual(['stray', 'scout'])
})

test('Find reaches a result inside closed sub-agents, and says where it is', () => {
  const passage = passagesOf(family()).find(({ text }) => text.includes('wren'))

  expect(passage.within.map(({ id }) => id)).toEqual(['scout', 'inner'])
  expect(placeOf(passage)).toBe('inner · Step 1 · read · result')
  expect(around(passage.text, { start: 3, end: 7 })).toEqual(['A "', 'wren', '"'])
})
