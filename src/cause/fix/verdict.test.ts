import jStat from 'jstat'
import { expect, test } from 'vitest'
import { trialInInvestigation, trialInWorkbench } from '../../testing/fix-trials'
import { MAX_EXTENSIONS, repeatsFor, verdictOn } from './verdict'

/** The fewest passes with which one of three edits is called better, for each count of the baseline's. */
function thresholds(extensions) {
  const runs = repeatsFor(1, extensions)
  const sample = (passes) => ({ passes, runs, lost: 0 })
  const isBetter = (baseline, edited) =>
    verdictOn({
      ...{ extensions, edits: 3, passing: [] },
      tested: [[sample(baseline), sample(edited)]],
    }) === 'better'

  return Array.from({ length: runs + 1 }, (_, baseline) => {
    let edited = baseline
    while (edited <= runs && !isBetter(baseline, edited)) edited++
    return edited
  })
}

/** Exactly how likely one edit that does nothing is to reach its threshold. */
function chanceOfFluke(least, rate) {
  const chances = least.map((_, passes) => jStat.binomial.pdf(passes, least.length - 1, rate))
  return jStat.sum(least.map((from, passes) => chances[passes] * jStat.sum(chances.slice(from))))
}

test('at any rate, the chances of a fluke in three edits and all doublings add up to less than 4%', () => {
  const looks = Array.from({ length: MAX_EXTENSIONS + 1 }, (_, nth) => thresholds(nth))
  const rates = Array.from({ length: 99 }, (_, nth) => (nth + 1) / 100)
  const sums = rates.map((rate) => 3 * jStat.sum(looks.map((least) => chanceOfFluke(least, rate))))

  expect(Math.max(...sums)).toBeGreaterThan(0.01)
  expect(Math.max(...sums)).toBeLessThan(0.04)
})

test.each([
  ['an investigation', () => trialInInvestigation({ rate: 0.8, fixedTo: 0, seed: 1 })],
  ['the workbench', () => trialInWorkbench({ rates: [1, 1, 0.7, 0], fixedTo: 0, seed: 1 })],
])('in %s, only the real fix among noisy runs is called better', async (_, trial) => {
  expect(await trial()).toEqual([['better', 'unsure', 'unsure']])
})
