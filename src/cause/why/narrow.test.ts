import { describe, expect, test } from 'vitest'
import { seededRandom } from '../../testing/seeded-random'
import { narrow } from './narrow'

const SEARCHES = Number(process.env.WHY_SEARCHES ?? 40)

/** Each takes two planted parts, and gives what should be marked and whether leaving out a set stops the bad reply. */
const WORLDS = {
  'one part': (a) => ({ planted: [[a]], stops: (out) => out.includes(a) }),
  'two, both needed': (a, b) => ({
    planted: [[a], [b]],
    stops: (out) => out.includes(a) || out.includes(b),
  }),
  'two, either enough': (a, b) => ({
    planted: [[a, b]],
    stops: (out) => out.includes(a) && out.includes(b),
  }),
  none: () => ({ planted: [], stops: () => false }),
}

const upTo = (length) => Array.from({ length }, (_, index) => index)

/** Runs a search against a model that gives `outcomeOf(leftOut)`. A trial that is asked for twice is paid for once. */
function search(field, outcomeOf) {
  const progress = { groups: [] }
  const stored = new Map()
  const asking = narrow(field, progress)

  for (let next = asking.next([]); ; ) {
    if (next.done) {
      const marked = progress.groups.map((group) => group.map(({ part }) => part))
      return { ...progress, marked, ending: next.value, requests: stored.size }
    }
    next = asking.next(
      next.value.map(({ stage, leftOut, repeat }) => {
        const key = `${stage} ${leftOut} ${repeat}`
        if (!stored.has(key)) stored.set(key, outcomeOf(leftOut))
        return stored.get(key)
      }),
    )
  }
}

function simulate(world, parts, [rate, rateWithout]) {
  const random = seededRandom(4747 + parts)
  const searches = upTo(SEARCHES).map(() => {
    const first = Math.floor(random() * parts)
    const second = (first + 1 + Math.floor(random() * (parts - 1))) % parts
    const { planted, stops } = WORLDS[world](Math.min(first, second), Math.max(first, second))
    const { marked, requests } = search({ stretches: [upTo(parts)] }, (out) =>
      random() < (stops(out) ? rateWithout : rate) ? 'bad' : 'right',
    )
    return {
      requests,
      isFound: planted.every((group) => marked.some((other) => `${other}` === `${group}`)),
      isWrong: marked.flat().some((part) => !planted.flat().includes(part)),
    }
  })

  return {
    found: searches.filter(({ isFound }) => isFound).length / SEARCHES,
    wrong: searches.filter(({ isWrong }) => isWrong).length / SEARCHES,
    requests: searches.map(({ requests }) => requests).sort((a, b) => a - b)[SEARCHES >> 1],
  }
}

describe.each([
  { rates: [0.9, 0.05], mostRequests: 200 },
  { rates: [0.3, 0.02], mostRequests: 600 },
])('where the bad reply comes at the rates $rates', ({ rates, mostRequests }) => {
  const rows = Object.keys(WORLDS).flatMap((world) => [10, 60, 500].map((parts) => [world, parts]))

  test.each(rows)('%s of %i: planted parts are marked, and others hardly ever', (world, parts) => {
    const figures = simulate(world, parts, rates)
    if (process.env.WHY_SEARCHES) console.log(`${rates} ${world} ${parts}`, figures)

    expect(figures.found).toBeGreaterThanOrEqual(0.85)
    expect(figures.wrong).toBeLessThanOrEqual(0.05)
    expect(figures.requests).toBeLessThanOrEqual(mostRequests)
  })
})

test('a bad reply that hardly comes again is not tested', () => {
  const random = seededRandom(1)
  const found = search({ stretches: [upTo(10)] }, () => (random() < 0.02 ? 'bad' : 'right'))

  expect(found).toMatchObject({ ending: 'rare', marked: [], requests: 48 })
})

test('errors are no evidence that a part matters', () => {
  const found = search({ stretches: [upTo(10)] }, (out) => (out.includes(4) ? 'error' : 'bad'))

  expect(found.marked).toEqual([])
})

test('a model that loses its way when much is missing hides no part, and gets none marked', () => {
  const found = search({ stretches: [upTo(60)] }, (out) => {
    if (out.length > 20) return 'other'
    return out.includes(50) ? 'right' : 'bad'
  })

  expect(found).toMatchObject({ ending: 'diffuse', marked: [[50]] })
})

test('a tool is not marked again after its description', () => {
  const found = search({ stretches: [upTo(6)], wholes: new Map([[2, 3]]) }, (out) =>
    out.includes(2) || out.includes(3) ? 'right' : 'bad',
  )

  expect(found).toMatchObject({ ending: 'complete', marked: [[2]] })
})
