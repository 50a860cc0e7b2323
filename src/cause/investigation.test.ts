import { describe, expect, test } from 'vitest'
import { plantedRun } from '../testing/investigation'
import { trialGrid } from './trials'

describe('an investigation', () => {
  test('its reruns pass up to the decisive step, and fail after it', async () => {
    const { experiment, trials } = await plantedRun({ steps: 5, step: 3, before: 0, after: 1 })
    const statuses = []

    for (const fromStep of [1, 2, 3, 4, 5, 6]) {
      const grid = trialGrid('search', { ...experiment, fromStep, repeats: 1 })
      await trials.run(grid)
      const { status, reason } = trials.store.results.get(grid.cells[0].key)
      statuses.push(status === 'error' ? reason : status)
    }
    expect(statuses).toEqual(['pass', 'pass', 'pass', 'fail', 'fail', 'fail'])
  })
})
