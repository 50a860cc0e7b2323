import { expect, test } from '@playwright/test'
import { trialInInvestigation, trialInWorkbench } from '../src/testing/fix-trials'

const TRIALS = Number(process.env.FIX_TRIALS ?? 200)
const CASES = [1, 0.9, 0.7, 0.7, 0.5, 0.5, 0.3, 0.3, 0.1, 0.1, 0, 0]

const oneRun = (rate, fixedTo) => (seed) => trialInInvestigation({ rate, fixedTo, seed })
const twelveCases = (fixedTo) => (seed) => trialInWorkbench({ rates: CASES, fixedTo, seed })

/** In how many trials one of these suggestions had been called better, after 0, 1 and 2 doublings. */
async function calledBetter(title, trial, places) {
  const counts = [0, 0, 0]

  for (let seed = 1; seed <= TRIALS; seed++) {
    const looks = await trial(seed)
    const first = looks.findIndex((verdicts) => places.some((at) => verdicts[at] === 'better'))

    for (const look of counts.keys()) if (first >= 0 && first <= look) counts[look]++
  }
  console.log(`${title}: called better in ${counts.join(', ')} of ${TRIALS} trials`)
  return counts.at(-1) / TRIALS
}

test.describe.configure({ timeout: 3_600_000 })

for (const [title, trial] of [
  ['one run that fails 50%', oneRun(0.5)],
  ['one run that fails 90%', oneRun(0.9)],
  ['twelve cases', twelveCases()],
])
  test(`three suggestions that do nothing, for ${title}`, async () => {
    expect(await calledBetter(`No fix, ${title}`, trial, [0, 1, 2])).toBeLessThanOrEqual(0.05)
  })

for (const [title, trial, least] of [
  ['50% to 0%', oneRun(0.5, 0), 0.95],
  ['90% to 30%', oneRun(0.9, 0.3), 0.95],
  ['50% to 10%', oneRun(0.5, 0.1), 0.95],
  ['50% to 30%', oneRun(0.5, 0.3), 0.3],
  ['twelve cases, each to at most 10%', twelveCases(0.1), 0.9],
])
  test(`a real fix, from ${title}`, async () => {
    expect(await calledBetter(`A fix, ${title}`, trial, [0])).toBeGreaterThanOrEqual(least)
  })
