import { test } from '@playwright/test'
import fc from 'fast-check'
import { killRuns } from '../e2e/killing'
import { report } from './figures'

test('the browser is killed at 50 random moments', async ({ baseURL }, info) => {
  const delays = fc.sample(fc.noBias(fc.nat(1000)), { seed: 1, numRuns: 50 })
  report('lost to a kill', await killRuns({ baseURL, profile: info.outputPath('profile') }, delays))
})
