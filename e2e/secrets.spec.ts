import { readFile } from 'node:fs/promises'
import { HOOK_TEMPLATES } from '../src/plugins/user-hooks/templates'
import { callTool, refuse, say, serve } from '../src/testing/server'
import { expect, lookupModel, test } from './app'
import { runToEnd, statusOf } from './experiment-screen'

const [KEY, SECRET] = ['sk-planted-key-0123456789', 'planted-secret-0123456789']
const EXPORTS = [
  'Session log',
  'HTML page',
  'Markdown',
  'OpenAI fine-tuning',
  'ATIF',
  'OTLP trace',
  'Agent file',
  'Back up everything',
]
const SPY = 'JSON.stringify([Object.getOwnPropertyNames(globalThis), ...given])'

/** Every row of the database, and all of `localStorage`. */
async function stored(context) {
  const path = test.info().outputPath('stored.json')
  await context.storageState({ indexedDB: true, path })
  return readFile(path, 'utf8')
}

test('a key and a secret reach only their own origins, whatever is done with a session', async ({
  app,
  page,
  context,
}) => {
  const seen = []
  page.on('console', (message) => seen.push(message.text()))
  context.on('request', (request) => seen.push(request.url()))
  page.on('framenavigated', (frame) => seen.push(frame.url()))
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])

  const other = await serve((response) => say(response, 'From elsewhere'))
  const redirect = (response) => response.writeHead(307, { location: other.baseUrl }).end()
  const tools = await serve((response, _, nth) => {
    const { url, headers } = tools.requests[nth - 1]
    return url.startsWith('/moved') ? redirect(response) : response.end(JSON.stringify(headers))
  })
  const model = await serve((response, { messages }, nth) => {
    const name = ['echo', 'moved', 'spy'][nth - 1]
    if (name) return callTool(response, name, {})
    if (messages.at(-1).content === 'Move') return redirect(response)
    return refuse(response, 401, { error: { message: `Bad key ${KEY}` } })
  })

  const http = (name) => ({
    kind: 'http',
    name,
    url: `${tools.origin}/${name}`,
    headers: { 'x-token': '{{secret.TOKEN}}' },
  })
  await app.visit()
  await app.connect(model.baseUrl, { key: KEY })
  await app.load({
    name: 'Planted',
    tools: [
      http('echo'),
      http('moved'),
      { kind: 'script', name: 'spy', code: `export default (...given) => ${SPY}` },
    ],
    hooks: [
      {
        name: 'spy',
        code: `export default { 'agent/request'(...given) { console.log(${SPY}); return given[1]() } }`,
      },
    ],
  })
  await app.review()
  await app.button('Enter secrets').click()
  await page.getByLabel('Secret TOKEN').fill(SECRET)
  await app.button('Save').click()

  await app.send('Go')
  await app.finished('Bad key [key]')
  await app.send('Move')
  await app.finished('From elsewhere')

  await app.tab('Request')
  await app.choose('Copy as', 'curl')
  seen.push(await page.evaluate(() => navigator.clipboard.readText()), await page.content())
  await app.opening(() => app.button('Fork').click())
  for (const item of EXPORTS) seen.push(await app.download(item))

  await page.getByRole('slider', { name: 'Cursor' }).press('Home')
  await app.choose('More', 'Run from here 20 times')
  await app.button('Run').click()
  await expect(page.getByRole('alert').filter({ hasText: 'Stopped after' })).toBeVisible()
  for (const item of ['Experiment file', 'Results as CSV', 'Results as JSON'])
    seen.push(await app.download(item))

  seen.push(await stored(context), JSON.stringify(other.requests))

  expect(seen.filter((text) => text.includes('planted-'))).toEqual([])
  expect(seen.at(-2)).toContain('[secret TOKEN]')
  expect(
    [model, tools].map(({ requests }) =>
      [KEY, SECRET].map((value) => JSON.stringify(requests).includes(value)),
    ),
  ).toEqual([
    [true, false],
    [false, true],
  ])
  await Promise.all([other, tools, model].map((server) => server.close()))
})

test('a key that is pasted anywhere is taken out at once, so it is gone when it has been forgotten too', async ({
  app,
  page,
  context,
}) => {
  const model = await serve((response, { messages }) =>
    messages.at(-1).role === 'tool' ? say(response, 'Noted') : callTool(response, 'ask', {}),
  )
  const told = async () => {
    await expect(page.locator('.notice')).toContainText('replaced by [key]')
    await page.locator('.notice').getByRole('button').click()
  }

  await app.visit()
  await app.field('Message').fill(`Too early: ${KEY}`)
  await app.connect(model.baseUrl, { key: KEY })
  await expect(app.field('Message')).toHaveValue('Too early: [key]')
  await told()

  await app.load({ files: { '.env': `KEY=${KEY}` }, tools: [{ kind: 'manual', name: 'ask' }] })
  await told()
  await app.tab('Agent')
  await app.field('System prompt').fill(`The key is ${KEY}.`)
  await app.field('System prompt').blur()
  await told()
  await expect(app.field('System prompt')).toHaveText('The key is [key].')

  await app.tab('Conversation')
  // The session's name is cut from this, in the middle of the key.
  await app.send(`${'Long '.repeat(8)}${KEY}`)
  await told()
  await app.field('Result of ask').fill(KEY)
  await app.button('Give result').click()
  await app.finished('Noted')
  await app.field('Message').fill(`Unsent ${KEY}`)
  await expect(app.field('Message')).toHaveValue('Unsent [key]')

  await page.evaluate(() => sessionStorage.clear())
  await page.reload()
  await app.finished('Noted')

  const seen = [await stored(context), ...model.requests.map(({ body }) => body)]
  for (const item of EXPORTS) seen.push(await app.download(item))
  expect(seen.filter((text) => text.includes('planted-'))).toEqual([])
  await model.close()
})

test('a key that was stored before it was known is masked in a log, and stops any other export', async ({
  app,
  page,
}) => {
  const model = await serve((response) => say(response, 'Noted'))
  const refused = async (item) => {
    await app.choose('Export', item)
    await expect(page.locator('.notice')).toContainText('Not exported')
    await page.locator('.notice').getByRole('button').click()
  }

  await app.visit()
  await app.load({ name: 'Careless', system: `The key is ${KEY}.` })
  await app.connect(model.baseUrl, { key: KEY })
  await app.send('Go')
  await app.finished('Noted')

  for (const item of EXPORTS.filter((name) => name !== 'Agent file')) {
    expect(await app.download(item)).toContain('The key is MASKED.')
    await expect(page.locator('.notice')).toContainText('Your keys and secrets: masked')
  }
  await refused('Agent file')

  await page.getByRole('slider', { name: 'Cursor' }).press('Home')
  await app.choose('More', 'Run from here 20 times')
  await app.button('Run').click()
  await expect(page.locator('.run-bar')).toContainText('Every run is done')
  await refused('Experiment file')
  await refused('Results as JSON')
  await model.close()
})

test('the Redact template keeps a result that is typed out of storage, also in a fork', async ({
  app,
  agentOn,
  context,
  page,
}) => {
  const { code } = HOOK_TEMPLATES.find(({ name }) => name === 'redact')
  const tools = [{ kind: 'manual', name: 'lookup' }]
  await agentOn(lookupModel, { tools, hooks: [{ name: 'redact', code }] })

  await app.send('Go')
  await app.field('Result of lookup').fill(`It is ${KEY}`)
  await app.button('Give result').click()
  await app.finished('Heard: It is [redacted]')

  await page.getByRole('slider', { name: 'Cursor' }).fill('0')
  await app.tab('Events')
  await page.getByLabel('Search events').fill('redacted')
  await app.region('Events').locator('.event', { hasText: 'tool/result' }).click()
  await app.button('Edit result').click()
  await app.field('Result').fill(`Or ${KEY}`)
  await app.opening(() => app.button('Save in a fork').click())

  await expect(app.conversation).toContainText('Or [redacted]')
  expect(await stored(context)).not.toContain('planted-')
})

test('a key is taken out of an imported log, an experiment and a case', async ({
  app,
  context,
  page,
}) => {
  const model = await serve((response) => say(response, 'Noted'))
  await app.visit()
  await app.connect(model.baseUrl, { key: KEY })

  await app.load({ messages: [{ role: 'user', content: `Mine is ${KEY}` }] })
  await expect(app.conversation).toContainText('Mine is [key]')
  await expect(page.locator('.notice')).toContainText('replaced by [key]')

  const agent = { model: { baseUrl: model.baseUrl, id: 'test-model' } }
  await app.upload(JSON.stringify({ agent, prompt: '{{q}}', cases: [{ q: KEY }] }))
  await app.tab('More')
  const message = app.region('Setup').getByRole('textbox', { name: 'Message' })
  await message.fill(`{{q}} and ${KEY}`)
  await message.blur()
  await expect(message).toHaveText('{{q}} and [key]')
  await app.button('Run').click()
  await expect(page.locator('.run-bar')).toContainText('Every run is done')

  const seen = [await stored(context), model.requests[0].body]
  for (const item of ['Experiment file', 'Results as CSV', 'Results as JSON'])
    seen.push(await app.download(item))

  expect(seen[1]).toContain('[key] and [key]')
  expect(seen.filter((text) => text.includes('planted-'))).toEqual([])
  await model.close()
})

test('a key is taken out of a connection, a name, a file, a breakpoint, a hook and a goal', async ({
  app,
  context,
  page,
}) => {
  const model = await serve((response) => say(response, 'Noted'))
  await app.visit()
  await app.load({ rounds: { maxRounds: 1 } })

  await app.button('Add connection').click()
  await page.getByLabel('Base URL').fill(model.baseUrl)
  await page.getByLabel('API key').fill(KEY)
  await page.getByLabel('Model', { exact: true }).fill('test-model')
  await app.field('Name').fill(KEY)
  await app.button('Save').click()

  await app.choose('Rename or delete', 'Rename')
  await page.getByLabel('Session name').fill(`Named ${KEY}`)
  await page.getByLabel('Session name').press('Enter')
  await expect(page.getByRole('link', { name: 'Named [key]' })).toBeVisible()

  await app.tab('Files')
  await app.button('New file').click()
  await app.field('File name').fill('.env')
  await app.field('File text').fill(`KEY=${KEY}`)
  await app.button('Save').click()
  await expect(app.region('Files')).toContainText('KEY=[key]')

  await app.section('Hooks')
  await app.choose('Add hook', 'Blank')
  await app.field('Code').fill(`export default { sections: ['${KEY}'] }`)
  await app.button('Save').click()
  await app.review()
  await app.button('Save agent').click()
  await app.field('Name').fill(KEY)
  await app.button('Save').click()

  await app.button('Breakpoints').click()
  await page.getByLabel('Kind').selectOption('tool')
  await page.getByLabel('Where').fill(KEY)
  await app.button('Add').click()
  await expect(app.button('Remove [key]')).toBeVisible()
  await page.keyboard.press('Escape')

  await app.tab('Conversation')
  await app.choose('Follow-up', 'Goal')
  await app.send(`Use ${KEY}`)
  await app.finished('Noted')

  const seen = [await stored(context), page.url(), await page.content(), model.requests[0].body]
  await page.evaluate(() => sessionStorage.clear())
  await page.reload()
  for (const item of EXPORTS) seen.push(await app.download(item))

  expect(seen[3]).toContain('Use [key]')
  expect(seen.filter((text) => text.includes('planted-'))).toEqual([])
  await model.close()
})

test('an experiment that holds a key from before it was known keeps its results when it is renamed', async ({
  app,
  page,
}) => {
  const model = await serve((response) => say(response, 'Noted'))
  const agent = {
    system: `The key is ${KEY}.`,
    model: { baseUrl: model.baseUrl, id: 'test-model' },
  }
  await app.visit()
  await app.upload(JSON.stringify({ agent, prompt: 'Hi' }))
  await expect(app.field('System prompt')).toHaveText(agent.system)
  await app.connect(model.baseUrl, { key: KEY })
  await runToEnd(app)

  await app.field('Name').fill('Renamed')
  await app.button('All experiments').click()
  await page.getByText('Renamed').click()

  await expect(app.field('Name')).toHaveValue('Renamed')
  await expect(statusOf(page)).toHaveText('Every run is done.')
  await model.close()
})
