import 'fake-indexeddb/auto'
import { Dexie } from 'dexie'
import { expect, onTestFinished, test } from 'vitest'
import { starterAgent, writeAgentFile } from '../formats/agent-file'
import { writeLog } from '../formats/log-file'
import { read } from '../testing/foreign-logs'
import { rig } from '../testing/rig'
import { backupLines, storeImported } from './backup'
import { Database } from './database'
import { readLog } from './pages'
import { listSessions } from './sessions'

Object.assign(Dexie.dependencies, { indexedDB, IDBKeyRange })

function database() {
  const db = new Database(crypto.randomUUID())
  onTestFinished(() => db.delete())
  return db
}

const r = rig()
await r.send()
const FAMILY = [{ id: 'a' }, { id: 'b', parent: { id: 'a', length: 1 } }]
  .flatMap((info) => writeLog(info, r.agent.log))
  .join('')

test('a family that is here already goes beside itself, with its own links', async () => {
  const db = database()
  await storeImported(db, read(FAMILY))
  const [a, b] = await storeImported(db, read(FAMILY))

  expect([await db.sessions.count(), (await db.sessions.get(b)).parent.id]).toEqual([4, a])
})

test('a backup restores whole, and a second time adds nothing', async () => {
  const [from, to] = [database(), database()]
  await from.agents.add({ name: 'Mine', savedAt: 1, file: writeAgentFile(starterAgent) })
  const backup = (await backupLines(from)).join('') + FAMILY

  await storeImported(to, read(backup))
  await storeImported(to, read(backup))

  expect(await to.agents.toArray()).toEqual(await from.agents.toArray())
  expect((await listSessions(to)).map(({ id }) => id)).toEqual(['a', 'b'])
  expect((await readLog(to, 'b')).entries()).toEqual(r.agent.log.entries())
})

test('a backup with a damaged part stores nothing', async () => {
  const db = database()
  const backup = `${await backupLines(db)}{"type":"backup/agent","name":1}\n${FAMILY}`

  await expect(storeImported(db, read(backup))).rejects.toThrow('The backup is damaged')
  expect(await db.sessions.count()).toBe(0)
})
