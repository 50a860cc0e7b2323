import { beforeEach, expect, test } from 'vitest'
import { blobSource } from '../formats/byte-source'
import { parseExperiment } from '../formats/experiment-file'
import { streamResults } from '../formats/results-file'
import { resultsOf } from '../storage/results'
import { partsOfResults } from '../storage/results-transfer'
import { database, importParts } from '../testing/database'
import { experimentService } from '../testing/experiment-service'
import { useLocks } from '../testing/locks'

beforeEach(useLocks)

test('exported results count an overruled grade, and their import can still take it back', async () => {
  const { db, experiments, model } = await experimentService()
  const assert = [{ type: 'contains', value: 'Never' }]
  const id = await experiments.add(parseExperiment({ prompt: 'Go', agent: { model }, assert }))
  await experiments.run(id, false)
  await experiments.overrule(id, (await resultsOf(db, id))[0].key, 'pass')

  const file = await experiments.exportResults(id)
  expect(JSON.parse(await file.text()).runs).toMatchObject([
    { status: 'pass', overruled: 'pass', gradedAs: 'fail' },
  ])

  const other = database()
  const parts = partsOfResults(await streamResults(blobSource(file)))
  const [imported] = (await importParts(other, parts)).experimentIds
  expect(await resultsOf(other, imported)).toMatchObject([{ status: 'fail', overruled: 'pass' }])
})

test.each([
  ['an error', { status: 'error' }, 'Done'],
  ['a run on a mock that has changed', { usedMocks: ['gone'] }, 'Done'],
  ['an error that the user has graded', { status: 'error', overruled: 'pass' }, 'Mine'],
])('imported results meet %s', async (_, changes, output) => {
  const { db, experiments, model } = await experimentService()
  const id = await experiments.add(parseExperiment({ prompt: 'Go', agent: { model } }))
  await experiments.run(id, false)
  const file = await experiments.exportResults(id)

  await db.results.toCollection().modify({ ...changes, output: 'Mine' })
  await importParts(db, partsOfResults(await streamResults(blobSource(file))))
  expect(await resultsOf(db, id)).toMatchObject([{ output }])
})
