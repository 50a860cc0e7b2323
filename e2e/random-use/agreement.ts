import { createHash } from 'node:crypto'
import { heldCalls, openRequest } from '../../src/agent/state'
import { debugSlice } from '../../src/debugger/state'
import { describeStop } from '../../src/debugger/stops'
import { textOf } from '../../src/log/message'
import { argumentsUsed } from '../../src/trace/calls'
import { lastOf } from '../../src/trace/span'
import { expect } from '../app'
import { MARKS } from './world'

export function statusIn(state) {
  const { pausedAt } = debugSlice.of(state)

  if (pausedAt) return `Paused ${describeStop(pausedAt)}`
  if (heldCalls(state).length > 0) return 'Paused for approval'
  return state.turn ? 'Running' : 'Idle'
}

const marksIn = (texts) => texts.join().match(MARKS) ?? []

/** The screen shows the stored sessions, and what the model would see at the cursor. */
export async function expectScreen({ app, world }, { sessions, trace, state, isPast }) {
  const links = await app.page.getByRole('navigation').getByRole('link').allTextContents()
  expect(links.sort()).toEqual(sessions.map(({ name }) => name || 'Untitled').sort())

  const status = statusIn(trace.head)
  expect(await app.status.textContent()).toContain(status)
  expect(await app.button('Back to now').count()).toBe(Number(isPast))

  const running = sessions.filter((session) => statusIn(session.trace.head) === 'Running')
  const streaming = running.filter(
    (session) => openRequest(session.trace.head)?.phase === 'sending',
  )
  expect(streaming, 'the run has come to rest').toEqual(running)
  expect(world.streams.size).toBeLessThanOrEqual(streaming.length)

  const messages = [...state.surface.items, ...(state.turn?.entering ?? [])]
  const stored = marksIn(messages.map(({ message }) => textOf(message.content)))
  const rows = app.conversation.locator('.talk:not([data-deleted=true])')
  const shown = marksIn(await rows.allTextContents())

  // While it runs, the conversation draws only the rows in view.
  if (status === 'Running' && !isPast) expect(stored.join()).toContain(shown.join())
  else expect(shown).toEqual(stored)
}

/** What a session sent itself, by a key that no other request has. A fork's earlier events are its parent's. */
function sentBy({ id, parent, trace }) {
  return trace.spans.flatMap((span) => {
    const start = lastOf(span, 'request/start', Infinity) ?? lastOf(span, 'tool/start', Infinity)
    if (!start || start.seq < (parent?.length ?? 0)) return []

    return [[`${id} ${start.seq}`, start.data.bodyHash ?? hash(argumentsUsed(span, Infinity))]]
  })
}

const hash = (text) => createHash('sha256').update(text).digest('hex')

/** The server got each request and call that is logged, once, and no other. `logged` outlives deleted sessions. */
export function expectRequests({ requests, logged }, { sessions }) {
  for (const [key, sent] of sessions.flatMap(sentBy)) logged.set(key, sent)

  expect(requests.map(({ body }) => hash(body)).sort()).toEqual([...logged.values()].sort())
}

/** No action changes what a session had logged before it. */
export function expectPastKept(before, after) {
  for (const { id, trace } of after.sessions) {
    const events = before.sessions.find((session) => session.id === id)?.trace.log.events ?? []
    expect(trace.log.events.slice(0, events.length)).toEqual(events)
  }
}
