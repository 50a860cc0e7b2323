import { expect, test } from '@playwright/test'
import { simulateWhy } from '../src/testing/planted-parts'

const SEARCHES = Number(process.env.WHY_SEARCHES ?? 100)
const LARGE = { paragraphs: 50, words: 60, tools: 15, lookups: 40 }

/** Each has the least share of searches that must mark all that was planted. */
const ROWS = [
  ['none', { planted: 0, rates: [0.5] }, 1],
  ['one', { planted: 1, rates: [0.9, 0.05] }, 0.9],
  ['one', { planted: 1, rates: [0.5, 0] }, 0.9],
  ['one', { planted: 1, rates: [0.3, 0.02] }, 0.8],
  ['one', { planted: 1, rates: [0.8, 0.4] }, 0],
  ['two, both needed', { planted: 2, rates: [0.5, 0.03] }, 0.8],
  ['two, either enough', { planted: 2, needs: 'some', rates: [0.5, 0.03] }, 0.8],
  ['two in a large context', { planted: 2, rates: [0.7, 0.03], size: LARGE }, 0.8],
]

test.describe.configure({ timeout: 3_600_000 })

for (const [planted, world, least] of ROWS) {
  const title = `Why, with ${planted} planted, at the rates ${world.rates.join(' and ')}`

  test(title, async () => {
    const searches = world.size ? Math.ceil(SEARCHES / 5) : SEARCHES
    const { right, wrong, requests } = await simulateWhy({ ...world, searches })

    console.log(`${title}: ${right} right, ${wrong} wrong of ${searches}, ${requests} requests`)
    expect(right / searches).toBeGreaterThanOrEqual(least)
    expect(wrong / searches).toBeLessThanOrEqual(0.05)
  })
}
