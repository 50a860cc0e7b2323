import { Dexie } from 'dexie'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Log } from '../../log/log'
import { LogWriter } from '../../storage/log-writer'
import { readLog } from '../../storage/read-log'
import { listSessions } from '../../storage/sessions'
import { markDeleted, unmarkDeleted } from '../../storage/sub-agents'
import {
  database,
  longRun,
  longText,
  seedDatabase,
  store,
  storeFork,
  textOfLog,
} from '../../testing/database'
import { useLocks } from '../../testing/locks'
import { MODEL, rig } from '../../testing/rig'
import { CatalogService } from './catalog-service'

const PATIENCE = { timeout: 20_000 }

/** A visit to the Sessions screen. */
function visit(db, query = '') {
  const service = new CatalogService(db)
  const leaving = new AbortController()
  const [updates, summaries] = [[], new Map()]

  useLocks()
  onTestFinished(() => leaving.abort())
  service.search(query)
  void service.watch((update) => {
    updates.push(structuredClone(update))
    for (const [id, summary] of update.summaries) summaries.set(id, summary)
  }, leaving.signal)

  const whole = () => {
    const { unread, unsearched, hits, failure } = updates.at(-1) ?? {}
    return failure ?? (unread === 0 && unsearched === 0 && [...hits.keys()].sort())
  }
  const finds = (ids) => expect.poll(whole, PATIENCE).toEqual(ids)
  return { service, updates, summaries, finds, leave: () => leaving.abort() }
}

async function stored(db, id, ...replies) {
  const r = rig({ main: replies })
  await r.send()
  await store(db, id, r.agent.log)

  const writer = new LogWriter(db, id, r.agent.log)
  return { goOn: () => r.send('And?').then(() => writer.flush()) }
}

test('it says what is unread, and follows sessions that grow, come, go and come back', async () => {
  const db = database()
  const a = await stored(db, 'a', 'Monday', 'Tuesday')
  const { updates, summaries, finds } = visit(db, 'tuesday')

  await finds([])
  expect(updates[0].unread).toBe(1)

  await a.goOn()
  await finds(['a'])
  expect(summaries.get('a')).toMatchObject({ answer: 'Tuesday', steps: 2 })

  await stored(db, 'b', 'On Tuesday')
  await finds(['a', 'b'])
  await markDeleted(db, ['a', 'b'], 5)
  await finds([])
  await unmarkDeleted(db, ['a', 'b'])
  await finds(['a', 'b'])
})

test('a running session that is slow to read rests, and holds up no other', async () => {
  const db = database()
  const run = rig({ main: ['Tuesday'] })
  await run.send()
  const { seq } = run.events('step/start')[0]
  const log = new Log(run.agent.log.entries(0, seq))
  await store(db, 'running', log)
  const writer = new LogWriter(db, 'running', log)

  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 60_000))
  onTestFinished(() => clock.mockRestore())
  const { summaries, finds } = visit(db, 'tuesday')
  await finds([])

  for (const entry of run.agent.log.entries(seq)) log.add(entry)
  await writer.flush()
  await stored(db, 'other', 'Tuesday')
  await finds(['other'])
  expect(summaries.get('running').outcome).toBe('open')
})

test('a later visit reads only the sessions that have grown meanwhile', async () => {
  const db = database()
  const a = await stored(db, 'a', 'Monday', 'Tuesday')
  await stored(db, 'b', 'Tuesday')
  const first = visit(db, 'tuesday')
  await first.finds(['b'])
  first.leave()

  await a.goOn()
  const second = visit(db, 'tuesday')
  await second.finds(['a', 'b'])
  expect(second.updates[0].unread).toBe(1)
})

test('text that has gone from the cache is made again, and not missed', async () => {
  const db = database()
  await stored(db, 'a', longText('Tuesday'))
  const { service, finds } = visit(db)
  await finds([])

  await Promise.all([db.textBlocks.clear(), db.blockFilters.clear()])
  service.search('tuesday')
  await finds(['a'])
})

test('a cost is unknown until the user saves a price', async () => {
  const db = database()
  await stored(db, 'a', 'Tuesday')
  const { service, summaries, finds } = visit(db)
  await finds([])
  expect(summaries.get('a').cost).toEqual({ known: 0, isWhole: false })

  const price = { input: 1e5, output: 2e5 }
  service.setPrices({ connections: [], models: [{ ...MODEL, api: 'openai-chat', price }] })
  await vi.waitFor(
    () => expect(summaries.get('a').cost).toEqual({ known: 2, isWhole: true }),
    PATIENCE,
  )
})

test('a damaged session says so, and costs no other its row', async () => {
  const db = database()
  await stored(db, 'a', 'Tuesday')
  await stored(db, 'b', 'Tuesday')
  await db.pages.update(['b', 0], { lines: '{' })

  const { summaries, finds } = visit(db, 'tuesday')
  await finds(['a'])
  expect(summaries.get('b').outcome).toBe('damaged')
})

test.each([
  [1, 'src/formats/version-1/database.json', 'graz', 1],
  [2, 'src/storage/version-2/database.json', 'it says: day 1', 2],
])(
  'the sessions of a version %i database are all read, and searched',
  async (_, path, query, found) => {
    const db = database(await seedDatabase(path))
    const { updates, summaries } = visit(db, query)

    await expect.poll(() => updates.at(-1), PATIENCE).toMatchObject({ unread: 0, unsearched: 0 })
    expect(updates.at(-1).hits.size).toBe(found)
    expect(summaries.size).toBe((await listSessions(db)).length)
    expect(Array.from(summaries.values(), ({ outcome }) => outcome)).not.toContain('damaged')
  },
)

test('a version 3 database opens whole, and is searched in its shared stretches and values', async () => {
  const old = new Dexie(crypto.randomUUID())
  old.version(3).stores({
    sessions: 'id, addedAt, deletedAt, experiment',
    pages: '[session+from], *uses',
    shared: 'id, *uses',
    agents: 'name',
    experiments: 'id, addedAt',
    results: '[experiment+key], experiment',
    pendingResults: '++',
  })
  const { log } = (await longRun(3)).agent
  await store(old, 'parent', log)
  const fork = await storeFork(old, 'fork', 'parent', log.length, log)
  old.close()

  const db = database(old.name)
  await visit(db, 'file 2 line').finds(['fork', 'parent'])
  expect(textOfLog(await readLog(db, 'fork'))).toBe(textOfLog(fork))
})

test('a query that is too long is cut, and that is said', async () => {
  const db = database()
  await stored(db, 'a', 'x'.repeat(200))
  const { updates, finds } = visit(db, 'x'.repeat(201))

  await finds(['a'])
  expect(updates.at(-1).cutAt).toBe(200)
})
