import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import sirv from 'sirv'
import { ANSWER, ASKED, claudeLine, SAMPLES, withSubAgent } from '../src/testing/foreign-logs'
import { jsonl } from '../src/testing/importing'
import { callTool, say, serve } from '../src/testing/server'
import { appOn, expect, expectAccessible, test } from './app'

const CLAUDE = jsonl(SAMPLES['Claude Code'].records)
const sessions = (app) => app.page.getByRole('navigation', { name: 'Sessions' }).getByRole('link')

async function downloadWith(app, { scope, format, masks = '' }) {
  const started = app.page.waitForEvent('download')
  await app.choose('Export', 'With forks or masks…')
  await app.page.getByLabel('Sessions', { exact: true }).last().selectOption(scope)
  await app.page.getByLabel('Format').selectOption(format)
  await app.field('Strings to mask').fill(masks)
  await app.button('Download').click()
  return readFile(await (await started).path(), 'utf8')
}

test('a Claude Code log opens, and runs on from the middle with its recorded results', async ({
  app,
  page,
}) => {
  const server = await serve((response, { messages }) =>
    messages.at(-1).role === 'tool'
      ? say(response, `Heard: ${messages.at(-1).content}`)
      : callTool(response, 'weather', { city: '東京' }),
  )
  await app.visit()
  await app.connect(server.baseUrl)
  await app.opening(() => app.upload(CLAUDE, 'log.jsonl'))

  await app.finished(ANSWER)
  await expect(page.getByText('Imported from Claude Code')).toContainText(
    '3 messages, 1 call, 1 result, 1 other record. It lacks the system prompt, tool schemas',
  )
  await expectAccessible(page)

  await test.step('the banner takes one line until it is opened', async () => {
    const isCut = () =>
      page.getByText('Imported from').evaluate((text) => text.scrollWidth > text.clientWidth)

    expect(await isCut()).toBe(true)
    await app.button('The whole banner').click()
    expect(await isCut()).toBe(false)
  })

  await app.call('weather').click()
  await app.opening(() => app.button('Fork here').click())
  await app.button('Continue').click()
  await expect(app.inspector).toContainText('There is no model to ask yet')

  await app.choose('Connect a model', 'test-model')
  await app.button('Continue').click()
  await app.finished('Heard: Rain')
  await expect(page.locator('footer')).not.toContainText('min')
  await server.close()
})

test('a log can be dropped or pasted', async ({ app, page }) => {
  const deliver = (kind) =>
    page.evaluate(
      ([kind, text]) => {
        const data = new DataTransfer()
        if (kind === 'drop') data.items.add(new File([text], 'log'))
        else data.setData('text/plain', text)
        const event =
          kind === 'drop'
            ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
            : new ClipboardEvent(kind, { clipboardData: data, bubbles: true })
        document.body.dispatchEvent(event)
      },
      [kind, CLAUDE],
    )
  await app.visit()

  for (const kind of ['drop', 'paste']) {
    await app.opening(() => deliver(kind))
    await app.finished(ANSWER)
  }
})

test('the inspector shows how our request differs from the original', async ({ app }) => {
  const [first] = SAMPLES.pairs.records
  const messages = first.request.messages.with(1, {
    role: 'user',
    name: 'only-theirs',
    content: ASKED,
  })
  await app.visit()
  await app.upload(jsonl([{ ...first, request: { ...first.request, messages } }]))

  await app
    .region('Timeline')
    .getByRole('button', { name: /request/i })
    .first()
    .click()
  await app.tab('Diff')
  await expect(app.inspector).toContainText('only-theirs')
})

test('each of several files gets its own result, and a new session has a model to ask', async ({
  app,
  page,
}) => {
  const files = {
    'notes.txt': 'Only notes',
    'log.jsonl': CLAUDE.replace('\n', '\n{"type":"assi\n'),
  }
  await app.visit()

  const chooser = page.waitForEvent('filechooser')
  await app.button('Import').click()
  await (await chooser).setFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    })),
  )

  await expect(page.getByRole('alert')).toHaveText(
    /^Could not import notes.txt. The file is not JSON.*\slog.jsonl: Imported 1 session. 1 record could not be read./,
  )
  await expect(page.getByText('Imported from Claude Code')).toContainText('1 record could not be')
  await expect(sessions(app)).toHaveCount(2)

  await app.opening(() => app.button('New session').click())
  await expect(app.button('Demo model (scripted)')).toBeVisible()
})

async function folderWith(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true })
    await writeFile(join(folder, path), content)
  }
  return folder
}

test('a sub-agent in a dropped folder is tied to its call, and goes and comes with its parent', async ({
  app,
  page,
}, info) => {
  const folder = await folderWith(info.outputPath('run'), { ...withSubAgent(), 'notes.md': '# Hi' })
  const scout = sessions(app).filter({ has: page.getByRole('img', { name: 'Sub-agent' }) })
  await app.visit()
  // A drop is lost if the element under it is replaced during the drag.
  await expect(app.region('Overview')).toBeVisible()

  const protocol = await page.context().newCDPSession(page)
  const data = { items: [], files: [folder], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await protocol.send('Input.dispatchDragEvent', { type, x: 600, y: 200, data })

  await expect(page.getByRole('alert')).toContainText(
    'Imported 1 session and 1 sub-agent. Left out 1 file that could not be read as a log: run/notes.md.',
  )
  await expect(scout).toHaveText('Scout')

  await app.region('Conversation').getByRole('link', { name: 'Sub-agent: Scout' }).click()
  await app.finished('I see a wren.')
  await expectAccessible(page)
  await app.button('Back to its call').click()
  await expect(app.inspector).toContainText('A wren.')
  expect(await app.download('Session log')).toContain('I see a wren.')

  await page.locator('.session-row', { hasText: 'Lead' }).getByRole('button').click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(scout).toBeHidden()
  await app.button('Undo').click()
  await expect(scout).toBeVisible()
})

test('a folder of many logs is listed to choose from', async ({ app, page }, info) => {
  const others = Array.from({ length: 25 }, (_, n) => [
    `other/${n}.jsonl`,
    jsonl([{ role: 'user', content: `Question ${n}` }]),
  ])
  const files = { ...withSubAgent(), ...Object.fromEntries(others) }
  await app.visit()

  const chooser = page.waitForEvent('filechooser')
  await app.button('Import a folder').click()
  await (await chooser).setFiles(await folderWith(info.outputPath('projects'), files))

  await expect(page.getByRole('dialog').getByRole('checkbox')).toHaveCount(26)
  await expectAccessible(page)
  await page.getByLabel('Search logs').fill('lead')
  await page.getByRole('checkbox', { name: /^Lead/ }).check()
  await app.button('Import 1 log').click()

  await app.finished('It is a wren.')
  await expect(sessions(app)).toHaveText(['Lead', 'Scout', 'Untitled'])

  await expect(page.getByRole('alert')).toContainText('1 sub-agent')
  await app.opening(() => app.upload(CLAUDE))
  await expect(page.getByRole('alert')).toBeHidden()
})

test('a 100 MB log shows its progress, can be cancelled, and imports', async ({
  app,
  page,
}, info) => {
  const path = info.outputPath('big.jsonl')
  const lines = Array.from({ length: 5000 }, (_, n) =>
    claudeLine(`u${n}`, `u${n - 1}`, {
      role: n % 2 ? 'assistant' : 'user',
      content: `Message ${n}. ${'word '.repeat(4000)}`,
    }),
  )
  await writeFile(path, jsonl(lines))
  await app.visit()

  async function start() {
    const chooser = page.waitForEvent('filechooser')
    await app.button('Import').click()
    await (await chooser).setFiles(path)
    await expect(page.getByRole('progressbar', { name: 'Import' })).toBeVisible()
  }

  await start()
  await app.button('Cancel').click()
  await expect(page.getByText('was cancelled')).toBeVisible()
  await expect(sessions(app)).toHaveCount(1)

  await start()
  await app.finished('Message 4999.')
})

test('the exported page shows the run offline, and loads nothing', async ({ app, context }) => {
  await app.visit('#example=trip')
  await app.finished('is cheaper')
  const html = await app.download('HTML page')

  const page = await context.newPage()
  const requests = []
  page.on('request', (request) => requests.push(request.url()))
  await page.setContent(html)

  await expect(page.getByText('is cheaper').last()).toBeVisible()
  await expect(page.getByRole('img', { name: 'Plan' })).toContainText('prague', {
    ignoreCase: true,
  })
  await expect(page.getByTitle('Model request').first()).toBeVisible()
  await expectAccessible(page)
  expect(requests).toEqual([])
})

test('a fork family is masked and exported, and a backup restores in another browser', async ({
  app,
  browser,
}) => {
  await app.visit('#example=weather')
  await app.finished('69.8')
  await app.opening(() => app.button('Fork').click())

  const family = await downloadWith(app, { scope: 'family', format: 'jsonl', masks: 'graz' })
  expect([family.match(/"type":"session"/g).length, /graz/i.test(family)]).toEqual([2, false])

  const backup = await app.download('Back up everything')
  const other = appOn(await browser.newPage())
  await other.visit()
  await other.upload(backup)

  await other.finished('69.8')
  await expect(sessions(other)).toHaveCount(3)
  await other.page.close()
})

test('each mask is counted, and one that is found nowhere can be corrected', async ({
  app,
  page,
}) => {
  await app.visit('#example=weather')
  await app.finished('69.8')

  const text = await downloadWith(app, { scope: 'session', format: 'openai', masks: 'GRAZ\nGrz' })
  const notice = page.getByRole('dialog').getByRole('alert')

  await expect(notice).toContainText(/“GRAZ”: masked \d times\.\s“Grz”: 0 found/)
  expect(text).not.toMatch(/graz/i)
  await expectAccessible(page)

  await app.field('Strings to mask').fill('GRAZ')
  await app.button('Download').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(page.getByRole('alert')).toHaveText(/^Downloaded\.\s“GRAZ”: masked \d times\.$/)
})

test('a file is not named after words that were edited out', async ({ app, page, agentOn }) => {
  await agentOn((response) => say(response, 'Noted'))
  await app.send('Alice owes money')
  await app.finished('Noted')

  await app.tab('Events')
  await page.getByLabel('Search events').fill('Alice')
  await app.region('Events').locator('.event', { hasText: 'user/message' }).click()
  await app.button('Edit text').click()
  await app.field('Text').fill('A client owes money')
  await app.button('Save', app.inspector).click()
  await app.finished('A client')

  for (const [item, name] of [
    ['Session log', 'a-client-owes-money.jsonl'],
    ['Markdown', 'a-client-owes-money.md'],
    ['Agent file', 'agent.json'],
  ]) {
    const started = page.waitForEvent('download')
    await app.choose('Export', item)
    expect((await started).suggestedFilename()).toBe(name)
  }
})

test('stepwell FILE opens that log', async ({ app, page }, info) => {
  const path = info.outputPath('log.jsonl')
  await writeFile(path, CLAUDE)
  const child = spawn('node', ['dist/cli/main.js', path, '--port', '0'])

  try {
    const [line] = await once(child.stdout, 'data')
    await page.goto(/http\S+/.exec(line)[0])
    await app.finished(ANSWER)
  } finally {
    child.kill()
  }
})

test.describe(() => {
  test.use({ serviceWorkers: 'allow' })

  test('the app works under a sub-path, and with its host gone', async ({ app, page }) => {
    const server = createServer(sirv('dist')).listen(0, '127.0.0.1')
    await once(server, 'listening')
    const url = `http://localhost:${server.address().port}/app/`

    await page.goto(url)
    await page.waitForFunction(() => navigator.serviceWorker.controller)
    server.close().closeAllConnections()

    await page.goto('about:blank')
    await page.goto(`${url}#example=trip`)
    await app.finished('is cheaper')
  })
})
