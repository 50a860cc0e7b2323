import { expect, test } from 'vitest'
import { fold } from '../../agent/fold'
import { pairCalls } from '../../log/surface'
import { lineOf } from '../../testing/attached'
import { jsonl, read } from '../../testing/importing'
import { dataOf, unreadNamesIn } from '../../testing/session-facts'
import { Trace } from '../../trace/trace'

const KEY = 'sk-made-up-0123456789'

const user = (content) => ({ role: 'user', content })
const said = (content) => ({ role: 'assistant', content })
const result = (id, content) => ({ role: 'tool', tool_call_id: id, content })
const asked = (...calls) => ({
  role: 'assistant',
  tool_calls: calls.map(([id, name, input = {}]) => ({
    id,
    function: { name, arguments: JSON.stringify(input) },
  })),
})

const pair = (messages, message, more) => ({
  request: { model: 'm', messages },
  response: message
    ? { choices: [{ message, finish_reason: 'stop' }] }
    : { error: { message: 'Busy' } },
  ...more,
})

const sessionsOf = (...pairs) => read(jsonl(pairs)).sessions
const surfaceOf = ({ log }) =>
  fold(log.events, []).surface.items.map(({ message }) => lineOf(message))
const reasonsOf = (session) => dataOf(session, 'surface/replace').map(({ reason }) => reason)

test.each([
  ['one after the other', [0, 1, 2, 3]],
  ['overlapping', [0, 2, 3, 1]],
])('two runs of one prompt are two sessions, %s, although ids are reused', (_, order) => {
  const run = (town) => {
    const call = asked(['c0', 'rain', { town }])
    return [
      pair([user('Rain?')], call),
      pair([user('Rain?'), call, result('c0', town)], said('Yes')),
    ]
  }
  const pairs = [...run('Graz'), ...run('Linz')]
  const sessions = sessionsOf(...order.map((place) => pairs[place]))

  expect(sessions.map((session) => surfaceOf(session)[2])).toEqual(['tool: Graz', 'tool: Linz'])
  expect(sessions.flatMap(reasonsOf)).toEqual([])
})

test('a common reply joins nothing by itself', () => {
  expect(
    sessionsOf(
      pair([user('Ready?')], said('OK')),
      pair([user('Stop.'), said('OK'), user('Go.')], said('Gone')),
    ),
  ).toHaveLength(2)
})

test('a reply that the client has reformatted still joins', () => {
  const given = { ...asked(['c1', 'run', { command: 'cd /a && ls' }]), content: 'Looking.' }
  const sessions = sessionsOf(
    pair([user('List')], given),
    pair([user('List'), asked(['c1', 'run', { command: 'ls' }]), result('c1', 'a')], said('Done')),
  )
  expect(sessions.map(reasonsOf)).toEqual([[]])
})

test('the same body after a failure is a retry, unless it began before that failure', () => {
  const failed = pair([user('Hi')], undefined, { start: 10, end: 20 })
  const [retried, ...others] = sessionsOf(failed, pair([user('Hi')], said('Hello'), { start: 30 }))

  expect([others, dataOf(retried, 'step/start').length]).toEqual([[], 1])
  expect(sessionsOf(failed, pair([user('Hi')], said('Hello'), { start: 15 }))).toHaveLength(2)
})

test('a rewritten history is called just that, and changes only what changed', () => {
  const calls = asked(['a', 'read'], ['b', 'read'])
  const history = [user('Read'), calls, result('b', 'B'), result('a', 'A')]
  const [session] = sessionsOf(
    pair([user('Read')], calls),
    pair(history, said('Read both')),
    pair(
      [user('Read'), calls, result('b', '-'), result('a', '--'), said('Read both'), user('And?')],
      said('No more'),
    ),
  )

  expect(reasonsOf(session)).toEqual(['rewritten'])
  expect(surfaceOf(session)).toEqual([
    'user: Read',
    'assistant: read{} read{}',
    'tool: -',
    'tool: --',
    'assistant: Read both',
    'user: And?',
    'assistant: No more',
  ])
})

test('a request joins by the response that it names', () => {
  const response = (id, text) => ({
    id,
    status: 'completed',
    output: [{ type: 'message', content: [{ type: 'output_text', text }] }],
  })
  const request = (input, previous_response_id) => ({ model: 'm', input, previous_response_id })
  const sessions = sessionsOf(
    { request: request('Q1'), response: response('r1', 'A1') },
    { request: request('Other'), response: response('r2', 'B1') },
    { request: request('Q2', 'r1'), response: response('r3', 'A2') },
  )

  expect(surfaceOf(sessions[0])).toEqual(['user: Q1', 'assistant: A1', 'user: Q2', 'assistant: A2'])
  expect(dataOf(sessions[0], 'request/header')).toHaveLength(1)
})

test('a second run that begins while the first passes its prompt to a tool is no sub-agent', () => {
  const question = 'How warm is it in Graz today?'
  const first = pair([user(question)], asked(['c1', 'search', { question }]))

  expect(
    sessionsOf(first, pair([user(question)], said('Warm'))).map(({ info }) => info.parent),
  ).toEqual([undefined, undefined])
})

test.each([
  [{ traceparent: '00-ab-01-01' }, { traceparent: '00-ab-02-01' }, 'c1'],
  [{ traceparent: '00-ab-01-01' }, { traceparent: '00-cd-02-01' }, undefined],
  [
    { 'x-claude-code-session-id': 's' },
    { 'X-Claude-Code-Session-Id': 's', 'x-claude-code-agent-id': 'a' },
    'c1',
  ],
  [{ 'x-claude-code-session-id': 's' }, { 'x-claude-code-session-id': 's' }, undefined],
])('after %j, a request with %j is started by the call %s', (theirs, ours, callId) => {
  const withHeaders = (headers, { request, response }) => ({
    request: { headers, body: request },
    response,
  })
  const [, second] = sessionsOf(
    withHeaders(theirs, pair([user('Go')], asked(['c1', 'delegate']))),
    withHeaders(ours, pair([user('A task')], said('Done'))),
  )
  expect(second.info.parent?.callId).toBe(callId)
})

test('a pair that is no request to a model is counted, and refuses nothing', () => {
  const [session] = sessionsOf(
    { request: { texts: ['a'] }, response: {} },
    pair([user('Hi')], said('Hello')),
  )

  expect(surfaceOf(session)).toHaveLength(2)
  expect(dataOf(session, 'import/source')[0].unread).toBe(1)
})

const entry = (url, { request, response }, content = { text: JSON.stringify(response) }) => ({
  startedDateTime: '2026-03-04T05:06:07.000Z',
  time: 250.4,
  request: {
    url,
    headers: [
      { name: 'Authorization', value: `Bearer ${KEY}` },
      { name: 'x-team', value: 'wrens' },
    ],
    postData: { text: JSON.stringify(request) },
  },
  response: { content },
})
const harOf = (...entries) => JSON.stringify({ log: { version: '1.2', entries } }, null, 2)

test('a HAR file gives its model calls, and nothing of its headers, URLs or other requests', () => {
  const chat = 'https://api.example.com/v1/chat/completions?tenant=owls'
  const second = pair([user('Hi'), said('Grüß dich'), user(`Is ${KEY} valid?`)], said('Yes'))
  const first = pair([user('Hi')], said('Grüß dich'))
  const packed = Buffer.from(JSON.stringify(first.response)).toString('base64')

  const { sessions } = read(
    harOf(
      entry('https://example.com/login', { request: { password: 'hunter2' }, response: {} }),
      entry(chat, first, { text: packed, encoding: 'base64' }),
      entry(chat, second),
    ),
  )

  expect(sessions.map(surfaceOf)).toEqual([
    ['user: Hi', 'assistant: Grüß dich', 'user: Is [key] valid?', 'assistant: Yes'],
  ])
  expect(JSON.stringify(sessions[0].log.entries())).not.toMatch(/made-up|wrens|owls|hunter2/)
})

test.each([
  ['Helicone-Auth', `Bearer ${KEY}`],
  ['x-auth', `Token  ${KEY}`],
])('a key that went in the header %s is taken out of the messages', (name, value) => {
  const { request, response } = pair([user(`Is ${KEY} valid?`)], said('Yes'))
  const [session] = sessionsOf({ request: { headers: { [name]: value }, body: request }, response })

  expect(surfaceOf(session)[0]).toBe('user: Is [key] valid?')
})

test('a model call in a HAR file that cannot be read is counted', () => {
  const chat = entry('https://example.com/v1/chat/completions', pair([user('Hi')], said('Hello')))
  const posted = (url, postData) => ({ request: { method: 'POST', url, postData } })
  const [session] = read(
    harOf(
      chat,
      posted(chat.request.url),
      posted(chat.request.url, { text: 'packed' }),
      posted('https://example.com/models/m:generateContent?key=wrens', { text: '{"contents":[]}' }),
      posted('https://example.com/v1/messages/count_tokens', chat.request.postData),
    ),
  ).sessions

  expect(unreadNamesIn(session)).toEqual(Array(3).fill('model request'))
  expect(JSON.stringify(session.log.entries())).not.toContain('wrens')
})

test("a response that cannot be read is counted, and a provider's error is not", () => {
  const { request, response } = pair([user('Hi')], said('Hello'))
  const unreadWith = (response) => unreadNamesIn(sessionsOf({ request, response })[0])

  expect(unreadWith({ ...response, usage: { prompt_tokens: 'many' } })).toEqual(['response'])
  expect(unreadWith({ error: { message: 'Slow down.' } })).toEqual([])
})

test('an embedding among pairs is no conversation, and further choices are counted', () => {
  const { request, response } = pair([user('Hi')], said('Hello'))
  const sessions = sessionsOf(
    { request: { model: 'e5', input: ['Hi'] }, response: { data: [] } },
    { request: { ...request, n: 2 }, response },
  )

  expect(sessions.map(unreadNamesIn)).toEqual([['other choices', 'request with no messages']])
})

test('a HAR file with no model call is refused as that', () => {
  expect(() => read(harOf(entry('https://example.com/', { request: {}, response: {} })))).toThrow(
    'It is a HAR file, but holds no body',
  )
})

test('a rewritten result still answers its call, on a server that reuses ids', () => {
  const step = (number, text = `R${number}`) => [
    asked(['c0', 'read', { number }]),
    result('c0', text),
  ]
  const [session] = sessionsOf(
    pair([user('Go')], step(1)[0]),
    pair([user('Go'), ...step(1)], step(2)[0]),
    pair([user('Go'), ...step(1), ...step(2)], step(3)[0]),
    pair([user('Go'), ...step(1), ...step(2, 'Cleared'), user('Hm'), ...step(3)], said('Done')),
  )
  const messages = fold(session.log.events, []).surface.items.map(({ message }) => message)

  expect(surfaceOf(session)).toContain('tool: Cleared')
  expect(pairCalls(messages)).toEqual(messages)
})

test('a pair that was captured twice counts once', () => {
  const timed = pair([user('Hi')], said('Hello'), { start: 10, end: 20 })
  const later = { ...timed, start: 11 }

  expect(sessionsOf(timed, later, timed, later).map(surfaceOf)).toHaveLength(2)
})

test("the other agent's prompt after a hand-off is no change of the user's", () => {
  const [call, rest] = [asked(['c1', 'transfer_to_billing']), result('c1', 'OK')]
  const system = (content) => ({ role: 'system', content })
  const [session] = sessionsOf(
    pair([system('Triage.'), user('Hi')], call),
    pair([system('Bill.'), user('Hi'), call, rest], said('Done')),
  )

  expect(dataOf(session, 'session/config')).toHaveLength(2)
  expect([...new Trace(session.log).userActions.values()]).toEqual(['input'])
})
