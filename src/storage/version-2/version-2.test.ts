import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { planGrid } from '../../experiments/grid'
import { isDone } from '../../experiments/results/report'
import { blobSource } from '../../formats/byte-source'
import { readExperimentFile, writeExperimentFile } from '../../formats/experiment-file'
import { writeLog } from '../../formats/log-file'
import { parseResults, streamResults } from '../../formats/results-file'
import { backUp, database, dump, importParts, restore, seedDatabase } from '../../testing/database'
import { joined } from '../../testing/streams'
import { Database } from '../database'
import { readExperiment, updateExperiment, withStartStored } from '../experiments'
import { purgeDeleted } from '../purge'
import { readLog } from '../read-log'
import { removeExperiment } from '../remove-experiment'
import { resultsOf } from '../results'
import { partsOfResults, writeResults } from '../results-transfer'
import { listSessions } from '../sessions'

// Stepwell 0.2.0 made these three files of one database: a session, a fork, a fork of that, a saved
// agent, and an experiment from a stop with four runs.
const path = (name) => `src/storage/version-2/${name}`
const [BACKUP, RESULTS] = ['backup.jsonl', 'results.json'].map((name) =>
  readFileSync(path(name), 'utf8'),
)
const [extras, ...LOGS] = BACKUP.split(/^(?=\{"type":"session",)/m)
const records = (type) =>
  extras
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter((record) => record.type === type)
const [{ id: EXPERIMENT, file: FILE }] = records('backup/experiment')
const EVERYTHING = { session: 3, agent: 1, experiment: 1, result: 4 }
const NOTHING = { session: 0, agent: 0, experiment: 0, result: 0 }

const upgraded = async () => database(await seedDatabase(path('database.json')))
const importResults = async (db, text) =>
  importParts(db, partsOfResults(await streamResults(blobSource(new Blob([text])))))
const eventsIn = (text) => text.slice(text.indexOf('\n'))

/** The experiment is as it was, needs no run again, and has the log of each run. */
async function expectExperiment(db, id) {
  const experiment = await readExperiment(db, await db.experiments.get(id))
  const results = new Map((await resultsOf(db, id)).map((result) => [result.key, result]))

  expect(writeExperimentFile(experiment)).toBe(FILE)
  expect(planGrid(experiment).cells.map((cell) => isDone(cell, results))).toEqual(
    Array(4).fill(true),
  )

  for (const { key, log, status, output } of JSON.parse(RESULTS).runs) {
    const { session } = results.get(key)

    expect(results.get(key)).toMatchObject({ status, output })
    expect((await db.sessions.get(session)).experiment).toBe(id)
    expect(eventsIn(writeLog({ id }, await readLog(db, session)).join(''))).toBe(eventsIn(log))
  }
}

async function expectWhole(db) {
  expect([LOGS.length, (await listSessions(db)).length]).toEqual([7, 3])

  for (const text of LOGS) {
    const { id } = JSON.parse(text.split('\n')[0])
    expect(writeLog(await db.sessions.get(id), await readLog(db, id)).join('')).toBe(text)
  }
  expect(await db.agents.toArray()).toEqual(
    records('backup/agent').map(({ type, ...agent }) => agent),
  )
  await expectExperiment(db, EXPERIMENT)
}

test('a version 2 database opens whole, also once its experiment has its start as a session', async () => {
  const db = await upgraded()
  await expectWhole(db)

  expect((await withStartStored(db, EXPERIMENT)).file).not.toContain('"start"')
  await expectWhole(db)
})

test('an upgrade that is cut off leaves version 2 as it was, and the next one opens it whole', async () => {
  const name = await seedDatabase(path('database.json'))
  const abort = vi.spyOn(IDBDatabase.prototype, 'createObjectStore').mockImplementation(() => {
    throw new Error('Killed')
  })
  await expect(new Database(name).open()).rejects.toThrow('Killed')
  abort.mockRestore()

  expect(await indexedDB.databases()).toContainEqual({ name, version: 20 })
  await expectWhole(database(name))
})

test('a version 1 backup restores whole, and so does a new backup of that', async () => {
  const [first, second] = [database(), database()]

  expect((await restore(first, BACKUP)).counts).toEqual(EVERYTHING)
  await expectWhole(first)
  expect((await restore(second, await backUp(first))).counts).toEqual(EVERYTHING)
  await expectWhole(second)
})

test('a backup that is made straight after the upgrade restores whole', async () => {
  const db = database()

  expect((await restore(db, await backUp(await upgraded()))).counts).toEqual(EVERYTHING)
  await expectWhole(db)
})

test('a backup of either version adds nothing to the database that it came from', async () => {
  const db = await upgraded()
  const rows = await dump(db)

  for (const backup of [BACKUP, await backUp(db)])
    expect((await restore(db, backup)).counts).toEqual(NOTHING)
  expect(await dump(db)).toBe(rows)
})

test('a version 1 results file opens whole, and so does a new one, which holds the start once', async () => {
  const [first, second] = [database(), database()]
  const {
    experimentIds: [id],
    counts,
  } = await importResults(first, RESULTS)
  expect(counts).toEqual({ ...NOTHING, experiment: 1, result: 4 })
  await expectExperiment(first, id)

  const results = new Map((await resultsOf(first, id)).map((result) => [result.key, result]))
  const text = await joined(writeResults(first, planGrid(readExperimentFile(FILE)), results))
  expect(JSON.parse(text).runs.filter(({ log }) => log.includes('turn/start'))).toEqual([])
  await expectExperiment(second, (await importResults(second, text)).experimentIds[0])

  const third = database()
  const whole = await importParts(third, partsOfResults(await parseResults(JSON.parse(text))))
  await expectExperiment(third, whole.experimentIds[0])
  await expect(
    importResults(third, text.slice(0, text.indexOf('{"type":"turn/start"'))),
  ).rejects.toThrow('cut short')
})

test('results join the experiment that is here, and a cut file gives the runs that it has', async () => {
  const db = await upgraded()
  await db.results.clear()
  const cut = await importResults(db, RESULTS.slice(0, -100))

  expect(cut).toMatchObject({ experimentIds: [EXPERIMENT], counts: { ...NOTHING, result: 3 } })
  expect(cut.warning).toContain('cut short')
  expect((await importResults(db, RESULTS)).counts.result).toBe(1)
  await expectExperiment(db, EXPERIMENT)
})

test('runs that the experiment in a results file did not make are kept, and counted', async () => {
  const { counts, warning } = await importResults(
    database(),
    RESULTS.replace('"mode":"run"', '"mode":"reply"'),
  )

  expect([counts.result, warning]).toEqual([
    4,
    expect.stringContaining('Kept but not shown: 4 runs'),
  ])
})

test('an experiment that has been edited since is restored beside itself, with results of its own, once', async () => {
  const db = await upgraded()
  await updateExperiment(db, EXPERIMENT, { ...readExperimentFile(FILE), repeats: 9 })

  const {
    counts,
    experimentIds: [copy],
  } = await restore(db, BACKUP)
  expect(counts).toEqual({ ...NOTHING, experiment: 1, result: 4 })
  expect((await restore(db, BACKUP)).counts).toEqual(NOTHING)

  await removeExperiment(db, EXPERIMENT)
  await purgeDeleted(db, 1)
  await expectExperiment(db, copy)
})

test('results whose runs are lost in a cut are left out and counted, and the whole file adds them', async () => {
  const db = database()
  const cut = await restore(db, BACKUP.slice(0, -(LOGS.at(-1).length + 200)))

  expect([cut.counts.result, cut.resultsWithoutRuns]).toEqual([2, 2])
  expect((await restore(db, BACKUP)).counts).toEqual({ ...NOTHING, result: 2 })
  await expectExperiment(db, EXPERIMENT)
})

test('a backup is refused if the start of an experiment holds a masked string', async () => {
  const db = database()
  await restore(db, BACKUP)

  await expect(backUp(db, ['How wet'])).rejects.toThrow('cannot be masked')
})
