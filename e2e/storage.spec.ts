import { readFileSync } from 'node:fs'
import { appOn, expect, test } from './app'
import { cellOf, columnOf } from './experiment-screen'
import { launch } from './killing'

const fixture = (name) => readFileSync(`src/storage/version-2/${name}`, 'utf8')
const sessions = (app) => app.page.getByRole('navigation', { name: 'Sessions' }).getByRole('link')
const notice = (app) => app.page.locator('.notice[role=alert]')

function countRows(page, table) {
  return page.evaluate(async (name) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)))
    const db = await done(indexedDB.open('stepwell'))
    return done(db.transaction(name).objectStore(name).count()).finally(() => db.close())
  }, table)
}

/** Runs in the page, and makes the database as 0.2.0 left it. */
async function seed({ version, stores }) {
  const opening = indexedDB.open('stepwell', version)

  opening.onupgradeneeded = () => {
    for (const { name, keyPath, indexes, rows } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath })
      for (const index of indexes) store.createIndex(index, index)
      for (const row of rows) store.add(row)
    }
  }
  await new Promise((resolve) => opening.addEventListener('success', resolve))
  opening.result.close()
}

/** Put before the worker's own code. It keeps the upgrade's transaction open for ever, and says so. */
const HOLD_UPGRADE = `{
  const { createIndex } = IDBObjectStore.prototype
  IDBObjectStore.prototype.createIndex = function (...args) {
    const hold = () => { this.count().onsuccess = () => { fetch('/upgrading'); hold() } }
    if (this.name === 'shared') hold()
    return createIndex.apply(this, args)
  }
}`

async function expectFixture(app) {
  await expect(sessions(app)).toContainText(['Rainfall', 'Fork at the end', 'Fork at step 1'])
  await sessions(app).filter({ hasText: 'Fork at the end' }).click()
  await app.finished('It says: Day 1')

  await app.button('Experiments').click()
  await app.page
    .getByRole('link', { name: /From a stop/ })
    .first()
    .click()
  await expect(app.page.getByRole('status', { name: 'Experiment status' })).toHaveText(
    'Every run is done.',
  )
  await expect(columnOf(app.page, /^With my edit/)).toContainText('2/2')
}

test('a database of 0.2.0 opens whole after the browser was killed in the middle of its upgrade', async ({
  baseURL,
}, info) => {
  const profile = info.outputPath('profile')
  const first = await launch(profile)
  const { page } = first.app

  try {
    await page.goto(`${baseURL}/icon.svg`)
    await page.evaluate(seed, JSON.parse(fixture('database.json')))
    await page.route('**/assets/main-*.js', async (route) => {
      const response = await route.fetch()
      await route.fulfill({ response, body: HOLD_UPGRADE + (await response.text()) })
    })
    await Promise.all([page.waitForRequest('**/upgrading'), page.goto(baseURL)])
  } finally {
    await first.kill()
  }

  const { app, kill } = await launch(profile)
  try {
    await app.page.goto(baseURL)
    await expectFixture(app)
  } finally {
    await kill()
  }
})

test('a restore says what it added, and what a cut file lacks', async ({ app, browser }) => {
  const backup = fixture('backup.jsonl')
  await app.visit()

  await app.upload(backup.slice(0, backup.lastIndexOf('{"type":"session",') + 20))
  await expect(notice(app)).toHaveText(
    /^Restored 3 sessions, 1 agent, 1 experiment, and 3 results\. Line \d+, .* lacks the run of 1 result, /,
  )
  await app.upload(backup)
  await expect(notice(app)).toHaveText('Restored 1 result.')
  await app.upload(backup)
  await expect(notice(app)).toHaveText('Nothing was added.')

  const other = appOn(await browser.newPage())
  await other.visit()
  await other.upload(await app.download('Back up everything'))
  await expectFixture(other)
  await other.page.close()
})

test('results open as they were written, and after another program has indented them', async ({
  app,
}) => {
  await app.visit()
  await app.upload(JSON.stringify(JSON.parse(fixture('results.json')), null, 2))
  await expect(notice(app)).toHaveText('Added 4 runs.')

  await app.upload(await app.download('Results as JSON'))
  await expect(notice(app)).toHaveText('Added 0 runs.')
})

test('the answers of 0.2.0 become a version, so an edit of the prompt does not lose them', async ({
  app,
  page,
}) => {
  const { runs } = JSON.parse(fixture('results.json'))
  const { output } = runs.find(({ variant }) => variant === 'With my edit')
  await app.visit()
  await app.upload(fixture('results.json'))
  await expect(cellOf(page, 0, 1)).toContainText(output.slice(0, 12))
  await expect(columnOf(page, /^With my edit/)).toContainText('v1')

  await app.tab('Prompt')
  await app.field('System prompt').fill('Another prompt')
  await expect(cellOf(page, 0, 1)).toContainText('From v1')
  await expect(cellOf(page, 0, 1)).toContainText(output.slice(0, 12))
})

test('forks add no copy of a long result, and it is freed with the last session that has it', async ({
  app,
  page,
}) => {
  const long = `Rain. ${'More rain. '.repeat(5000)}`
  await app.visit()
  await app.send(long)
  await app.turnEnded()
  const values = await countRows(page, 'shared')

  await app.opening(() => app.button('Fork').click())
  await app.opening(() => app.button('Fork').click())
  expect([values > 0, await countRows(page, 'shared')]).toEqual([true, values])

  const deleteFirst = async () => {
    await sessions(app).first().hover()
    await app.button('Rename or delete').first().click()
    await page.getByRole('menuitem', { name: 'Delete' }).click()
    await expect(notice(app)).toContainText('Deleted')
    await app.button('Dismiss').click()
  }
  // A deletion can be undone for a minute, so the worker is told that it is later.
  const purge = async () => {
    const worker = page.workers().find((other) => other.url().includes('/main-'))
    await worker.evaluate(() => {
      const { now } = Date
      Date.now = () => now() + 120_000
    })
    await app.upload('Not a log')
    await expect(notice(app)).toContainText('Could not import')
  }

  await deleteFirst()
  await deleteFirst()
  await purge()
  await expect.poll(() => countRows(page, 'sessions')).toBe(1)
  await page.reload()
  expect(await app.download('Session log')).toContain(long.trim())

  await deleteFirst()
  await purge()
  await expect.poll(() => countRows(page, 'shared')).toBe(0)
})
