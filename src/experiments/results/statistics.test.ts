import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compare, newcombe, pairedT, wilson } from './statistics'

const tally = (passes, runs) => ({ passes, runs })
const bounds = ({ low, high }, digits = 4) =>
  [low, high].map((bound) => Number(bound.toFixed(digits)))

// Newcombe 1998, "Two-sided confidence intervals for the single proportion", method 3.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %i of %i is %f to %f", (passes, runs, ...published) => {
  expect(bounds(wilson(tally(passes, runs)))).toEqual(published)
})

// Newcombe 1998, "Interval estimation for the difference between independent proportions", method 11.
test.each([
  [56, 70, 48, 80, 0.0428, 0.3422],
  [9, 10, 3, 10, 0.1013, 0.8387],
  [10, 10, 0, 20, 0.6014, 1],
])("Newcombe's interval for %i/%i less %i/%i is %f to %f", (a, m, b, n, ...published) => {
  expect(bounds(newcombe(tally(b, n), tally(a, m)))).toEqual(published)
})

// Student 1908, "The probable error of a mean": the sleep data, as R's t.test reports them.
test('the paired interval for the sleep data is 0.7001 to 2.4599', () => {
  expect(bounds(pairedT([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]))).toEqual([0.7001, 2.4599])
})

function seededRandom(seed) {
  let state = seed
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}

/** Each gives a case, which gives the chance of passing for one variant's runs of it. */
const WORLDS = {
  'runs are independent': () => () => 0.5,
  'most runs pass': () => () => 0.9,
  'cases differ in difficulty': (random) => {
    const chance = random()
    return () => chance
  },
  "a variant's repeats are correlated": (random) => () => Math.sin((Math.PI / 2) * random()) ** 2,
  "a variant's repeats are all the same": (random) => () => Number(random() < 0.5),
}

function shareCalledDifferent({
  world,
  cases,
  repeats,
  comparisons = 1,
  lift = 0,
  claim = 'beyond',
}) {
  const random = seededRandom(4747)
  const draw = (chance) =>
    tally(Array.from({ length: repeats }).filter(() => random() < chance).length, repeats)

  const called = Array.from({ length: 2000 }).filter(() => {
    const all = Array.from({ length: cases }, () => WORLDS[world](random))
    const baseline = all.map((chance) => draw(chance()))

    return Array.from({ length: comparisons }).some(() => {
      const { verdict } = compare(
        all.map((chance, row) => [baseline[row], draw(chance() + lift)]),
        comparisons,
      )[claim]
      return verdict === 'better' || verdict === 'worse'
    })
  })
  return called.length / 2000
}

const SIZES = [
  [2, 10],
  [3, 5],
  [4, 5],
  [6, 1],
  [8, 10],
  [20, 5],
  [50, 1],
]

test.each(Object.keys(WORLDS))(
  'identical variants are called different in about one of 20 at most, when %s',
  (world) => {
    for (const [cases, repeats] of SIZES)
      expect(shareCalledDifferent({ world, cases, repeats })).toBeLessThan(0.055)
  },
)

test.each(['runs are independent', 'most runs pass', 'cases differ in difficulty'])(
  'that also holds for what is said of the cases themselves, when %s',
  (world) => {
    for (const [cases, repeats] of [...SIZES, [1, 2], [1, 5], [1, 20], [1, 100]])
      expect(shareCalledDifferent({ world, cases, repeats, claim: 'onThese' })).toBeLessThan(0.055)
  },
)

test('more cases or more repeats with the same outcome never say less', () => {
  const counts = [
    fc.integer({ min: 1, max: 12 }),
    fc.nat(10),
    fc.nat(10),
    fc.integer({ min: 1, max: 8 }),
  ]

  const property = fc.property(...counts, (cases, before, after, comparisons) => {
    const verdictOn = (length, times) =>
      compare(
        Array(length).fill([tally(before * times, 10 * times), tally(after * times, 10 * times)]),
        comparisons,
      ).onThese.verdict
    const verdict = verdictOn(cases, 1)
    if (verdict !== 'better' && verdict !== 'worse') return

    expect([verdictOn(cases + 1, 1), verdictOn(cases, 2)]).toEqual([verdict, verdict])
  })
  fc.assert(property, { seed: 4747, numRuns: 500 })
})

test('errors that take most runs of an easy case do not make a variant look worse', () => {
  const easy = [tally(100, 100), tally(2, 2)]
  const hard = [tally(0, 100), tally(0, 100)]

  expect(compare([easy, hard]).onThese).toMatchObject({ value: 0, verdict: 'unsure' })
})

test('a false difference is as rare over all the comparisons of an ablation', () => {
  expect(
    shareCalledDifferent({
      world: "a variant's repeats are correlated",
      cases: 20,
      repeats: 5,
      comparisons: 8,
    }),
  ).toBeLessThan(0.055)
})

test('a real gain of 30 points is found in most experiments of 20 cases by 5', () => {
  expect(
    shareCalledDifferent({ world: 'runs are independent', cases: 20, repeats: 5, lift: 0.3 }),
  ).toBeGreaterThan(0.9)
})

test('agreement is called no difference only once there is enough of it', () => {
  const agreeing = (cases) => compare(Array(cases).fill([tally(3, 3), tally(3, 3)])).beyond.verdict

  expect([agreeing(5), agreeing(40)]).toEqual(['unsure', 'same'])
})

test('swapping the variants mirrors the difference', () => {
  const side = fc
    .tuple(fc.nat(5), fc.nat(5))
    .map(([passes, fails]) => tally(passes, passes + fails))

  const property = fc.property(fc.array(fc.tuple(side, side)), (pairs) => {
    const [one, other] = [compare(pairs), compare(pairs.map((pair) => pair.toReversed()))]
    for (const claim of ['onThese', 'beyond'])
      expect((one?.[claim].low ?? 0) + (other?.[claim].high ?? 0)).toBeCloseTo(0)
  })
  fc.assert(property, { seed: 4747 })
})
