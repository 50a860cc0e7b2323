import { beforeEach, expect, test } from 'vitest'
import { parseExperiment } from '../formats/experiment-file'
import { experimentService } from '../testing/experiment-service'
import { useLocks } from '../testing/locks'

beforeEach(useLocks)

test('exported results hold only the versions that a column keeps to', async () => {
  const { experiments, model } = await experimentService()
  const versions = ['Tried', 'Kept'].map((system, place) => ({
    number: place + 1,
    agent: { system },
  }))
  const variants = [{ name: 'Before', version: 2 }, { name: 'Now' }]
  const id = await experiments.add(
    parseExperiment({ prompt: 'Go', agent: { model }, variants, versions }),
  )

  const { experiment } = JSON.parse(await (await experiments.exportResults(id)).text())
  expect(experiment.versions).toEqual([versions[1]])
})
