import fc from 'fast-check'
import { test } from 'vitest'
import { playScript, scriptArbitrary } from './random-run'

const numRuns = Number(process.env.PROPERTY_RUNS ?? 150)
const seed = Number(process.env.PROPERTY_SEED ?? 4747)

/** Checks something over many random runs. */
export function law(title, check, options) {
  const property = fc.asyncProperty(scriptArbitrary, async (script) => {
    const run = playScript(script, options)
    await run.input(script.opening)
    await check(run, script)
  })
  test(title, { timeout: 60_000 + numRuns * 200 }, () => fc.assert(property, { numRuns, seed }))
}
