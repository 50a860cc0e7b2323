import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { addInput } from '../agent/inbox'
import { controls, debugSlice } from '../debugger/state'
import { parseAgent } from '../formats/agent-file'
import { Log } from '../log/log'
import { beginRounds } from '../plugins/rounds/state'
import { replay } from '../rerun/replay'
import { newLog, replayOptions } from '../runtime/open-agent'
import { readLog } from '../storage/read-log'
import { database, store, storeFork, textOfLog } from '../testing/database'
import { testEnvironment } from '../testing/environment'
import { useLocks } from '../testing/locks'
import { callTool, say, serve } from '../testing/server'
import { isLocked } from './lock'
import { OpenSessions } from './open-sessions'

beforeEach(useLocks)

const MOCK = { kind: 'mock', name: 't' }
const endless = (response, _, nth) => callTool(response, 't', { nth })
const until = (read) => expect.poll(read, { timeout: 30_000 })

/** A fork, so that its pages are not all its own, and a way to open it in tabs. */
async function session(model = (response) => say(response, 'Hello'), toolAt = () => MOCK) {
  const [db, server, id] = [database(), await serve(model), crypto.randomUUID()]
  const agent = parseAgent({
    model: { baseUrl: server.baseUrl, id: 'm' },
    tools: [toolAt(server.origin)],
    limits: { maxSteps: 1e6 },
  })
  onTestFinished(server.close)
  await store(db, 'parent', newLog(agent, 0))
  await storeFork(db, id, 'parent', 1)

  async function openTab() {
    const tab = {
      sessions: new OpenSessions(db, testEnvironment()),
      log: new Log(),
      saving: undefined,
    }

    await tab.sessions.watch(id, async ({ entries, saving }) => {
      if (entries[0]?.seq === 0) tab.log = new Log()
      for (const entry of entries) tab.log.add(entry)
      tab.saving = saving.kind
    })
    await until(() => tab.saving).toBeDefined()
    return tab
  }
  return { db, id, openTab, server }
}

const send = ({ sessions }, id) => sessions.agent(id).input(addInput('followup', 'Hi'))
const lastType = ({ log }) => log.events.at(-1).type

test('a second tab follows what the first has stored, and runs nothing', async () => {
  const { db, id, openTab } = await session()
  const [first, second] = [await openTab(), await openTab()]
  send(first, id)

  await until(() => [first, second].map(lastType)).toEqual(['turn/end', 'turn/end'])
  expect([second.saving, second.sessions.agent(id)]).toEqual(['elsewhere', undefined])
  expect(textOfLog(second.log)).toBe(textOfLog(await readLog(db, id)))
})

test('taking over pauses the run at a stop, loses no event, and makes the first tab follow', async () => {
  const { db, id, openTab } = await session(endless)
  const [first, second] = [await openTab(), await openTab()]
  send(first, id)
  const { log } = first.sessions.agent(id)
  await until(() => second.log.length).toBeGreaterThan(30)

  second.sessions.takeOver(id)
  await until(() => [first.saving, second.saving]).toEqual(['elsewhere', 'saved'])

  expect(debugSlice.of(second.sessions.agent(id).state).pausedAt).toBeDefined()
  for (const other of [first.log, second.log, await readLog(db, id)])
    expect(textOfLog(other)).toBe(textOfLog(log))
})

test('a session that nobody watches runs to its end, and then lets go of its lock', async () => {
  const { db, id, openTab } = await session()
  const tab = await openTab()
  send(tab, id)
  await tab.sessions.watch('parent', async () => {})

  await until(() => isLocked(id)).toBe(false)
  expect([lastType({ log: await readLog(db, id) }), tab.sessions.agent(id)]).toEqual([
    'turn/end',
    undefined,
  ])
})

test('a goal that is held at a stop runs on after a look at another session', async () => {
  const { db, id, openTab } = await session()
  const tab = await openTab()
  const other = crypto.randomUUID()
  await storeFork(db, other, 'parent', 1)

  tab.sessions.agent(id).input(controls.pause, beginRounds('goal', 'Win'))
  await until(() => [lastType(tab), tab.saving]).toEqual(['debug/pause', 'saved'])
  await new Promise((shown) => tab.sessions.watch(other, async () => shown()))
  await tab.sessions.watch(id, async () => {})

  const agent = tab.sessions.agent(id)
  agent.input(controls.continue)
  await agent.settled()
  expect(agent.log.events.at(-1).data.outcome).toBe('capped')
})

test('a session that cannot be stored pauses, stays in its tab, and shares only what is stored', async () => {
  const { db, id, openTab } = await session(endless)
  const first = await openTab()
  vi.spyOn(db, 'transaction').mockRejectedValue(new Error('Quota'))
  send(first, id)
  await until(() => [first.saving, lastType(first)]).toEqual(['failed', 'debug/pause'])

  const second = await openTab()
  const attempts = db.transaction.mock.calls.length
  second.sessions.takeOver(id)
  await until(() => db.transaction.mock.calls.length).toBeGreaterThan(attempts)

  expect([first.saving, second.saving]).toEqual(['failed', 'elsewhere'])
  expect(first.sessions.storedPrefix(id, first.log.length)).toEqual({ id, length: 1 })
})

test('of three tabs, the one that takes over gets the session, and the next in line gets it after', async () => {
  const { id, openTab } = await session()
  const tabs = [await openTab(), await openTab(), await openTab()]
  const savings = () => tabs.map(({ saving }) => saving)

  await tabs[2].sessions.takeOver(id)
  await until(savings).toEqual(['elsewhere', 'elsewhere', 'saved'])
  await tabs[0].sessions.takeOver(id)
  await until(savings).toEqual(['saved', 'elsewhere', 'elsewhere'])

  tabs[2].sessions.unwatch()
  tabs[0].sessions.unwatch()
  await until(() => tabs[1].saving).toBe('saved')
})

test('a deletion in any tab stops the run and shows in every tab, and an undo keeps all of the run', async () => {
  const { db, id, openTab } = await session(endless)
  const tabs = [await openTab(), await openTab()]
  const savings = () => tabs.map(({ saving }) => saving)
  send(tabs[0], id)
  await until(() => tabs[1].log.length).toBeGreaterThan(30)

  await db.sessions.update(id, { deletedAt: 1 })
  await until(() => [...savings(), lastType(tabs[0])]).toEqual(['deleted', 'deleted', 'turn/end'])

  await db.sessions.update(id, { deletedAt: undefined })
  await until(savings).toEqual(['saved', 'elsewhere'])
  expect(textOfLog(await readLog(db, id))).toBe(textOfLog(tabs[0].log))
})

test('storage that fills up just before an HTTP call pauses the turn, which then makes the call once', async () => {
  const model = (response, { messages }) => {
    if (!messages) return response.end('Ordered')
    return messages.at(-1).role === 'tool' ? say(response, 'Done') : callTool(response, 't', {})
  }
  const http = (url) => ({ kind: 'http', name: 't', method: 'POST', url, ask: false })
  const { db, id, openTab, server } = await session(model, http)
  const tab = await openTab()
  const agent = tab.sessions.agent(id)
  const calls = () => server.requests.filter(({ url }) => url === '/').length

  const transaction = db.transaction.bind(db)
  const full = vi
    .spyOn(db, 'transaction')
    .mockImplementation((...args) =>
      agent.log.events.some(({ type }) => type === 'tool/start')
        ? Promise.reject(new Error('Quota'))
        : transaction(...args),
    )

  for (const input of [addInput('followup', 'Hi'), controls.continue]) {
    agent.input(input)
    await agent.settled()
    expect([debugSlice.of(agent.state).pausedAt.name, calls()]).toEqual(['before tool', 0])
  }
  await until(() => tab.saving).toBe('failed')

  full.mockRestore()
  agent.input(controls.continue)
  await until(() => [tab.saving, lastType(tab), calls()]).toEqual(['saved', 'turn/end', 1])
  expect(await replay(agent.log, replayOptions(testEnvironment()))).toEqual({ requests: 2 })
})
