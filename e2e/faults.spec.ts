import { randomBytes } from 'node:crypto'
import { devices } from '@playwright/test'
import { callTool, DONE, delta, say, serve, stream } from '../src/testing/server'
import { appOn, expect, expectAccessible, lookupModel, test } from './app'
import { killRuns } from './killing'

const endless = (response, _, nth) => callTool(response, 'lookup', { q: String(nth) })
const mainWorker = (page) => page.workers().find((worker) => worker.url().includes('/main-'))

/** Changes every row of a table that `change` gives something for. */
function tamper(page, table, change) {
  return page.evaluate(`new Promise((resolve) => {
    indexedDB.open('stepwell').onsuccess = ({ target: { result: db } }) => {
      const store = db.transaction('${table}', 'readwrite').objectStore('${table}')
      store.getAll().onsuccess = ({ target }) => target.result.map(${change}).filter(Boolean).forEach((row) => store.put(row))
      store.transaction.oncomplete = () => resolve(db.close())
    }
  })`)
}

test('a killed browser leaves a session that opens, is closed and goes on, and repeats no call', async ({
  baseURL,
}, info) => {
  expect(
    await killRuns({ baseURL, profile: info.outputPath('profile') }, [150, 370, 610]),
  ).toHaveLength(3)
})

test('a worker that dies is restarted, says so, and has lost nothing that was saved', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard: Found it')
  await app.field('Message').fill('A draft')

  await mainWorker(page).evaluate(() => void setTimeout(() => close()))
  await expect(page.getByRole('alert')).toContainText('crashed and was restarted')
  await expect(app.field('Message')).toHaveValue('A draft')
  await app.button('Send').click()
  await expect(app.conversation.getByText('Heard: Found it')).toHaveCount(2)
})

test('a second tab follows a stream, and takes the session over at a stop', async ({
  app,
  agentOn,
  context,
  page,
}) => {
  let reply
  await agentOn((response, body, nth) => {
    if (nth > 1) return lookupModel(response, body)
    reply = stream(response)
    reply.write(delta({ content: 'First' }))
  })
  await app.send('Go')
  await expect(app.conversation).toContainText('First')

  const second = appOn(await context.newPage())
  await second.page.goto(page.url())
  await expect(second.conversation).toContainText('First')
  reply.write(delta({ content: ' second' }))
  await expect(second.conversation).toContainText('First second')

  await second.button('Take over').click()
  await expect(app.status).toHaveText('Running · pausing')
  reply.end(DONE)
  await expect(second.button('Take over')).toBeHidden()
  await second.button('Continue').click()
  await second.send('More')

  await app.finished('Heard: Found it')
  await second.page.close()
  await expect(app.button('Take over')).toBeHidden()
})

test('sessions, connections and the theme stay in step between tabs', async ({ app, context }) => {
  const second = appOn(await context.newPage())
  await app.visit()
  await second.visit()

  await app.load({ name: 'Made there' })
  await app.connect('http://localhost:1/v1', { model: 'shared-model' })
  await app.button('Switch theme').click()

  await expect(second.page.getByRole('link', { name: 'Made there' })).toBeVisible()
  await expect(second.page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await second.page.getByRole('button', { name: /^Demo model/ }).click()
  await expect(second.page.getByRole('menuitem', { name: /shared-model/ })).toBeVisible()
})

for (const [state, method] of [
  ['full', 'IDBObjectStore.prototype.put'],
  ['unavailable', 'IDBTransaction.prototype.objectStore'],
]) {
  test(`${state} storage pauses the run, says so, and still allows export`, async ({
    app,
    agentOn,
    page,
  }) => {
    await agentOn(endless)
    await mainWorker(page).evaluate(
      `void (${method} = () => { throw new DOMException('No room', 'QuotaExceededError') })`,
    )
    await app.send('Keep me')

    await expect(page.getByRole('alert').first()).toContainText('could not store this session')
    await expect(app.status).toHaveText(/^Paused/)
    expect(await app.download('Session log')).toContain('Keep me')
  })
}

test('the first message asks for lasting storage, and the status bar shows what is used', async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => {
      navigator.storage.persisted = async () => true
    }
  })
  await app.visit()
  await app.send('Hi')
  await app.turnEnded()
  await app.button('Saved').click()

  await expect(page.getByRole('dialog')).toContainText(/\d [kM]B of .*Until you clear it/)
  await expectAccessible(page)
})

test('damaged records hide no other session, and do not stop a backup', async ({ app, page }) => {
  await app.visit()
  for (const name of ['Torn', 'Odd', 'Sound']) await app.load({ name })
  await tamper(page, 'sessions', (row) => row.name === 'Odd' && { ...row, name: {} })
  await tamper(
    page,
    'pages',
    (row) => row.lines.includes('Torn') && { ...row, lines: `${row.lines}\n{"ty` },
  )
  await page.reload()

  await expect(page.getByRole('navigation').getByRole('link')).toHaveText([
    'Sound',
    'Damaged record',
    'Torn',
  ])
  await page.getByRole('link', { name: 'Torn' }).click()
  await expect(page.getByRole('alert')).toContainText('damaged at event 1')
  expect(await app.download('Back up everything')).toMatch(/Sound.*Torn \(up to its damage\)/s)
})

test('a panel that throws leaves the others working', async ({ app, page }) => {
  await page.route('**/chart-*.js', (route) => route.abort())
  await app.visit('#example=weather')

  await expect(page.getByRole('alert')).toContainText('This panel failed')
  await app.finished('69.8')
})

test('a quota that is used up just before an HTTP call pauses the turn, and the call is made once', async ({
  app,
  agentOn,
  page,
  baseURL,
}) => {
  const tool = await serve((response) => response.end('Ordered'))
  const browser = await page.context().newCDPSession(page)
  const setQuota = (quotaSize) =>
    browser.send('Storage.overrideQuotaForOrigin', { origin: baseURL, quotaSize })

  // The browser asks for more room only once the room that it knows of is used, so the call is large.
  await setQuota(1_000_000)
  await agentOn(
    (response, { messages }) =>
      messages.at(-1).role === 'tool'
        ? say(response, 'Done')
        : callTool(response, 'order', { note: randomBytes(2_000_000).toString('base64') }),
    { tools: [{ kind: 'http', name: 'order', method: 'POST', url: tool.origin, ask: false }] },
  )
  await app.send('Go')

  await expect(page.getByRole('alert').first()).toContainText('could not store this session')
  await expect(app.status).toHaveText(/^Paused/)
  expect(tool.requests).toHaveLength(0)

  await setQuota(undefined)
  await app.button('Continue').click()
  await app.finished('Done')
  await expect(page.getByRole('contentinfo')).toContainText('Saved')
  expect(tool.requests).toHaveLength(1)
  await tool.close()
})

test('over plain HTTP on another host, the page says what it needs', async ({ page, baseURL }) => {
  await page.route('http://desk.test/**', async (route) => {
    const url = route.request().url().replace('http://desk.test', baseURL)
    await route.fulfill({ response: await page.request.get(url) })
  })
  await page.goto('http://desk.test/')

  await expect(page.locator('body')).toContainText('Stepwell needs HTTPS or localhost')
})

test.describe('in Safari', () => {
  test.use({ userAgent: devices['Desktop Safari'].userAgent })

  test('the status bar and the first screen say that storage may be erased', async ({
    app,
    page,
  }) => {
    await app.visit()
    await expect(page.getByRole('contentinfo')).toContainText('until seven days pass')
    await expect(app.conversation).toContainText('Safari may erase it after seven days')
  })
})

test('a worker that fails to load ahead of the page is started again', async ({ app, page }) => {
  const failed = page.waitForEvent('requestfailed')
  await page.route('**/assets/main-*.js', (route) => route.abort(), { times: 1 })
  await page.route('**/assets/start-*.js', (route) => failed.then(() => route.continue()))

  await app.visit()
  await expect(page.getByText('crashed and was restarted')).toBeVisible()
})
