import { readFileSync } from 'node:fs'
import { Dexie } from 'dexie'
import { expect, onTestFinished, test, vi } from 'vitest'
import { writeEntry, writeHeader } from '../formats/log-file'
import { database, erase, longRun, seedDatabase, store, storeFork } from '../testing/database'
import { rig } from '../testing/rig'
import { Database } from './database'
import { LogWriter } from './log-writer'
import { purgeDeleted } from './purge'
import { readLog } from './read-log'
import { listSessions } from './sessions'

async function stored() {
  const db = database()

  const r = rig({ main: () => 'word '.repeat(500) })
  await store(db, 'a', r.agent.log)
  return { db, r, writer: new LogWriter(db, 'a', r.agent.log) }
}

test('a log written bit by bit reads back whole, from a few pages', async () => {
  const { db, r, writer } = await stored()
  r.agent.subscribe(() => void writer.flush())
  for (let turn = 0; turn < 20; turn++) await r.send()
  await writer.flush()

  expect((await readLog(db, 'a')).entries()).toEqual(r.agent.log.entries())
  expect(r.agent.log.length).toBeGreaterThan(10_000)
  expect(await db.pages.count()).toBeLessThan(20)
})

test('what a failed write held is stored by the next', async () => {
  const { db, r, writer } = await stored()
  vi.spyOn(db, 'transaction').mockRejectedValueOnce(new Error('Quota'))
  await r.send()

  await expect(writer.flush()).rejects.toThrow('Quota')
  expect(writer.saved).toBe(false)

  await writer.flush()
  expect((await readLog(db, 'a')).length).toBe(r.agent.log.length)
})

test('purging a deleted session leaves its fork whole', async () => {
  const { db } = await stored()
  await storeFork(db, 'b', 'a', 1)
  await db.sessions.update('a', { deletedAt: 5 })

  await purgeDeleted(db, 5)
  expect([await db.sessions.count(), (await listSessions(db)).length]).toEqual([2, 1])

  await purgeDeleted(db, 6)
  expect([(await readLog(db, 'a')).length, (await readLog(db, 'b')).length]).toEqual([0, 1])
})

test('a session that has been erased is written no further, and says so', async () => {
  const { db, r, writer } = await stored()
  await erase(db, 'a')
  await r.send()

  await expect(writer.flush()).rejects.toThrow('deleted')
  expect(await db.pages.count()).toBe(0)
})

test('a fork of a session that has just been erased is stored whole', async () => {
  const { db, r } = await stored()
  await erase(db, 'a')
  await storeFork(db, 'b', 'a', 1, r.agent.log)

  expect((await readLog(db, 'b')).entries()).toEqual(r.agent.log.entries())
})

test('a damaged page is reported with its place', async () => {
  const { db } = await stored()
  await db.pages.put({ session: 'a', from: 1, lines: '{"type":"turn/start"}' })

  await expect(readLog(db, 'a')).rejects.toThrow('damaged at event 1')
})

test('a missing page or shared value is reported, and never read as a shorter session', async () => {
  const db = database()
  const { log } = (await longRun(40)).agent
  await store(db, 'a', log)
  await storeFork(db, 'b', 'a', log.length)

  await db.pages.delete((await db.pages.toCollection().primaryKeys()).at(-1))
  await expect(readLog(db, 'b')).rejects.toThrow('a page is missing')

  await db.shared.clear()
  await expect(readLog(db, 'a')).rejects.toThrow(/shared value \w+ is missing/)
})

test('a version 1 database opens whole', async () => {
  const db = database(await seedDatabase('src/formats/version-1/database.json'))
  const [record] = await listSessions(db)
  const log = await readLog(db, record.id)
  expect(writeHeader(record) + log.entries().map(writeEntry).join('')).toBe(
    readFileSync('src/formats/version-1/two-cities.jsonl', 'utf8'),
  )
})

test('a database from a newer version is refused, and left as it is', async () => {
  const newer = new Dexie(crypto.randomUUID())
  newer.version(9).stores({ later: 'id' })
  await newer.table('later').add({ id: 1 })
  newer.close()

  await expect(listSessions(new Database(newer.name))).rejects.toThrow('from a newer Stepwell')
  await newer.open()
  expect([newer.backendDB().version, [...newer.backendDB().objectStoreNames]]).toEqual([
    90,
    ['later'],
  ])
})

test('an upgrade in another tab ends the writes of this one, which damage nothing', async () => {
  const { db, r, writer } = await stored()
  const newer = new Dexie(db.name)
  newer.version(9).stores({ pages: '[session+from]' })
  await newer.open()
  onTestFinished(() => newer.close())

  await r.send()
  await expect(writer.flush()).rejects.toThrow('from a newer Stepwell')
  expect(await newer.table('pages').count()).toBe(1)
})

test('a damaged record is listed as such, beside the others', async () => {
  const { db } = await stored()
  await db.sessions.add({ id: 'b', addedAt: 0, name: {}, parent: 5 })

  expect((await listSessions(db)).map(({ id, name }) => name ?? id)).toEqual([
    'a',
    'Damaged record',
  ])
})
