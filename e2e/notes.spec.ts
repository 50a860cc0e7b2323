import { readFile } from 'node:fs/promises'
import { assistant, call, result, sidechain, user } from '../src/testing/claude-code-log'
import { jsonl } from '../src/testing/importing'
import { expect, expectAccessible, lookupModel } from './app'
import { test } from './attached'

const sessionOf = (page) => /session=([^&]+)/.exec(page.url())[1]
const noteIn = (app) => app.inspector.getByRole('note')

async function writeNote(app, text) {
  await app.button('Note', app.inspector).click()
  await app.field('Note').fill(text)
  await app.button('Save').click()
  await expect(noteIn(app)).toContainText(text)
}

test('a note on an imported session is written, changed and removed, and survives a reload', async ({
  app,
  page,
}) => {
  const price = { id: 'c', type: 'function', function: { name: 'price', arguments: '{}' } }
  const messages = [
    { role: 'user', content: 'How much?' },
    { role: 'assistant', tool_calls: [price] },
    { role: 'tool', tool_call_id: 'c', content: '500' },
    { role: 'assistant', content: '500 euros.' },
  ]
  await app.visit()
  await app.load({ messages })
  await app.call('price').click()
  const session = sessionOf(page)

  await writeNote(app, 'Euros?')
  await app.button('Change the note', app.inspector).click()
  await expect(app.field('Note')).toHaveValue('Euros?')
  await expectAccessible(page)
  await app.field('Note').fill('These are <b>cents</b>.')
  await page.keyboard.press('Control+Enter')
  await expect(noteIn(app)).toHaveText('Note These are <b>cents</b>.')

  await app.button('Note', app.inspector).click()
  await app.button('Remove').click()
  await expect(noteIn(app)).toBeHidden()
  await app.button('Undo').click()
  await expect(noteIn(app)).toBeVisible()

  await expect(page.getByText('Saved', { exact: true })).toBeVisible()
  await page.reload()
  await app.call('price').click()
  await expect(noteIn(app)).toHaveText('Note These are <b>cents</b>.')
  expect(sessionOf(page)).toBe(session)
})

test("a note is written on a sub-agent in its parent's conversation, and is in the parent's report", async ({
  app,
}) => {
  const log = jsonl([
    user('Fix it', null),
    call('a', 'Fix it', 't', { name: 'Task', input: { prompt: 'Look around' } }),
    ...sidechain('s', [user('Look around', null), assistant('Nothing here.', 'Look around')]),
    result('b', 'a', 't', 'Nothing.'),
    assistant('Done.', 'b'),
  ])
  await app.visit()
  await app.opening(() => app.upload(log, 'run.jsonl'))
  await app.conversation.getByRole('button', { name: /Sub-agent: Look around/ }).click()

  const row = app.conversation.locator('.talk', { hasText: 'Nothing here.' })
  await row.hover()
  await app.button('Note', row).click()
  await app.field('Note').fill('It gave up')
  await app.button('Save').click()

  await expect(row.getByRole('note')).toHaveText('Note It gave up')
  expect(await app.download('HTML page')).toMatch(/In Look around: .*?It gave up.*<h2>Overview/s)
})

test('a note that is written while the agent runs reaches a reader, and never the model', async ({
  app,
  context,
  agentOn,
}) => {
  let release
  const released = new Promise((resolve) => {
    release = resolve
  })
  const server = await agentOn(async (response, body, nth) => {
    if (nth === 2) await released
    lookupModel(response, body)
  })

  await app.send('Look it up')
  await expect(app.call('lookup')).toContainText('Found it')
  await app.call('lookup').click()
  await writeNote(app, 'A wrong query')
  await expect(app.status).toHaveText(/^Running/)

  release()
  await app.finished('Heard: Found it')
  await app.send('Again')
  await expect.poll(() => server.requests.length).toBe(4)
  await expect(app.status).toHaveText('Idle')
  expect(JSON.stringify(server.requests)).not.toContain('wrong query')
  expect(await app.download('OpenAI fine-tuning')).not.toContain('wrong query')

  await test.step('the report begins with it, and leads to its call', async () => {
    const report = await context.newPage()
    await report.setContent(await app.download('HTML page'))

    await expect(report.getByRole('heading', { level: 2 }).first()).toHaveText('Notes')
    await report.getByRole('link', { name: 'Step 1 · lookup' }).click()
    await expect(report.locator(':target')).toContainText(/Found it.*A wrong query/)

    for (const colorScheme of ['light', 'dark'] as const) {
      await report.emulateMedia({ colorScheme })
      await expectAccessible(report)
    }
    await report.close()
  })

  await test.step('the log brings it back', async () => {
    const log = await app.download('Session log')
    await app.opening(() => app.upload(log, 'run.jsonl'))
    await app.call('lookup').first().click()
    await expect(noteIn(app)).toContainText('A wrong query')
  })
})

test('an attached agent takes notes while it is held and after it has ended', async ({
  app,
  page,
  attach,
}, testInfo) => {
  const run = await attach('--pause', '--var', 'order=A-7')
  await page.goto(run.url)
  await expect(app.status).toHaveText('Paused before request')
  await app.breakAt('stop', 'before tool')
  await app.button('Continue').click()
  await expect(app.status).toHaveText(/^Paused before tool/)

  await writeNote(app, 'While held')
  await expect(app.status).toHaveText(/^Paused before tool/)
  await app.button('Continue').click()
  await run.said('Five stars')
  run.stop()
  await run.ended

  expect(JSON.stringify(run.requests)).not.toContain('While held')
  expect(await readFile(testInfo.outputPath('run.jsonl'), 'utf8')).toContain('While held')

  await app.call('A-7').click()
  await writeNote(app, 'Afterwards')
  await expect(page.getByText('Saved', { exact: true })).toBeVisible()
  await page.reload()
  await app.call('A-7').click()
  await expect(noteIn(app)).toContainText('Afterwards')
})
