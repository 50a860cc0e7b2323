import { say, serve } from '../src/testing/server'
import { expect, expectAccessible, test } from './app'

const CORS = { 'access-control-allow-origin': '*' }

test('a question to the demo model goes to a model that is found on this computer', async ({
  app,
  page,
  context,
}) => {
  const server = await serve((response) => say(response, 'Ottawa.'))
  const asked = []

  // The test answers for the three ports, so nothing is sent to them.
  await context.route(/localhost:(11434|1234|8080)\//, async (route) => {
    const { port, pathname } = new URL(route.request().url())
    asked.push(port)

    if (port === '8080') return route.abort('connectionrefused')
    if (port === '1234')
      return route.fulfill({ headers: { 'access-control-allow-origin': 'null' }, json: {} })
    if (pathname === '/v1/models')
      return route.fulfill({ headers: CORS, json: { data: [{ id: 'qwen3' }, { id: 'gemma3' }] } })

    const response = await route.fetch({ url: `${server.baseUrl}/chat/completions` })
    return route.fulfill({ response })
  })

  await app.visit()
  await expect(app.conversation.getByRole('heading')).toHaveText([
    'Watch an example',
    'Open your own run',
    'Connect a model',
  ])
  await app.send('What is the capital of Canada?')
  await app.finished('scripted demo model')
  await app.button('Connect a model').click()

  const dialog = page.getByRole('dialog')
  await expect(dialog).toBeVisible()
  expect(asked).toEqual([])

  await app.button('Look on this computer').click()
  await expect(dialog).toContainText(/localhost:1234 does not allow this page.*--cors/)
  await expect(dialog).toContainText('Nothing answers at localhost:8080')
  await expectAccessible(page)

  await app.opening(() => app.button('qwen3').click())
  await app.finished('Ottawa.')
  expect(server.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    {
      model: 'qwen3',
      messages: [{ role: 'system' }, { content: 'What is the capital of Canada?' }],
    },
  ])
  await server.close()
})

test('a new session keeps the agent, also after a look at a log, until a blank one is asked for', async ({
  app,
  page,
}) => {
  const { button, field, conversation } = app
  const tools = page.getByRole('list', { name: 'Tools' }).getByRole('listitem')

  await app.visit()
  await app.section('Tools')
  await field('System prompt').fill('You sell tents.')
  await app.choose('Add tool', 'Paste definitions')
  await field('Definitions').fill('{"name": "stock", "input_schema": {"type": "object"}}')
  await page.getByLabel('Remove the built-in tools').check()
  await button('Add 1 tool').click()
  await expect(tools).toHaveText([/^stock/])

  await expect(page.getByText('Stall guard')).toBeHidden()
  await app.section('Advanced')
  await app.section('Stall guard')
  await page.getByLabel('Stop repeated calls').click()
  await expect(page.locator('summary', { hasText: 'Advanced' })).toContainText('Stall guard off')

  await app.tab('Conversation')
  const log = JSON.stringify({ messages: [{ role: 'user', content: 'From elsewhere' }] })
  await app.opening(() => app.upload(log, 'log.json', 'Open a file'))
  await expect(conversation).toContainText('From elsewhere')

  await app.opening(() => button('New session').click())
  await expect(conversation).toContainText('1 tool · You sell tents.')
  await expectAccessible(page)

  await app.opening(() => button('Start with a blank agent').click())
  await app.section('Tools')
  await expect(field('System prompt')).toHaveText(/helpful assistant/)
  await expect(tools).toHaveCount(4)
})
