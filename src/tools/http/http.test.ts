import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { testEnvironment } from '../../testing/environment'
import { calls, rig } from '../../testing/rig'
import { serve } from '../../testing/server'
import { buildHttpRequest } from './request'

const SECRET = 'planted/secret+1'
const AUTH = { Authorization: 'Bearer {{secret.TOKEN}}' }

async function call(
  { path = '', ...tool },
  input = {},
  handle = (response) => response.end('Fine'),
) {
  const server = await serve(handle)
  onTestFinished(server.close)

  const tools = [{ kind: 'http', name: 't', url: server.origin + path, ask: false, ...tool }]
  const environment = testEnvironment({
    [`${server.origin} TOKEN`]: SECRET,
    [`${server.origin} SHORT`]: 'hunter2',
    [`${server.origin} PIN`]: '4821',
    [server.origin]: 'ollama',
    'http://localhost:2 OTHER': SECRET,
  })
  const r = rig({ file: { tools }, main: [calls(['t', input])], environment })
  await r.send()

  const { requests } = server
  return {
    ...r,
    requests,
    sent: requests[0],
    text: r.results()[0],
    result: r.data('tool/result')[0],
  }
}

const typed = (type, body) => (response) =>
  response.writeHead(200, { 'content-type': type }).end(body)

test('arguments are encoded for the path and the query, and the rest joins the query', async () => {
  const input = { city: 'a/b?c#d é', q: 'x&y=z', tags: ['p', 'q'], n: 0 }
  const { sent, text } = await call({ path: '/c/{{city}}?q={{q}}&absent={{absent}}' }, input)

  expect([sent.url, text]).toEqual([
    '/c/a%2Fb%3Fc%23d%20%C3%A9?q=x%26y%3Dz&tags=p&tags=q&n=0',
    'Fine',
  ])
})

test.each([
  [{}, '{"q":"a\\"<&","n":2}'],
  [{ body: { all: ['{{n}}', 'Q: {{q}}'], absent: '{{absent}}' } }, '{"all":[2,"Q: a\\"<&"]}'],
  [{ body: '{"n": {{n}}, "q": "{{q}}"}' }, '{"n":2,"q":"a\\"<&"}'],
  [{ body: '{{q}}!' }, 'a"<&!'],
  [{ body: '<q>{{q}}</q>', headers: { 'Content-Type': 'text/xml' } }, '<q>a&#34;&#60;&#38;</q>'],
  [
    { body: 'q={{q}}', headers: { 'Content-Type': 'application/x-www-form-urlencoded' } },
    'q=a%22%3C%26',
  ],
])('arguments are encoded for the body of %j', async (tool, body) => {
  expect((await call({ method: 'post', ...tool }, { q: 'a"<&', n: 2 })).sent.body).toBe(body)
})

test.each([
  [{ headers: { 'X-Name': '{{a}}' } }, 'x\r\nX-Evil: 1', /one line/],
  [{ path: '/users/{{a}}/posts' }, '..', /cannot be "\." or "\.\."/],
  [{ path: '/users/{{b}}' }, '', /needs the argument "b"/],
  [{ headers: { 'X-Other': '{{secret.OTHER}}' } }, '', /OTHER has no value/],
])('%j is not sent with %j', async (tool, a, message) => {
  const { sent, text } = await call(tool, { a })

  expect([sent, text]).toEqual([undefined, expect.stringMatching(message)])
})

test('no argument changes the host or the shape of the path, or adds a header', () => {
  const entry = {
    method: 'GET',
    url: 'https://example.com/a/{{x}}/b?q={{x}}',
    headers: { 'x-one': '{{y}}' },
  }
  const hostile = fc.string({
    unit: fc.constantFrom(...'/\\@.:#?&%2e\r\n {}é', '{{secret.A}}', '//evil.test'),
  })

  const property = fc.property(hostile, hostile, (x, y) => {
    try {
      const { url, init } = buildHttpRequest(entry, { x, y }, { named: expect.unreachable })
      expect([
        url.origin,
        url.pathname.split('/').length,
        [...url.searchParams],
        [...init.headers.keys()],
      ]).toEqual(['https://example.com', 4, [['q', x]], ['x-one']])
    } catch (error) {
      expect(error.message).toMatch(/^A part of the path|^The header x-one/)
    }
  })
  fc.assert(property, { seed: 4747, numRuns: 2000 })
})

test('a secret is sent, and is taken out of a reply that echoes it', async () => {
  const echo = `${SECRET} ${encodeURIComponent(SECRET)}`
  const { sent, text, agent } = await call({ headers: AUTH }, {}, (response) =>
    response.writeHead(401).end(echo),
  )

  expect([sent.headers.authorization, text]).toEqual([
    `Bearer ${SECRET}`,
    'HTTP 401\n[secret TOKEN] [secret TOKEN]',
  ])
  expect(JSON.stringify(agent.log.events)).not.toContain('planted')
})

test("a reply loses its origin's secrets, short ones too, whichever tool sent them", async () => {
  const echo = `${SECRET} u:hunter2x pin=4821, order 148210 of ollama`

  expect((await call({}, {}, (response) => response.end(echo))).text).toBe(
    '[secret TOKEN] u:[secret SHORT]x pin=[secret PIN], order 148210 of ollama',
  )
})

test('a request with a secret follows no redirect, and one without does', async () => {
  const other = await serve((response) => response.end('Moved here'))
  onTestFinished(other.close)
  const redirect = (response) => response.writeHead(302, { location: other.origin }).end()

  expect((await call({ headers: { 'X-Key': '{{secret.TOKEN}}' } }, {}, redirect)).text).toMatch(
    /follows no redirect/,
  )
  expect(other.requests).toEqual([])
  expect((await call({}, {}, redirect)).text).toBe('Moved here')
})

test('an image stays an image, and other binary data is described', async () => {
  const bytes = Buffer.from([137, 0, 1])

  expect((await call({}, {}, typed('image/png', bytes))).result.content).toEqual([
    { type: 'image', mediaType: 'image/png', data: 'iQAB' },
  ])
  expect((await call({}, {}, typed('application/pdf', bytes))).text).toMatch(
    /^\[3 bytes of application\/pdf/,
  )
  expect((await call({}, {}, typed('text/plain', bytes))).text).toMatch(/^\[3 bytes/)
})

const GRUSS = Buffer.from([0x47, 0x72, 0xfc, 0xdf, 0x80])

test.each([
  ['text/plain; charset=ISO-8859-1', GRUSS],
  ['application/json;charset="windows-1252"', GRUSS],
  ['text/csv; charset=utf-16le', Buffer.from('Grüß€', 'utf16le')],
  ['text/plain; charset=latin1', Buffer.from('\uFEFFGrüß€', 'utf16le')],
  ['text/plain; charset=nonsense', Buffer.from('Grüß€')],
  ['text/html', Buffer.concat([Buffer.from('<meta charset="latin1">'), GRUSS])],
  ['text/xml', Buffer.concat([Buffer.from('<?xml version="1.0" encoding="cp1252"?>'), GRUSS])],
])('a reply of %s is read in its charset', async (type, bytes) => {
  expect((await call({}, {}, typed(type, bytes))).text).toMatch(/(^|>)Grüß€$/)
})

const drop = (response) => response.destroy()
const breakOff = (response) => response.write('Half', () => response.destroy())

test.each([drop, breakOff])('a POST is sent once, and its outcome unknown (%#)', async (handle) => {
  const { text, requests } = await call({ method: 'POST' }, {}, handle)

  expect([text, requests.length]).toEqual([expect.stringContaining('outcome unknown'), 1])
  expect((await call({}, {}, handle)).text).toMatch(/^Could not reach|broke off\.$/)
})

test('a POST to a server that is down is known not to have run', async () => {
  const server = await serve(() => {})
  await server.close()

  expect((await call({ method: 'POST', url: server.origin })).text).toMatch(/^Could not reach/)
})

test('each call has one uuid of its own', async () => {
  const tool = {
    method: 'POST',
    parameters: { properties: { q: {} } },
    headers: { 'Idempotency-Key': '{{call.uuid}}' },
    body: '{{call.uuid}}',
  }
  const [{ sent }, other] = [await call(tool), await call(tool)]

  expect(sent.headers['idempotency-key']).toMatch(/^[\da-f-]{36}$/)
  expect(sent.body).toBe(sent.headers['idempotency-key'])
  expect(other.sent.body).not.toBe(sent.body)
})

test('a reply with no end is cut off', async () => {
  const flood = (response) =>
    response.write('x'.repeat(1e6), () => response.destroyed || flood(response))

  expect((await call({}, {}, flood)).text).toMatch(/^x{200000}\n\[Cut off/)
})

test('a server that never answers times out, and the turn goes on', async () => {
  const { text, ends } = await call({ timeoutMs: 50 }, {}, () => {})

  expect([text, ends()]).toEqual(['t timed out after 50 ms: outcome unknown.', ['completed']])
})

test.each([
  ['GET', 'allow'],
  ['DELETE', 'ask'],
])('a %s call is decided as %s by default', async (method, kind) => {
  expect((await call({ method, ask: undefined })).data('tool/decision')[0].decision.kind).toBe(kind)
})
