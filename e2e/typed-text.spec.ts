import { expect, lookupModel, test } from './app'

/** Does something that must ask before it drops text, and answers the question. */
async function answering(page, answer, action) {
  const asked = page.waitForEvent('dialog').then((question) => question[answer]())
  await Promise.all([asked, action()])
}

async function finishedRun({ app, agentOn }, agent) {
  const server = await agentOn(lookupModel, agent)
  await app.send('Go')
  await app.finished('Heard')
  return server
}

const cursor = (page) => page.getByRole('slider', { name: 'Cursor' })

test('whatever would close an Inspector edit asks first, but only once text is typed', async ({
  app,
  agentOn,
  page,
}) => {
  await finishedRun({ app, agentOn })
  const inspectMessage = () => app.button('Inspect', app.conversation.locator('.bubble')).click()
  await app.call('lookup').click()
  await app.button('Edit result').click()
  await inspectMessage()
  await expect(app.button('Edit text')).toBeVisible()

  await app.call('lookup').click()
  await app.button('Edit result').click()
  await app.field('Result').fill('Typed')
  const url = page.url()

  for (const leave of [
    inspectMessage,
    () => app.button('Step back').click(),
    () => app.button('Play back').click(),
    () => app.button('Fork').click(),
    () => app.button('New session').click(),
    () => app.button('Experiments').click(),
  ]) {
    await answering(page, 'dismiss', leave)
    await expect(app.field('Result')).toHaveValue('Typed')
  }
  await expect(page).toHaveURL(url)
  await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(1)

  await answering(page, 'accept', () => app.button('Step back').click())
  await expect(app.field('Result')).toBeHidden()
  await expect(page.getByRole('contentinfo')).toContainText('Saved')
})

test('no message is sent while an edit is open, and neither text is lost', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests, sent } = await finishedRun({ app, agentOn })
  await app.button('Edit reply').click()
  await app.field('Reply').fill('Typed')

  await app.send('Again')
  await expect(page.getByRole('alert')).toContainText('Finish or cancel your edit in the Inspector')
  await expect(app.field('Message')).toHaveValue('Again')
  expect(requests).toHaveLength(2)

  await app.button('Save').click()
  await app.button('Send').click()
  await expect(page.getByRole('contentinfo')).toContainText('4 steps')
  expect(sent(2).messages.slice(-2)).toMatchObject([{ content: 'Typed' }, { content: 'Again' }])
})

test('a file keeps its text behind another tab, and a second file opens with its own', async ({
  app,
  page,
}) => {
  await app.visit()
  await app.load({ files: { a: 'File A', b: 'File B' } })
  await app.tab('Files')
  await app.button('Edit a').click()
  await app.field('File text').fill('Typed')

  await app.tab('Conversation')
  await app.tab('Files')
  await answering(page, 'dismiss', () => app.button('Edit b').click())
  await expect(app.field('File text')).toHaveValue('Typed')

  await answering(page, 'accept', () => app.button('Edit b').click())
  await expect(app.field('File name')).toHaveValue('b')
  await expect(app.field('File text')).toHaveValue('File B')
})

test('a prompt typed in the past waits for Save in a fork or Cancel', async ({
  app,
  agentOn,
  page,
}) => {
  await finishedRun({ app, agentOn }, { system: 'Old' })
  await cursor(page).fill('1')
  await app.tab('Agent')
  await app.field('System prompt').fill('Typed')

  await app.tab('Conversation')
  await app.tab('Agent')
  await answering(page, 'dismiss', () => app.button('Back to now').click())
  await expect(app.field('System prompt')).toHaveText('Typed')

  await app.button('Cancel').click()
  await app.button('Back to now').click()
  await expect(app.field('System prompt')).toHaveText('Old')
})

test('a dialog with typed text survives a stray click, and Escape asks', async ({ app, page }) => {
  await app.visit()
  await app.button('Add connection').click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.mouse.click(5, 5)
  await expect(page.getByRole('dialog')).toBeHidden()

  await app.button('Add connection').click()
  await page.getByLabel('API key').fill('typed')
  await page.mouse.click(5, 5)
  await answering(page, 'dismiss', () => page.keyboard.press('Escape'))
  await expect(page.getByLabel('API key')).toHaveValue('typed')

  await answering(page, 'accept', () => app.button('Close').click())
  await expect(page.getByRole('dialog')).toBeHidden()
})

test('the layout waits for an open edit when the window becomes narrow', async ({
  app,
  agentOn,
  page,
}) => {
  await finishedRun({ app, agentOn })
  await app.button('Edit reply').click()
  await app.field('Reply').fill('Typed')

  await page.setViewportSize({ width: 800, height: 720 })
  await app.field('Reply').press('!')
  await app.button('Save').click()

  await expect(page.getByRole('tab', { name: 'Inspector' })).toBeVisible()
  await expect(app.conversation).toContainText('Typed!')
})

test('a half-typed condition outlives a click elsewhere', async ({ app, page }) => {
  await app.visit()
  await app.button('Breakpoints').click()
  await page.getByLabel('Kind').selectOption('condition')
  await page.getByLabel('Where').fill('step > 2')
  await app.field('Message').click()

  await app.button('Breakpoints').click()
  await app.button('Add').click()
  await expect(app.button('Remove step > 2')).toBeVisible()
  await expect(page.getByLabel('Where')).toHaveValue('')
})
