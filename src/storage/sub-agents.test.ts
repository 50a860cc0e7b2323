import { expect, test } from 'vitest'
import { exportSessions } from '../formats/export'
import { partsOf } from '../formats/file-parts'
import { fileOf } from '../formats/folder-file'
import { importFolder } from '../formats/import'
import { subAgentsIn } from '../formats/sub-agents'
import { forkLog } from '../rerun/fork'
import { backUp, database, importParts, restore, store } from '../testing/database'
import { withSubAgent } from '../testing/foreign-logs'
import { joined } from '../testing/streams'
import { purgeDeleted } from './purge'
import { readLog } from './read-log'
import { listSessions } from './sessions'
import { markDeleted, subAgentsStartedBy, unmarkDeleted, withSubAgents } from './sub-agents'

const { sessions } = importFolder(
  Object.entries(withSubAgent()).map(([path, text]) => fileOf(path, Buffer.from(text))),
)
const [lead, scout] = sessions.map(({ info }) => info.id)
const { log } = sessions[0]
const callSeq = log.events.find(({ type }) => type === 'tool/call').seq

const namesIn = async (db) => (await listSessions(db)).map(({ name }) => name).sort()

async function family() {
  const db = database()
  await importParts(
    db,
    sessions.flatMap((session) => [...partsOf(session)]),
  )
  return db
}

async function fork(db, id, length, from = lead) {
  const subAgents = await subAgentsStartedBy(db, from, await readLog(db, from), length)
  await store(db, id, forkLog(log, length, 0), {
    name: id,
    parent: { id: from, length },
    subAgents,
  })
}

test('deleting a session takes its sub-agents along, and Undo brings them back', async () => {
  const db = await family()

  expect([await markDeleted(db, [lead], 5), await namesIn(db)]).toEqual([[scout], []])
  await unmarkDeleted(db, [lead])
  expect(await namesIn(db)).toEqual(['Lead', 'Scout'])
})

test('Undo does not bring back a sub-agent that was deleted by itself', async () => {
  const db = await family()
  await markDeleted(db, [scout], 4)
  await markDeleted(db, [lead], 5)
  await unmarkDeleted(db, [lead])

  expect(await namesIn(db)).toEqual(['Lead'])
})

test('a sub-agent stays for as long as a fork from after its call does', async () => {
  const db = await family()
  await fork(db, 'Before', callSeq)
  await fork(db, 'After', callSeq + 1)
  await fork(db, 'Again', callSeq + 1, 'After')

  for (const id of [lead, 'After']) await markDeleted(db, [id], 5)
  await purgeDeleted(db, 6)
  expect(await namesIn(db)).toEqual(['Again', 'Before', 'Scout'])

  await markDeleted(db, ['Again'], 7)
  expect(await namesIn(db)).toEqual(['Before'])
})

test('deleting a fork leaves the sub-agents of its parent', async () => {
  const db = await family()
  await fork(db, 'After', log.length)

  expect(await markDeleted(db, ['After'], 5)).toEqual([])
})

test('an exported fork takes along the sub-agents it shares, and has them once where it is imported', async () => {
  const db = await family()
  await fork(db, 'After', log.length)

  const records = withSubAgents([await db.sessions.get('After')], await listSessions(db))
  const logs = await Promise.all(
    records.map(async (info) => ({ info, log: await readLog(db, info.id) })),
  )
  const { sessionIds } = await restore(db, await joined(exportSessions(logs, 'jsonl')))
  const subAgents = subAgentsIn(await listSessions(db))

  expect([lead, sessionIds[0]].map((id) => subAgents.get(id).map((record) => record.id))).toEqual([
    [scout],
    [sessionIds[1]],
  ])
})

test('a backup keeps which sub-agents a fork shares', async () => {
  const [db, other] = [await family(), database()]
  await fork(db, 'After', log.length)
  await restore(other, await backUp(db))

  expect(subAgentsIn(await listSessions(other)).get('After')).toMatchObject([{ name: 'Scout' }])
})

test('a child that 0.2.0 stored is a sub-agent, and a replay of that time is not', async () => {
  const db = database()
  await store(db, 'ab-0-at-9', log)
  await store(db, 'ab-0-1-at-4', log, { parent: { id: 'ab-0-at-9', length: 0 } })
  await store(db, crypto.randomUUID(), log, { parent: { id: 'ab-0-at-9', length: 0 } })

  expect(await markDeleted(db, ['ab-0-at-9'], 5)).toEqual(['ab-0-1-at-4'])
})
