import { expect, test } from '@playwright/test'
import { trialInInvestigation, trialInWorkbench } from '../src/testing/fix-trials'

const NO_FIX = { trials: 200, places: [0, 1, 2] }
const REAL_FIX = { trials: 100, places: [0] }
const CASES = [1, 0.9, 0.7, 0.7, 0.5, 0.5, 0.3, 0.3, 0.1, 0.1, 0, 0]

const oneRun = (rate, fixedTo) => (seed) => trialInInvestigation({ rate, fixedTo, seed })
const twelveCases = (fixedTo) => (seed) => trialInWorkbench({ rates: CASES, fixedTo, seed })

/** In how many trials a suggestion at one of `places` had been called better, after 0, 1 and 2 doublings. */
async function calledBetter(title, trial, { trials, places }) {
  const counts = [0, 0, 0]

  for (let seed = 1; seed <= trials; seed++) {
    const looks = await trial(seed)
    const first = looks.findIndex((verdicts) => places.some((at) => verdicts[at] === 'better'))

    for (const look of counts.keys()) if (first >= 0 && first <= look) counts[look]++
  }
  console.log(`${title}: called better in ${counts.join(', ')} of ${trials} trials`)
  return counts.at(-1) / trials
}

test.describe.configure({ timeout: 3_600_000 })

for (const [title, trial] of [
  ['one run that fails 50%', oneRun(0.5)],
  ['twelve cases', twelveCases()],
])
  test(`three suggestions that do nothing, for ${title}`, async () => {
    expect(await calledBetter(`No fix, ${title}`, trial, NO_FIX)).toBeLessThanOrEqual(0.05)
  })

for (const [title, trial, least] of [
  ['50% to 0%', oneRun(0.5, 0), 0.95],
  ['90% to 30%', oneRun(0.9, 0.3), 0.95],
  ['50% to 10%', oneRun(0.5, 0.1), 0.95],
  ['50% to 30%', oneRun(0.5, 0.3), 0.25],
  ['twelve cases, each to at most 10%', twelveCases(0.1), 0.9],
])
  test(`a real fix, from ${title}`, async () => {
    expect(await calledBetter(`A fix, ${title}`, trial, REAL_FIX)).toBeGreaterThanOrEqual(least)
  })
