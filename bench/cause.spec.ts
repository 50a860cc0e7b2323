import { expect, test } from '@playwright/test'
import { findCause } from '../src/cause/search/find-cause'
import { posteriorOf } from '../src/cause/search/posterior'
import { plantedRun } from '../src/testing/investigation'
import {
  flat,
  oneJump,
  scoreSearches,
  searchPurely,
  slope,
  twoJumps,
} from '../src/testing/planted-rates'
import { seededRandom } from '../src/testing/seeded-random'
import { report, timed } from './figures'

const TRIALS = Number(process.env.BENCH_TRIALS ?? 100)

/** The search's odds were not fitted on this seed. */
const SEED = 20_270_105

/** Each row with a limit on its median must also be right in 90% of trials, and wrong in at most 5%. */
const ROWS = [
  ['30 steps, 30% to 100%', oneJump(30, 0.3, 1), 48],
  ['30 steps, 30% to 90%', oneJump(30, 0.3, 0.9), 48],
  ['30 steps, 50% to 95%', oneJump(30, 0.5, 0.95), 60],
  ['30 steps, 20% to 75%', oneJump(30, 0.2, 0.75), 60],
  ['100 steps, 30% to 95%', oneJump(100, 0.3, 0.95), 60],
  ['30 steps, 90% throughout', flat(30, 0.9), 60],
  ['two jumps, 10% to 70% to 100%', twoJumps(30, 0.1, 0.7, 1)],
  ['two jumps, 10% to 40% to 100%', twoJumps(30, 0.1, 0.4, 1)],
  ['two jumps, 20% to 70% to 100%', twoJumps(30, 0.2, 0.7, 1)],
  ['a slope over the whole run', slope(30, 29, 0.2, 1)],
  ['a slope over 10 steps', slope(30, 10, 0.2, 1)],
  ['a slope over 4 steps', slope(30, 4, 0.2, 1)],
  ['a flat rate of 30%', flat(30, 0.3)],
  ['a flat rate of 50%', flat(30, 0.5)],
]

async function throughLoop({ steps, rateAt }, seed) {
  const { experiment, trials } = await plantedRun({ steps, rateAt, seed, answersAtOnce: true })
  return findCause(experiment, trials)
}

/** The same search, with each rerun's outcome drawn directly. It is quick, and so allows more trials. */
function withoutLoop({ steps, rateAt }, seed) {
  const random = seededRandom(seed)
  return searchPurely(steps, (step) => ({
    outcome: random() < rateAt(step) ? 'failed' : 'rescued',
  }))
}

const WAYS = [
  ['through the loop', throughLoop, TRIALS],
  ['without the loop', withoutLoop, 10 * TRIALS],
]

const percent = (share) => `${Number((100 * share).toFixed(1))}%`

for (const [way, search, trials] of WAYS)
  for (const [place, [name, shape, mostRuns]] of ROWS.entries())
    test(`the search, ${way}: ${name}`, async () => {
      test.setTimeout(0)
      const random = seededRandom(SEED + place)
      const searches = []

      while (searches.length < trials) {
        const run = shape(random)
        const cause = await search(run, Math.floor(random() * 2 ** 32))
        searches.push({ cause, right: run.right })
      }

      const { right, wrong, unsure, medianRuns } = scoreSearches(searches)
      console.log(
        `${name}, ${way}: right ${percent(right)}, wrong ${percent(wrong)}, unsure ${percent(unsure)},`,
        `a median of ${medianRuns} reruns, in ${trials} trials`,
      )
      if (!mostRuns) return

      expect(right).toBeGreaterThanOrEqual(0.9)
      expect(wrong).toBeLessThanOrEqual(0.05)
      expect(medianRuns).toBeLessThanOrEqual(mostRuns)
    })

test('the time that weighing the reruns takes', async () => {
  for (const steps of [30, 500, 5000]) {
    const seen = new Map(
      Array.from({ length: 25 }, (_, place) => [
        1 + Math.floor((place * steps) / 25),
        { fails: place < 10 ? 1 : 4, runs: 4 },
      ]),
    )
    const times = []

    while (times.length < 15) times.push(await timed(() => posteriorOf(steps, seen)))
    report(`${steps} steps`, times)
  }
})
