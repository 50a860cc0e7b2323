import { LLMock } from '@copilotkit/aimock'
import { delta, refuse, say, serve, stream } from '../src/testing/server'
import { appOn, expect, LOOKUP, lookupModel, test } from './app'

const KEY = 'sk-planted-123456'

test('on a first visit, one click walks a plan with a fork and a join', async ({ app, page }) => {
  await app.visit()
  await page.getByRole('button', { name: /^Two-city budget/ }).click()

  await expect(app.region('Plan').locator('[data-state=running]').first()).toBeVisible()
  await app.finished('Prague is cheaper by €61')

  await expect(app.region('Plan')).toContainText('4 of 4 done')
  await expect(app.region('Plan').locator('.react-flow__edge')).toHaveCount(4)
  await app.showWholeRun()
  await expect(app.button('calculate', app.region('Timeline'))).toHaveCount(3)
  await expect(app.button('Demo model (scripted)')).toBeVisible()

  await app.tab('Files')
  await expect(page.getByRole('figure', { name: 'trip.md' })).toContainText('cheaper by €61')
})

test('a session on aimock is paused, stepped, reloaded, continued, exported and imported', async ({
  app,
  page,
  browser,
}) => {
  const mock = new LLMock({ port: 0, auth: { apiKeys: [KEY] } })
  mock.on({ toolResultContains: '42' }, { content: 'The product is 42.' })
  mock.onMessage('six times seven', {
    toolCalls: [{ name: 'calculate', arguments: { expression: '6*7' } }],
  })
  await mock.start()

  await app.visit()
  await app.connect(`${mock.url}/v1`, { key: KEY })
  await app.button('Pause').click()
  await app.send('What is six times seven?')

  await expect(app.status).toHaveText('Paused before step')
  expect(await app.step()).toBe('Paused before request')
  expect(mock.getRequests()).toHaveLength(0)
  expect(await app.step()).toBe('Paused after response')
  expect(await app.step()).toBe('Paused before tool · calculate')
  expect(await app.step()).toBe('Paused after tool · calculate')

  await page.reload()
  await expect(app.status).toHaveText('Paused after tool · calculate')
  await app.button('Continue').click()
  await app.finished('The product is 42.')
  expect(mock.getRequests()).toHaveLength(2)
  await mock.stop()

  const log = await app.download('Session log')
  expect(log).not.toContain(KEY)

  const clean = appOn(await (await browser.newContext()).newPage())
  await clean.visit()
  await clean.opening(() => clean.upload(log, 'run.jsonl'))
  await clean.finished('The product is 42.')
  expect(await clean.download('Session log')).toBe(log)
  await clean.page.context().close()
})

test('the inspector shows the exact body of any request', async ({ app, agentOn, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const { requests } = await agentOn(lookupModel, { strategy: 'plan' })
  await app.send('Go')
  await app.finished('The final answer.')
  await app.tab('Request')

  await app.showWholeRun()
  const bars = app.region('Timeline').locator('[data-kind=request]')
  await expect(bars).toHaveCount(requests.length)

  for (const [index, { body }] of requests.entries()) {
    await bars.nth(index).click()
    await expect(app.inspector).toContainText('Matches what was sent')
    await app.button('Copy body').click()
    await expect.poll(() => app.page.evaluate(() => navigator.clipboard.readText())).toBe(body)
  }
})

test('a reload closes a running turn, keeps its text, and sends nothing again', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn((response) =>
    stream(response).write(delta({ content: 'So far' })),
  )
  await app.send('Go')
  await expect(app.conversation).toContainText('So far')
  await page.waitForFunction(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)))
    const db = await done(indexedDB.open('stepwell'))
    const pages = await done(db.transaction('pages').objectStore('pages').getAll())
    return pages.some(({ lines }) => lines.includes('So far'))
  })

  await page.reload()
  await app.finished('Interrupted')
  await expect(app.conversation).toContainText('So far')
  expect(requests).toHaveLength(1)
})

test('Stop ends the turn and parks what waits', async ({ app, agentOn }) => {
  await agentOn((response, { messages }, nth) =>
    nth === 1
      ? stream(response).write(delta({ content: 'Hm' }))
      : say(response, `Got ${messages.at(-1).content}`),
  )
  await app.send('Go')
  await expect(app.conversation).toContainText('Hm')
  await app.send('left')
  await app.button('Stop').click()

  await app.finished('Stopped by you.')
  await app.button('Run now').click()
  await app.finished('Got left')
})

const FAULTS = {
  'a wrong key': [
    (r) => refuse(r, 401, { error: { message: `Bad key ${KEY}` } }),
    'refused the API key (HTTP 401): Bad key [key]',
  ],
  'an HTML reply': [
    (r) => r.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hi</h1>'),
    'sent an HTML page',
  ],
  'a dropped stream': [
    (r) => stream(r).end(delta({ content: 'Ha' })),
    'ended before the reply was complete',
  ],
}

for (const [fault, [fail, message]] of Object.entries(FAULTS)) {
  test(`${fault} is named, and the session carries on`, async ({ app, agentOn }) => {
    const handle = (response, _, nth) => (nth === 1 ? fail(response) : say(response, 'Fine now.'))
    const { baseUrl } = await agentOn(handle, { retry: { maxRetries: 0 } })
    await app.connect(baseUrl, { key: KEY })

    await app.send('One')
    await app.finished(message)
    await app.send('Two')
    await app.finished('Fine now.')
    expect(await app.download('Session log')).not.toContain(KEY)
  })
}

test('an unreachable URL is named, and the session carries on with another model', async ({
  app,
}) => {
  const server = await serve(() => {})
  await server.close()

  await app.visit()
  await app.connect(server.baseUrl)
  await app.send('Hello')
  await app.finished(`Could not reach ${server.baseUrl}`)

  await app.choose('test-model', 'Demo model (scripted)')
  await app.send('Hello')
  await app.finished('I am a scripted demo model')
})

test('a damaged file is named, and leaves no session behind', async ({ app, page }) => {
  await app.visit('#example=weather')
  await app.finished('69.8 °F')
  const lines = (await app.download('Session log')).split('\n')

  await app.upload(lines.with(5, '{oops').join('\n'), 'bad.jsonl')
  await expect(page.getByRole('alert')).toContainText(
    'Could not import bad.jsonl. Line 6 is damaged',
  )
  await app.upload('{"tools": [{"kind": "mock"}]}')
  await expect(page.getByRole('alert')).toContainText('tools.0.name')
  await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(1)
})

test('a key goes only to its own origin, and stays out of lasting storage unless remembered', async ({
  app,
  agentOn,
  page,
}) => {
  const other = await serve((response) => say(response, 'Mine.'))
  const { baseUrl, requests } = await agentOn((response) => say(response, 'Theirs.'))

  await app.connect(other.baseUrl, { key: KEY })
  await app.send('One')
  await app.finished('Mine.')
  await app.load({ model: { baseUrl, id: 'm' } })
  await app.send('Two')
  await app.finished('Theirs.')
  await other.close()

  expect([other.requests[0].headers.authorization, requests[0].headers.authorization]).toEqual([
    `Bearer ${KEY}`,
    undefined,
  ])
  expect(await page.evaluate(() => JSON.stringify({ ...localStorage }))).not.toContain(KEY)
})

test("a model's text never runs or loads anything", async ({ app, agentOn, page }) => {
  const text =
    '<img src=x onerror="document.title=1"> ![pic](/pic.png) [link](javascript:alert(1)) **end**'
  await agentOn((response) => say(response, text))
  await app.send('Go')

  await expect(app.conversation.locator('strong')).toHaveText('end')
  await expect(app.conversation.locator('img, [href^=javascript]')).toHaveCount(0)
  await expect(page).toHaveTitle('Stepwell')
})

test('a call that asks first waits across a reload', async ({ app, agentOn, page }) => {
  await agentOn(lookupModel, { tools: [{ ...LOOKUP, ask: true }] })
  await app.send('Go')
  await expect(app.status).toHaveText('Paused for approval · lookup')

  await page.reload()
  await app.button('Approve').click()
  await app.finished('Heard: Found it')
})
