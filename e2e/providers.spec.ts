import { DONE, delta, event, refuse, say, serve, stream } from '../src/testing/server'
import { strictServer } from '../src/testing/strict'
import { anthropicRules } from '../src/testing/strict/anthropic'
import { OLLAMA_HEADERS } from '../src/testing/strict/chat-providers'
import { expect, expectAccessible, test } from './app'

const KEY = 'sk-planted-123456'
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

/** A server at /v1 with one model, which wants the key. */
async function pickyServer(options) {
  const server = await serve((response, body, nth) => {
    const { url, headers } = server.requests[nth - 1]

    if (!url.startsWith('/v1/')) return refuse(response, 404, { error: 'Nothing here' })
    if (headers.authorization !== `Bearer ${KEY}`)
      return refuse(response, 401, { error: `Bad ${headers.authorization}` })
    if (!body) return refuse(response, 200, { data: [{ id: 'only' }] })
    return body.model === 'only'
      ? say(response, 'OK')
      : refuse(response, 404, { error: 'No route' })
  }, options)
  return server
}

async function verdictOn({ page, button }, baseUrl, { key = KEY, model = 'only' } = {}) {
  await page.getByLabel('Base URL').fill(baseUrl)
  await page.getByLabel('API key').fill(key)
  await page.getByLabel('Model', { exact: true }).fill(model)
  await button('Test').click()
  return page.getByRole('alert').textContent()
}

test('a connection test tells the faults apart, and gives the fix', async ({ app, page }) => {
  const [server, closed, unwilling] = [
    await pickyServer(),
    await pickyServer(),
    await pickyServer({ cors: false }),
  ]
  await closed.close()
  await app.visit()
  await app.button('Add connection').click()

  expect(await verdictOn(app, server.baseUrl, { key: `export OPENAI_API_KEY="${KEY}"` })).toMatch(
    /It works/,
  )
  expect(await verdictOn(app, server.baseUrl, { key: 'sk-wrong-key' })).toMatch(
    /refuses the key.*Bad Bearer \[key\]/,
  )
  expect(await verdictOn(app, server.baseUrl, { model: 'other' })).toMatch(
    /does not have this model/,
  )
  expect(await verdictOn(app, server.origin)).toMatch(/no such endpoint/)
  await expectAccessible(page)
  await app.button('Use that URL').click()
  await expect(page.getByLabel('Base URL')).toHaveValue(server.baseUrl)

  expect(await verdictOn(app, closed.baseUrl)).toMatch(/Nothing answers/)
  await page.getByLabel('Provider').selectOption('LM Studio')
  expect(await verdictOn(app, unwilling.baseUrl)).toMatch(/CORS.*lms server start --cors/)
  await Promise.all([server.close(), unwilling.close()])
})

test('a known URL picks its preset, and models are listed from the endpoint', async ({
  app,
  page,
}) => {
  const server = await pickyServer()
  await app.visit()
  await app.button('Add connection').click()

  await page.getByLabel('Base URL').fill('api.anthropic.com')
  await expect(page.getByLabel('Format')).toHaveValue('anthropic')
  await page.getByLabel('API key').fill('sk-for-anthropic')
  await page.getByLabel('Provider').selectOption('Ollama')
  await expect(page.getByLabel('API key')).toHaveValue('')

  await page.getByLabel('Base URL').fill(server.baseUrl)
  await page.getByLabel('API key').fill(KEY)
  await app.button('List models').click()
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('only')
  await app.button('Save').click()
  await app.send('Hi')
  await app.finished('OK')
  await server.close()
})

test('a session moves through every format, past strict preflights, with an edit', async ({
  app,
  page,
}) => {
  const route = [
    ['gemini', 'Gemini', 'openai-chat'],
    ['anthropic', 'Anthropic', 'anthropic'],
    ['responses', 'OpenAI', 'openai-responses'],
    ['mistral', 'Mistral', 'openai-chat'],
  ]
  await app.visit()
  await app.load({ tools: [{ kind: 'mock', name: 't', parallel: true, result: 'Fine' }] })

  for (const [turn, [name, provider, api]] of route.entries()) {
    const server = await strictServer(name)
    await app.button('Add connection').click()
    await page.getByLabel('Provider').selectOption(provider)
    await expect(page.getByLabel('Format')).toHaveValue(api)
    await page.getByLabel('Base URL').fill(server.baseUrl)
    await page.getByLabel('API key').fill(KEY)
    await page.getByLabel('Model', { exact: true }).fill(name)
    await app.button('Save').click()

    await app.send('Go')
    await expect(app.conversation.getByText('Answer 2')).toHaveCount(turn + 1)
    await expect(app.status).toHaveText('Idle')
    expect([server.refusals, server.requests.length]).toEqual([[], 2])
    await server.close()

    await app.call('t').first().click()
    await app.button('Edit result').click()
    await app.field('Result').fill(`Edit ${turn}`)
    await app.button('Save').click()
  }

  await app.conversation.getByText('Reasoning').last().click()
  await expect(app.conversation.getByText('Thought 2').last()).toBeVisible()
  expect(await app.download('Session log')).not.toContain(KEY)
})

test('an image, a reply schema and a tool choice reach the model', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn((response) => say(response, 'Seen.'))
  await app.section('Model')
  await app.field('Reply schema').fill('{"type": "object"}')
  await app.tab('Conversation')

  await app.upload(Buffer.from(PIXEL, 'base64'), 'pixel.png', 'Attach an image')
  await expect(page.getByRole('list', { name: 'Attached images' }).getByRole('img')).toBeVisible()
  await app.send('What is this?')
  await app.finished('Seen.')
  await expect(app.conversation.getByRole('img')).toHaveJSProperty('naturalWidth', 1)
  expect(sent().messages[0].content[1].image_url.url).toBe(`data:image/png;base64,${PIXEL}`)
  expect(sent().response_format.json_schema.schema).toEqual({ type: 'object' })

  await app.section('Model')
  await page.getByLabel('Tool choice').selectOption('Call lookup')
  await expect(page.getByLabel('Tool choice')).toHaveValue('Call lookup')
  await page.getByLabel('Send images').click()
  await app.tab('Conversation')
  await app.send('Again')
  await expect(app.conversation.getByText('Seen.')).toHaveCount(2)
  expect([sent().tool_choice.function.name, sent().messages[0].content]).toEqual([
    'lookup',
    expect.stringContaining('cannot be sent'),
  ])
})

test('an unknown price shows as unknown, and once entered it prices the past', async ({
  app,
  agentOn,
  page,
}) => {
  const usage = {
    prompt_tokens: 1e6,
    completion_tokens: 2000,
    prompt_tokens_details: { cached_tokens: 5e5 },
    completion_tokens_details: { reasoning_tokens: 300 },
  }
  await agentOn((response) =>
    stream(response).end(delta({ content: 'Hi.' }) + event({ usage }) + DONE),
  )
  await app.send('Go')
  await app.finished('Hi.')

  await expect(app.inspector).toContainText(
    /1,000,000, 500,000 cached.*2,000, 300 reasoning.*unknown/,
  )
  await expect(page.getByRole('contentinfo')).toContainText('Cost unknown')
  await app.button('Enter a price').click()
  await page.getByLabel('Input', { exact: true }).fill('2')
  await page.getByLabel('Output').fill('10')
  await page.getByLabel('Cached input').fill('1')
  await expectAccessible(page)
  await app.button('Set price').click()

  await expect(page.getByRole('row', { name: /^Session/ })).toContainText('$1.52')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('contentinfo')).toContainText('Cost $1.52')
})

test("Ollama's preflight lets Anthropic's format through", async ({ app, page }) => {
  const rules = anthropicRules()
  const server = await serve(
    (response, body, nth) => stream(response).end(rules.reply(body, nth, []).join('')),
    { allows: OLLAMA_HEADERS },
  )
  await app.visit()
  await app.button('Add connection').click()
  await page.getByLabel('Provider').selectOption('Ollama')
  await page.getByLabel('Base URL').fill(server.baseUrl)
  await page.getByLabel('Format').selectOption('anthropic')

  expect(await verdictOn(app, server.baseUrl)).toMatch(/It works/)
  expect(server.requests[0].url).toBe('/v1/messages')
  await server.close()
})

test('text that has streamed moves to the reasoning when a lone </think> follows it', async ({
  app,
  agentOn,
}) => {
  let finish
  await agentOn((response) => {
    stream(response).write(delta({ content: 'Let me see.' }))
    finish = () => response.end(delta({ content: '\n</think>\n\nFour.' }) + DONE)
  })
  await app.send('Two and two?')
  await expect(app.conversation.getByText('Let me see.')).toBeVisible()
  finish()
  await app.finished('Four.')

  await app.page.reload()
  await expect(app.conversation.getByText('Four.')).toBeVisible()
  await expect(app.conversation.getByText('Let me see.')).toBeHidden()
  await app.conversation.getByText('Reasoning').click()
  await expect(app.conversation.getByText('Let me see.')).toBeVisible()
})
