import 'fake-indexeddb/auto'
import { readFileSync } from 'node:fs'
import { Dexie } from 'dexie'
import { onTestFinished } from 'vitest'
import { success } from '../agent/tool'
import { Masks } from '../formats/export/mask'
import { writeLog } from '../formats/log-file'
import { forkLog } from '../rerun/fork'
import { BackupWriter } from '../storage/backup'
import { Database } from '../storage/database'
import { storeImported } from '../storage/import'
import { purgeDeleted } from '../storage/purge'
import { readLog, storedEntries } from '../storage/read-log'
import { addSession } from '../storage/sessions'
import { calls, rig, tool } from './rig'
import { joined, partsIn } from './streams'

Object.assign(Dexie.dependencies, { indexedDB, IDBKeyRange })

export function database(name = crypto.randomUUID()) {
  const db = new Database(name)
  onTestFinished(() => db.delete())
  return db
}

/** Makes the database that a fixture describes, as an earlier release left it. Gives its name. */
export async function seedDatabase(path) {
  const { version, stores } = JSON.parse(readFileSync(path, 'utf8'))
  const name = crypto.randomUUID()
  const opening = indexedDB.open(name, version)

  opening.onupgradeneeded = () => {
    for (const { name, keyPath, indexes, rows } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath })
      for (const index of indexes) store.createIndex(index, index)
      for (const row of rows) store.add(row)
    }
  }
  await new Promise((opened) => opening.addEventListener('success', opened))
  opening.result.close()
  return name
}

export const longText = (name, chars = 50_000) => `${name} `.padEnd(chars, 'line of a file\n')

/** A turn of many steps, each of which reads another 50 kB. */
export async function longRun(steps, options) {
  const r = rig({
    file: { limits: { maxSteps: 1000 } },
    tools: [tool('read', { run: ({ n }) => success(longText(`File ${n}`)) })],
    main: Array.from({ length: steps }, (_, n) => calls(['read', { n }])),
    ...options,
  })
  await r.send()
  return r
}

export const store = (db, id, log, more) => addSession(db, { id, addedAt: 1, ...more }, log)

export async function storeFork(db, id, parent, length, log) {
  const fork = forkLog(log ?? (await readLog(db, parent)), length, 0)
  const base = { id: parent, length }

  await addSession(db, { id, addedAt: 2, parent: base }, fork, base)
  return fork
}

export async function erase(db, id) {
  await db.sessions.update(id, { deletedAt: 1 })
  await purgeDeleted(db, 2)
}

/** Every row, as text. */
export async function dump(db) {
  return JSON.stringify(await Promise.all(db.tables.map((table) => table.toArray())))
}

export const textOfLog = (log) => writeLog({ id: 'x' }, log).join('')

export const backUp = (db, masks = []) =>
  joined(new BackupWriter(db, (id, from) => storedEntries(db, id, from), new Masks(masks)).lines())

export const importParts = (db, parts) =>
  storeImported(db, parts).finally(() => purgeDeleted(db, 1))

export const restore = (db, text) => importParts(db, partsIn(text))
