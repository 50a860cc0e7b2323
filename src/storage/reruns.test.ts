import { expect, test } from 'vitest'
import { investigationOf } from '../cause/investigation'
import { planGrid } from '../experiments/grid'
import { runExperiment } from '../experiments/running/runner'
import { parseResults } from '../formats/results-file'
import { database, dump, importParts, textOfLog } from '../testing/database'
import { record, runOptions } from '../testing/investigation'
import { calls } from '../testing/rig'
import { joined } from '../testing/streams'
import { putExperiment, toSaved } from './experiments'
import { readLog } from './read-log'
import { DatabaseResultStore } from './results'
import { partsOfResults, writeResults } from './results-transfer'

const STEPS = 40

/** Reruns of a stored recording. `logs` are theirs as they ran. */
async function storedReruns(fromStep) {
  const file = { tools: [{ kind: 'mock', name: 'work', result: 'A line. '.repeat(100) }] }
  const model = ({ messages: { length } }) =>
    length < 2 * STEPS - 1 ? calls(['work', { length }]) : 'Done'
  const recorded = { info: { id: 'session' }, log: await record(file, model) }
  const { marked, ...investigation } = investigationOf(recorded, {}, [])
  const grid = planGrid({ ...investigation, fromStep, repeats: 5 })

  const db = database()
  const { id } = await putExperiment(db, toSaved(grid.experiment))
  const store = await DatabaseResultStore.open(db, id, () => {})
  const sizeBefore = (await dump(db)).length
  const logs = new Map()

  const onGrowth = ({ key }, log) => logs.set(key, log)
  await runExperiment(grid, runOptions(model, { store, onGrowth }))
  return { db, grid, store, logs, sizeBefore }
}

test('a rerun stores only its own events, and reads back whole', async () => {
  const { db, store, logs, sizeBefore } = await storedReruns(STEPS - 1)

  expect(logs.size).toBe(5)
  expect((await dump(db)).length).toBeLessThan(1.5 * sizeBefore)
  for (const [key, log] of logs) expect(textOfLog(await store.logOf(key))).toBe(textOfLog(log))
})

test.each([STEPS - 1, STEPS + 1])(
  'reruns from step %i come whole through a results file',
  async (step) => {
    const { db, grid, store } = await storedReruns(step)
    const other = database()
    const text = await joined(writeResults(db, grid, store.results))
    await importParts(other, partsOfResults(await parseResults(JSON.parse(text))))

    const imported = await other.results.toArray()
    expect(imported).toHaveLength(5)
    for (const { key, session } of imported)
      expect(textOfLog(await readLog(other, session))).toBe(textOfLog(await store.logOf(key)))
  },
)
