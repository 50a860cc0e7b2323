import { describe, expect, test } from 'vitest'
import {
  flat,
  oneJump,
  scoreSearches,
  searchPurely,
  slope,
  twoJumps,
} from '../../testing/planted-rates'
import { seededRandom } from '../../testing/seeded-random'
import { assess } from './assess'
import { posteriorOf } from './posterior'

const graded = (hasFailed) => ({ outcome: hasFailed ? 'failed' : 'rescued' })

/** `change` may turn a rerun into another, given its step and the right answer. */
function searches(shape, { trials = 40, change = (rerun) => rerun, ...options } = {}) {
  const random = seededRandom(7)

  return Array.from({ length: trials }, () => {
    const { steps, rateAt, right } = shape(random)
    const rerun = (step) => change(graded(random() < rateAt(step)), { step, right, random })
    return { right, cause: searchPurely(steps, rerun, options) }
  })
}

const plantedAt = (right) => () => ({ steps: 12, right, rateAt: (k) => (k <= right ? 0.3 : 1) })
const doubtsIn = (found) => new Set(found.map(({ cause }) => cause.doubt?.kind))

// bench/cause.spec.ts measures the same through the real loop, on more trials.
describe('a search', () => {
  test.each([
    [30, 0.3, 1, 48],
    [30, 0.3, 0.9, 48],
    [30, 0.5, 0.95, 60],
    [30, 0.2, 0.75, 60],
    [100, 0.3, 0.95, 60],
  ])('of %i steps finds a jump from %f to %f in a median of %i reruns', (...row) => {
    const [steps, before, after, runs] = row
    const score = scoreSearches(searches(oneJump(steps, before, after), { trials: 60 }))

    expect(score.right).toBeGreaterThanOrEqual(0.9)
    expect(score.wrong).toBeLessThanOrEqual(0.05)
    expect(score.medianRuns).toBeLessThanOrEqual(runs)
  })

  test('says so if the agent fails from the start', () => {
    expect(scoreSearches(searches(flat(30, 0.9))).right).toBeGreaterThanOrEqual(0.95)
  })

  test.each([1, 12])('finds a decisive step %i of 12', (step) => {
    expect(scoreSearches(searches(plantedAt(step), { trials: 10 })).right).toBe(1)
  })

  test('works with one rerun at a time', () => {
    const found = searches(oneJump(12, 0.3, 0.9), { trials: 10, atOnce: 1 })
    expect(scoreSearches(found).right).toBe(1)
  })

  test.each([
    [0.1, 0.7, 1],
    [0.1, 0.4, 1],
  ])('names the larger of two jumps, from %f over %f to %f', (...rates) => {
    const score = scoreSearches(searches(twoJumps(30, ...rates)))

    expect(score.right).toBeGreaterThanOrEqual(0.85)
    expect(score.wrong).toBeLessThanOrEqual(0.1)
  })

  test('gives the range of a slope, and no step', () => {
    const rateAt = (step) => Math.min(1, Math.max(0.1, (step - 9) / 10))
    const found = searches(() => ({ steps: 30, rateAt }), { trials: 10 })
    const ranges = found.flatMap(({ cause }) =>
      cause.doubt?.kind === 'no-single-step' ? [cause.range] : [],
    )

    expect(ranges.length).toBeGreaterThanOrEqual(8)
    for (const [first, last] of ranges) expect(first < 14 && last > 14).toBe(true)
  })

  test('seldom names a step if the rate rises all along the run', () => {
    const found = searches(slope(30, 29, 0.2, 1), { trials: 20 })
    expect(scoreSearches(found).wrong).toBeLessThanOrEqual(0.1)
  })

  test('keeps to a number of reruns that is no whole number of rounds', () => {
    const [{ cause }] = searches(oneJump(30, 0.5, 0.95), { trials: 1, maxRuns: 10 })
    expect(cause).toMatchObject({ verdict: 'unsure', runs: 10, doubt: { kind: 'too-few-runs' } })
  })
})

describe('reruns with no grade', () => {
  const error = { outcome: 'error', reason: 'Overloaded' }
  const waiting = { outcome: 'waiting', tool: 'lookup' }
  const search = (change) => searches(plantedAt(6), { trials: 10, change })

  test('do not stand in the way if they are few and come by chance', () => {
    const found = search((rerun, { random }) => (random() < 0.1 ? error : rerun))
    expect(scoreSearches(found).right).toBe(1)
  })

  test('end the search early if they are all there is', () => {
    for (const { cause } of search(() => error))
      expect(cause).toEqual({
        verdict: 'unsure',
        runs: 12,
        doubt: { kind: 'errors', reason: 'Overloaded' },
      })
  })

  test('do not make an agent fail from the start by hiding its rescues', () => {
    const found = search((rerun) => (rerun.outcome === 'rescued' ? waiting : rerun))

    expect(doubtsIn(found)).toEqual(new Set(['missing-results']))
    expect(found[0].cause.doubt.tools).toEqual(['lookup'])
  })

  test.each([0.3, 0.5, 0.6])(
    'give no wrong answer if they are errors that hide all rescues, at a rate of %f',
    (rate) => {
      const change = (rerun) => (rerun.outcome === 'rescued' ? error : rerun)
      const found = searches(oneJump(4, rate, 1), { change })

      expect(scoreSearches(found).wrong).toBeLessThanOrEqual(0.05)
    },
  )

  test('do not fake a jump by hiding the early failures', () => {
    const change = (rerun, { step }) => (step <= 6 && rerun.outcome === 'failed' ? waiting : rerun)
    const found = searches(flat(12, 0.8), { trials: 10, change })

    expect(doubtsIn(found)).toEqual(new Set(['missing-results']))
  })
})

describe('simulated results', () => {
  const search = (simulatedAt) =>
    searches(plantedAt(6), {
      trials: 10,
      change: (rerun, { step }) => ({ ...rerun, simulated: simulatedAt(step, rerun) }),
    })

  test.each([
    ['only one side has them', (step) => (step <= 6 ? 1 : 0)],
    ['one side has more of them', (step) => (step <= 6 ? 3 : 1)],
    ['every rescue rests on one', (_, { outcome }) => (outcome === 'rescued' ? 1 : 0)],
  ])('make a jump doubtful if %s', (_, simulatedAt) => {
    expect(doubtsIn(search(simulatedAt))).toEqual(new Set(['simulated']))
  })

  test.each([
    ['both sides have as many', () => 1],
    ['only reruns from far before it have them', (step) => (step <= 2 ? 1 : 0)],
  ])('leave a jump standing if %s', (_, simulatedAt) => {
    expect(scoreSearches(search(simulatedAt)).right).toBe(1)
  })
})

describe('the belief', () => {
  const from = (step, runs, hasFailed) => Array(runs).fill({ step, ...graded(hasFailed) })

  test('names no step before there are reruns from the start', () => {
    const reruns = [...from(5, 20, false), ...from(6, 20, true)]

    expect(assess(10, reruns)).toMatchObject({ verdict: { verdict: 'unsure' }, dueFromStart: 4 })
    expect(assess(10, [...reruns, ...from(1, 4, false)]).verdict).toEqual({
      verdict: 'step',
      step: 5,
      before: { fails: 0, runs: 24 },
      after: { fails: 20, runs: 20 },
    })
  })

  test.each([1, 2, 30, 5000])('adds up to 1 over %i steps, even if no curve fits', (steps) => {
    const seen = new Map([
      [1, { fails: 3000, runs: 3000 }],
      [steps, { fails: 0, runs: 3000 }],
    ])
    const { decisive, always, slope } = posteriorOf(steps, seen)

    expect(decisive.reduce((sum, chance) => sum + chance, always + slope)).toBeCloseTo(1)
  })

  test('finds one step in 5,000', () => {
    const [{ cause, right }] = searches(oneJump(5000, 0.1, 1), { trials: 1 })
    expect(cause.step).toBe(right)
  })
})
