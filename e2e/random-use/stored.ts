import 'fake-indexeddb/auto'
import { Dexie } from 'dexie'
import { Database } from '../../src/storage/database'
import { readLog } from '../../src/storage/read-log'
import { listSessions } from '../../src/storage/sessions'
import { Trace } from '../../src/trace/trace'

Object.assign(Dexie.dependencies, { indexedDB, IDBKeyRange })

function storedRows(page) {
  return page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)))
    const db = await result(indexedDB.open('stepwell'))
    const tables = ['sessions', 'pages', 'shared']
    const reading = db.transaction(tables)
    const rows = tables.map(async (name) => [
      name,
      await result(reading.objectStore(name).getAll()),
    ])

    return Promise.all(rows).finally(() => db.close())
  })
}

/** The browser's sessions, read from a copy of its database and not through the app, and where the URL points. */
export async function readStored(page) {
  const route = new URLSearchParams(new URL(page.url()).hash.slice(1))
  const db = new Database(crypto.randomUUID())
  const sessions = []

  for (const [name, rows] of await storedRows(page)) await db.table(name).bulkAdd(rows)
  for (const record of await listSessions(db))
    sessions.push({ ...record, trace: new Trace(await readLog(db, record.id)) })
  await db.delete()

  const shown = sessions.find(({ id }) => id === route.get('session'))
  const at = Number(route.get('at') ?? Infinity)
  const state = at === Infinity ? shown.trace.head : shown.trace.past.stateAt(at)
  return { sessions, ...shown, at, state, isPast: at !== Infinity }
}
