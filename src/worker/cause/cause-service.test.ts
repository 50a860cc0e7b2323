import { beforeEach, expect, test, vi } from 'vitest'
import { Log } from '../../log/log'
import { listExperiments } from '../../storage/experiments'
import { updateSearch } from '../../storage/investigations'
import { listMarks } from '../../storage/marks'
import { purgeDeleted } from '../../storage/purge'
import { readLog } from '../../storage/read-log'
import { listSessions } from '../../storage/sessions'
import { backUp, database, dump, erase, restore, store, textOfLog } from '../../testing/database'
import { detour, ROAD } from '../../testing/detour'
import { experimentService } from '../../testing/experiment-service'
import { record } from '../../testing/investigation'
import { useLocks } from '../../testing/locks'
import { calls } from '../../testing/rig'

beforeEach(useLocks)

const MARKED = { session: 'lost', step: 4 }
const ARRIVES = [{ type: 'contains', value: 'Arrived' }]

/** A stored run that went north, with an investigation that has run nothing yet. */
async function investigated() {
  const road = detour()
  const service = await experimentService(road.handle)
  const { db, model, newCauseService } = service

  const script = ['the gate', 'north', 'the bridge'].map((to) => calls(['road', { to }]))
  const log = await record({ model, tools: [ROAD] }, () => script.shift() ?? 'Lost')
  const empty = await dump(db)
  await store(db, 'lost', log)

  const cause = newCauseService()
  return { ...service, road, log, empty, cause, id: await cause.investigate(MARKED, ARRIVES) }
}

async function searched() {
  const made = await investigated()
  await made.cause.search(made.id, false)
  return { ...made, found: await made.cause.read(made.id) }
}

test('a search names the step, and neither it nor its reruns are listed', async () => {
  const { db, cause, id, found } = await searched()
  const { pairs } = await cause.compare(id, found.cause.examples.rescued, 2)

  expect(found).toMatchObject({ phase: 'idle', cause: { verdict: 'step', step: 2 } })
  expect(JSON.stringify(pairs)).toMatch(/north.*south/)
  expect(await listExperiments(db)).toEqual([])
  expect((await listSessions(db)).map((session) => session.id)).toEqual(['lost'])
})

test('marking a place twice at once gives one investigation, and starting twice one search', async () => {
  const { db, cause, id, requests } = await investigated()
  const again = await Promise.all([1, 2].map(() => cause.investigate(MARKED, ARRIVES)))

  await cause.setMaxRuns(id, 4)
  await Promise.all([1, 2].map(() => cause.search(id, false)))
  const paid = (await db.results.toArray()).reduce((sum, { tokens }) => sum + tokens, 0)

  expect(again).toEqual([id, id])
  expect((await cause.read(id)).cause).toMatchObject({ verdict: 'unsure', runs: 4 })
  expect(paid).toBe(100 * requests.length)
})

test('reruns that the cap cut short count toward it, so going on spends no more', async () => {
  const { cause, id, requests } = await investigated()
  await cause.change(id, { cap: { tokens: 100 } })

  await cause.search(id, false)
  const sent = requests.length
  await cause.search(id, false)

  expect(requests).toHaveLength(sent)
  expect((await cause.read(id)).spent).toMatch(/^[1-4]00 tokens/)
})

test('a turn that has gone on since it was marked gets an investigation of its own', async () => {
  const { db, cause, log } = await investigated()
  const cut = log.events.findLast(({ type }) => type === 'step/start').seq
  const place = { session: 'growing', step: 2 }

  await store(db, 'growing', new Log(log.entries(0, cut)))
  const early = await cause.investigate(place, ARRIVES)
  await db.sessions.update('growing', { stretches: [{ key: 'lost', to: Infinity }] })

  expect(await cause.investigate(place, ARRIVES)).not.toBe(early)
})

test('other assertions change the answer, and the first ones bring it back with no request', async () => {
  const { cause, id, found, requests } = await searched()
  const sent = requests.length

  await cause.investigate(MARKED, [{ type: 'contains', value: 'Lost' }])
  await cause.search(id, false)
  expect((await cause.read(id)).cause.verdict).toBe('passes')

  await cause.investigate(MARKED, ARRIVES)
  await cause.search(id, false)
  expect((await cause.read(id)).cause).toEqual(found.cause)
  expect(requests).toHaveLength(sent)
})

test('deleting the session stops its search, and keeps its investigation out of a backup', async () => {
  const { db, cause, id, road } = await investigated()
  road.holdAfter(0)
  const search = cause.search(id, false)
  await vi.waitUntil(() => road.held.length > 0, { timeout: 30_000 })

  await db.sessions.update('lost', { deletedAt: 1 })
  await search

  expect((await cause.read(id)).stopped).toBe('Stopped, since the session was deleted.')
  expect(await backUp(db)).not.toContain('north')
})

test('erasing a session erases its investigation, its reruns, and their investigations', async () => {
  const { db, cause, id, found, empty } = await searched()
  const rerun = await cause.sessionOf(id, found.cause.examples.failing)
  await cause.investigate({ session: rerun, step: 4 }, ARRIVES)

  await erase(db, 'lost')
  expect(await dump(db)).toBe(empty)
})

test('removing an investigation leaves its session whole', async () => {
  const { db, experiments, id, log } = await searched()
  await experiments.remove(id)

  expect(await listMarks(db)).toEqual([])
  expect(await db.sessions.count()).toBe(1)
  expect(textOfLog(await readLog(db, 'lost'))).toBe(textOfLog(log))
})

test('a backup restores an investigation beside its session, and only once', async () => {
  const { db, found, newCauseService } = await searched()
  const [backup, other] = [await backUp(db), database()]

  await restore(other, backup)
  const once = await dump(other)
  await restore(other, backup)
  const [mark] = await listMarks(other)

  expect(await dump(other)).toBe(once)
  expect(mark).toMatchObject(MARKED)
  expect((await newCauseService(other).read(mark.id)).cause).toEqual(found.cause)
})

test('a restored session that gets another id takes its investigation along', async () => {
  const { db, found, newCauseService } = await searched()
  const [backup, other] = [await backUp(db), database()]
  await store(other, 'lost', await record({}, () => 'Another session'))

  await restore(other, backup)
  await restore(other, backup)
  const [mark, ...more] = await listMarks(other)

  expect(more).toEqual([])
  expect(textOfLog(await readLog(other, mark.session))).toContain('north')
  expect((await newCauseService(other).read(mark.id)).cause).toEqual(found.cause)
})

test('a backup brings back a deleted session with its investigation, which a purge then keeps', async () => {
  const { db, cause, found } = await searched()
  const backup = await backUp(db)

  await db.sessions.update('lost', { deletedAt: 5 })
  await restore(db, backup)
  await purgeDeleted(db, 10)
  const [[mark], [session]] = [await listMarks(db), await listSessions(db)]

  expect(mark.session).toBe(session.id)
  expect((await cause.read(mark.id)).cause).toEqual(found.cause)
})

test('an interrupted search does not resume with assertions that it was not started for', async () => {
  const { db, cause, id } = await investigated()

  await updateSearch(db, id, { isUnderWay: true })
  expect((await cause.read(id)).phase).toBe('interrupted')

  await cause.change(id, { assert: [{ type: 'contains', value: 'Home' }] })
  expect((await cause.read(id)).phase).toBe('idle')
})
