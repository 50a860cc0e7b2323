import { DONE, delta, event, refuse, serve, stream } from '../src/testing/server'
import { appOn, expect, expectAccessible, test } from './app'

const [WORK, HOME] = ['sk-planted-work-123456', 'sk-planted-home-123456']
const MILLION_IN = { prompt_tokens: 1e6, completion_tokens: 0 }

/** A server that wants a key, lists `models`, and numbers its replies. */
async function provider({ models = [], usage = MILLION_IN } = {}) {
  const chats = []
  const server = await serve((response, body, nth) => {
    const key = server.requests[nth - 1].headers.authorization?.replace('Bearer ', '')
    if (!key) return refuse(response, 401, { error: { message: 'Unauthorized' } })
    if (!body) return refuse(response, 200, { data: models.map((id) => ({ id })) })

    chats.push({ ...body, key })
    stream(response).end(delta({ content: `Reply ${chats.length}.` }) + event({ usage }) + DONE)
  })

  /** Sends a message, and gives the request that it made. */
  async function ask(app) {
    const reply = `Reply ${chats.length + 1}.`
    await app.tab('Conversation')
    await app.send('Hi')
    await app.finished(reply)
    return chats.at(-1)
  }
  return { ...server, ask }
}

const label = (page, name) => page.getByLabel(name, { exact: true })

async function fromModelMenu({ page }, name, description) {
  await page.locator('.model-menu').click()
  await page.getByRole('menuitem', { name, exact: true, description }).click()
}

async function switchTo(app, name, description) {
  await fromModelMenu(app, name, description)
  await expect(app.page.locator('.model-menu')).toHaveText(name)
}

async function setPrice({ page, button }, input) {
  await label(page, 'Input').fill(input)
  await label(page, 'Output').fill('0')
  await button('Set price').click()
  await expect(button('Set price')).toBeHidden()
}

async function newTab(context) {
  const app = appOn(await context.newPage())
  await app.visit()
  await switchTo(app, 'test-model')
  return app
}

test('two connections on one origin keep their keys, and neither is exported', async ({ app }) => {
  const server = await provider()
  await app.visit()
  await app.connect(server.baseUrl, { key: WORK, model: 'work' })
  await app.connect(server.baseUrl, { key: HOME, model: 'home' })
  expect((await server.ask(app)).key).toBe(HOME)

  await app.page.reload()
  await switchTo(app, 'work')
  expect((await server.ask(app)).key).toBe(WORK)
  await switchTo(app, 'home')
  expect((await server.ask(app)).key).toBe(HOME)

  for (const item of ['Session log', 'Agent file', 'Back up everything'])
    expect(await app.download(item)).not.toContain('planted')
  await server.close()
})

test('a connection offers all its models, and each keeps its settings', async ({ app, page }) => {
  const server = await provider({ models: Array.from({ length: 80 }, (_, n) => `model-${n}`) })
  await app.visit()
  await app.connect(server.baseUrl, { key: WORK, model: 'first' })

  await app.section('Model')
  await label(page, 'Temperature').fill('0.2')
  await label(page, 'Output limit').fill('300')
  await label(page, 'Context window').fill('90000000')
  await label(page, 'Send images').click()
  await label(page, 'Reasoning effort').selectOption('low')
  await label(page, 'Cache write').fill('3')
  await setPrice(app, '2')
  await expectAccessible(page)

  await fromModelMenu(app, 'All models…')
  await label(page, 'Find a model').fill('79')
  await expectAccessible(page)
  await app.button('model-79').click()
  await expect(label(page, 'Context window')).toHaveValue('')
  await expect(label(page, 'Input')).toHaveValue('')
  await label(page, 'Temperature').fill('0.9')
  await label(page, 'Reasoning effort').selectOption('Default')
  const second = await server.ask(app)
  expect([second.model, second.temperature, second.reasoning_effort]).toEqual([
    'model-79',
    0.9,
    undefined,
  ])

  // A new session knows the first model only from what was saved.
  for (const isNew of [false, true]) {
    if (isNew) await app.opening(() => app.button('New session').click())
    await switchTo(app, 'first')
    expect(await server.ask(app)).toMatchObject({
      temperature: 0.2,
      max_tokens: 300,
      reasoning_effort: 'low',
    })
    expect(JSON.parse(await app.download('Agent file')).model).toMatchObject({
      contextWindow: 9e7,
      price: { input: 2, output: 0, cacheWrite: 3 },
      quirks: { images: false },
    })
    await switchTo(app, 'model-79')
  }
  await server.close()
})

test('a corrected price holds after a switch, and in an older session', async ({ app, page }) => {
  const server = await provider()
  const footer = page.getByRole('contentinfo')
  await app.visit()
  await app.connect(server.baseUrl, { key: WORK })
  await server.ask(app)
  await app.button('Enter a price').click()
  await setPrice(app, '2.8')
  await page.keyboard.press('Escape')
  await expect(footer).toContainText('Cost $2.80')

  await app.opening(() => app.button('New session').click())
  await app.section('Model')
  await setPrice(app, '0.028')
  await switchTo(app, 'Demo model (scripted)')
  await switchTo(app, 'test-model')
  await server.ask(app)
  await expect(footer).toContainText('Cost $0.028')

  await app.opening(() => page.goBack())
  await server.ask(app)
  await expect(footer).toContainText('Cost $0.056')
  expect(await app.download('Session log')).toContain('"price":{"input":0.028')
  await server.close()
})

test('a reply with no token counts does not ask for a price', async ({ app, page }) => {
  const server = await provider({ usage: null })
  await app.visit()
  await app.connect(server.baseUrl, { key: WORK })
  await server.ask(app)

  await expect(app.inspector).toContainText('no token counts')
  await expect(app.button('Enter a price')).toBeHidden()
  await page.getByTitle('Usage by turn and node').click()
  await expect(page.getByRole('dialog')).toContainText('no token counts for 1 request')
  await server.close()
})

test('a new tab says that the key is missing, until Remember is ticked', async ({
  app,
  page,
  context,
}) => {
  const server = await provider()
  await app.visit()
  await app.connect(server.baseUrl, { key: WORK })
  await server.ask(app)

  const other = await newTab(context)
  await expect(other.button('Enter the key')).toBeVisible()
  await other.send('Hi')
  await other.finished('No API key')
  await expect(other.conversation).not.toContainText('refused')

  await fromModelMenu(app, 'Edit connection')
  await page.getByLabel('Remember the key').check()
  await expectAccessible(page)
  await app.button('Save').click()
  await expect(other.button('Enter the key')).toBeHidden()
  expect((await server.ask(other)).key).toBe(WORK)
  await server.close()
})

test('an edited address takes the session along, but not the key', async ({ app, page }) => {
  const [old, moved] = [await provider(), await provider()]
  await app.visit()
  await app.connect(old.baseUrl, { key: WORK })

  await fromModelMenu(app, 'Edit connection')
  await page.getByLabel('Base URL').fill(moved.baseUrl)
  await app.button('Save').click()
  await app.send('Hi')
  await app.finished('No API key')

  expect([old.requests.length, moved.requests.length]).toEqual([0, 1])
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(WORK)
  await Promise.all([old.close(), moved.close()])
})

test("0.2.0's connection, key and price open, and survive a removal that is undone", async ({
  app,
  page,
}) => {
  const server = await provider()
  const entry = { api: 'openai-chat', baseUrl: server.baseUrl }
  await app.visit()
  await page.evaluate((stored) => Object.assign(localStorage, stored), {
    'stepwell.connections': JSON.stringify([
      { ...entry, id: 'big', price: { input: 7, output: 0 } },
      { ...entry, id: 'small' },
    ]),
    'stepwell.keys': JSON.stringify({ [server.origin]: WORK }),
  })
  await page.reload()

  await app.button('Add connection').click()
  await page.getByRole('list', { name: 'Your connections' }).getByLabel('Remove').click()
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain(WORK)
  await app.button('Undo').click()
  await expect(page.getByRole('list', { name: 'Your connections' })).toBeVisible()
  await app.button('Close').click()

  await switchTo(app, 'small')
  await switchTo(app, 'big')
  expect(await server.ask(app)).toMatchObject({ model: 'big', key: WORK })
  await expect(page.getByRole('contentinfo')).toContainText('Cost $7.00')
  await server.close()
})

test('a secret that is only tried is not kept, and Remember needs no retyping', async ({
  app,
  page,
}) => {
  const server = await serve((response) => response.end('Fine'))
  const stored = () =>
    page.evaluate(() => [localStorage, sessionStorage].map((home) => home['stepwell.keys']))
  const openTool = () => app.button('Edit look').click()
  const headers = { 'x-token': '{{secret.TOKEN}}' }
  page.on('dialog', (question) => question.accept())

  await app.visit()
  await app.load({ tools: [{ kind: 'http', name: 'look', url: server.origin, headers }] })
  await app.review()
  await app.button('Enter secrets').click()
  await page.getByLabel('Secret TOKEN').fill('the-good-one')
  await app.button('Save').click()
  await app.section('Tools')

  await openTool()
  await page.getByLabel('Secret TOKEN').fill('a-wrong-one')
  await app.button('Run').click()
  await expect(app.region('Try it')).toContainText('Fine')
  await app.button('Cancel').click()
  expect(server.requests.at(-1).headers['x-token']).toBe('a-wrong-one')
  expect(await stored()).toEqual(['{}', expect.stringContaining('the-good-one')])

  await openTool()
  await page.getByLabel('Remember secrets').check()
  await app.button('Save', page.getByRole('dialog')).click()
  await expect.poll(stored).toEqual([expect.stringContaining('the-good-one'), '{}'])
  await server.close()
})

test('a strict definition that is pasted as TypeScript is sent as strict', async ({
  app,
  page,
}) => {
  const server = await provider()
  await app.visit()
  await app.connect(server.baseUrl, { key: WORK })
  await app.section('Tools')
  await app.choose('Add tool', 'Paste definitions')
  await app
    .field('Definitions')
    .fill('const tools: Tool[] = [{ name: "find", description: `Finds`, strict: true }] as const')
  await app.button('Add 1 tool').click()

  await app.button('Edit find').click()
  await expect(page.getByLabel('Strict')).toBeChecked()
  await app.button('Save', page.getByRole('dialog')).click()
  expect((await server.ask(app)).tools.at(-1).function).toMatchObject({
    name: 'find',
    strict: true,
  })
  await server.close()
})
