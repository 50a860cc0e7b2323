import { serve } from '../src/testing/server'
import { expect, test } from './app'
import { echo, headerOf, runToEnd, statusOf } from './experiment-screen'

const FILE = { name: 'Birds', prompt: '{{q}}', cases: [{ q: 'A wren', want: 'wren' }] }

async function open(app, file = FILE) {
  await app.upload(JSON.stringify(file))
  await expect(app.field('Name')).toHaveValue(file.name)
}

test('typed JSON is compared as JSON, and a least score outlives an edit of its script', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(echo)
  const assert = [{ type: 'javascript', value: '1', threshold: 0.5 }]
  await open(app, { name: 'JSON', prompt: '{"a":1}', assert })

  await app.tab('Assertions')
  await app.field('Script').fill('output.length / 100')
  await runToEnd(app)
  await expect(headerOf(page, 0)).toContainText('0/1')

  await page.getByLabel('Type').selectOption('equals')
  await app.field('Value').fill('{ "a": 1 }')
  await runToEnd(app)
  await expect(headerOf(page, 0)).toContainText('1/1')
})

test('an error is in plain words, and goes with its cause', async ({ app, page }) => {
  await app.visit()
  await open(app, { ...FILE, assert: [{ type: 'javascript', value: 'true' }] })
  const problem = app.region('Setup').getByRole('alert')

  await app.tab('More')
  await page.getByLabel('Repeats').fill('0')
  await expect(problem).toHaveText('Must be more than 0.')
  await page.getByLabel('Repeats').fill('1')
  await expect(problem).toBeHidden()

  await app.tab('Assertions')
  await app.field('Script').fill('output.')
  await app.button('Run').click()
  const stopped = page.getByRole('alert').filter({ hasText: 'cannot be run' })
  await expect(stopped).toBeVisible()
  await app.field('Script').fill('output.length')
  await expect(stopped).toBeHidden()
  await expect(statusOf(page)).toHaveText(/^1 run to go/)
})

test('an experiment names its model, and one on the demo model takes a new connection', async ({
  app,
  page,
}) => {
  const server = await serve(echo)
  await app.visit()
  await open(app)
  await expect(app.region('Results')).toContainText('This runs on the demo model')
  await expect(app.button('Connect a model')).toBeVisible()

  await app.connect(server.baseUrl)
  await expect(headerOf(page, 0)).toContainText('test-model')
  await runToEnd(app)

  await open(app, { ...FILE, name: 'Imported later' })
  await runToEnd(app)
  expect(server.requests).toHaveLength(2)

  await app.button('All experiments').click()
  await page.getByRole('button', { name: /^Example/ }).click()
  await expect(headerOf(page, 0)).toContainText('Demo model (scripted)')
  await app.choose('Use a connection', 'test-model')
  await expect(headerOf(page, 0)).toContainText('test-model')
  await server.close()
})

test("a variant that takes all from an agent keeps none of the baseline's parameters", async ({
  app,
  agentOn,
  page,
}) => {
  const { baseUrl, sent } = await agentOn(echo, { tools: [] })
  const model = { baseUrl, id: 'test-model', params: { temperature: 0.9 } }
  const variants = [{ name: 'Warm' }, { name: 'Plain' }]
  await open(app, { ...FILE, agent: { model }, variants, concurrency: 1 })

  await app.choose('Column Plain', 'Edit this column')
  await app.tab('More')
  await page
    .getByRole('button', { name: /^Take all/ })
    .last()
    .click()
  await page.getByRole('menuitem', { name: "The open session's agent" }).click()
  await runToEnd(app)

  expect(sent(0).temperature).toBe(0.9)
  expect(sent(1)).not.toHaveProperty('temperature')
})

test("a variant's fields set a parameter, and take away one of the baseline's", async ({
  app,
  agentOn,
}) => {
  const { baseUrl, sent } = await agentOn(echo, { tools: [] })
  const model = { baseUrl, id: 'test-model', params: { temperature: 0.9 } }
  const variants = [{ name: 'Warm' }, { name: 'Short' }]
  await open(app, { ...FILE, agent: { model }, variants, concurrency: 1 })

  const variant = app.region('Setup')
  await app.choose('Column Short', 'Edit this column')
  await app.tab('Model')
  await variant.getByLabel('Temperature').fill('')
  await variant.getByLabel('Output limit').fill('50')
  await variant.getByLabel('Reasoning effort').selectOption('high')
  await runToEnd(app)

  expect(sent(0).temperature).toBe(0.9)
  expect(sent(1)).toMatchObject({ max_tokens: 50, reasoning_effort: 'high' })
  expect(sent(1)).not.toHaveProperty('temperature')
})

test('an edit of the last reply is tested on a next message, which is asked for', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(echo, { tools: [], system: 'Echo' })
  await app.send('Hi')
  await app.finished('Echo | Hi')
  await app.button('Edit reply').click()
  await app.inspector.getByRole('textbox').first().fill('Changed')
  await app.button('Test 20 times').click()

  await expect(statusOf(page)).toHaveText('Type a message in the first case.')
  await app.field('Message of case 1').fill('And?')
  await app.tab('More')
  await page.getByLabel('Repeats').fill('1')
  await expect(statusOf(page)).toContainText('2 runs')
  await runToEnd(app)

  const replies = requests.slice(1).map(({ body }) => JSON.parse(body).messages[2].content)
  expect(replies.sort()).toEqual(['Changed', 'Echo | Hi'])
})

test('runs from the end of a turn rerun that turn, and open on no error', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(echo, { tools: [], system: 'Echo' })
  await app.send('Hi')
  await app.finished('Echo | Hi')
  await app.choose('More', 'Run from here 20 times')

  await expect(statusOf(page)).toContainText('40 runs')
  await expect(page.getByLabel('Rerun from')).toHaveValue('Step 1: Echo | Hi')
  await expect(page.locator('.problem')).toHaveCount(0)
})

test('an edit of an imported log is tested on the connection that was added for it', async ({
  app,
  page,
}) => {
  const server = await serve(echo)
  const messages = [
    { role: 'user', content: 'Old question' },
    { role: 'assistant', content: 'Fine' },
  ]
  await app.visit()
  await app.load(messages)
  await app.connect(server.baseUrl)

  await app.button('Inspect', app.conversation).first().click()
  await app.button('Edit text').click()
  await app.inspector.getByRole('textbox').first().fill('New question')
  await app.button('Test 20 times').click()
  await expect(statusOf(page)).toContainText('40 runs')
  await app.tab('More')
  await page.getByLabel('Repeats').fill('1')
  await runToEnd(app)

  const asked = server.requests.map(({ body }) => JSON.parse(body).messages.at(-1).content)
  expect(asked.sort()).toEqual(['New question', 'Old question'])
  await server.close()
})
