import { defineConfig } from '@playwright/test'
import { ensureBrowser } from './e2e/browser'

/** Not the app's own port, so that the tests can run while it is open. */
const PORT = Number(process.env.TEST_PORT ?? 4749)

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  projects: [
    // A test that passes only when it is tried again is listed as flaky.
    { name: 'app', retries: 1, testIgnore: ['live.spec.ts', 'firefox.spec.ts'] },
    { name: 'firefox', testMatch: 'firefox.spec.ts' },
    { name: 'bench', testDir: 'bench', timeout: 900_000, expect: { timeout: 600_000 } },
    { name: 'live', testMatch: 'live.spec.ts', timeout: 900_000, expect: { timeout: 600_000 } },
  ],
  use: {
    baseURL: `http://localhost:${PORT}`,
    viewport: { width: 1280, height: 720 },
    serviceWorkers: 'block',
    actionTimeout: 30_000,
    launchOptions: { executablePath: ensureBrowser() },
  },
  webServer: { command: `node dist/cli/main.js --port ${PORT} --no-open`, port: PORT },
})
