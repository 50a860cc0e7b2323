import { DONE, delta, stream } from '../src/testing/server'
import { expect, expectAccessible, lookupModel, test } from './app'

test('Enter sends, but not with Shift or in an IME composition, and a draft survives a reload', async ({
  app,
  page,
}) => {
  await app.visit()
  const message = app.field('Message')

  await message.fill('你好')
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await message.press('Shift+Enter')
  await page.reload()
  await expect(message).toHaveValue('你好\n')

  await message.press('Enter')
  await app.finished('scripted demo model')
  await expect(message).toHaveValue('')
})

test('sessions are named, renamed, searched, and deleted with undo', async ({ app, page }) => {
  const links = page.getByRole('navigation').getByRole('link')
  await app.visit()
  await app.send('First things')
  await app.finished('scripted')
  await app.opening(() => app.button('New session').click())
  await expect(links).toHaveText(['Untitled', 'First things'])

  await page.getByLabel('Search sessions').fill('first')
  await app.opening(() => links.click())
  await page.getByLabel('Search sessions').press('Tab')
  await app.choose('Rename or delete', 'Rename')
  await page.getByLabel('Session name').fill('First of all')
  await page.getByLabel('Session name').press('Enter')
  await expect(links).toHaveText(['First of all'])

  await app.choose('Rename or delete', 'Delete')
  await expect(links).toHaveCount(0)
  await app.button('Undo').click()
  await app.finished('First things')
})

test('deleting the open session shows the newest other, also while that one runs', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn((response) => stream(response).write(delta({ content: 'Still going' })))
  await app.send('Go')
  await expect(app.conversation).toContainText('Still going')
  await app.opening(() => app.button('New session').click())

  await app.button('Rename or delete').first().click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(app.conversation).toContainText('Still going')
  await expect(page.getByRole('navigation').getByRole('link')).toHaveText(['Go'])
})

test('a link to a session that is not here says so', async ({ app, page }) => {
  await page.goto('/#session=gone')
  await expect(page.getByRole('alert')).toContainText('not in this browser')
  await expect(app.field('Message')).toBeVisible()
})

test('the conversation follows a stream until the user scrolls up', async ({
  app,
  agentOn,
  page,
}) => {
  let open
  await agentOn((response) => {
    open = stream(response)
    open.write(delta({ content: `Top\n\n${'Line\n\n'.repeat(60)}Middle\n\n` }))
  })
  await app.send('Go')
  await expect(app.conversation.getByText('Middle')).toBeInViewport()

  await app.conversation.getByText('Middle').hover()
  await page.mouse.wheel(0, -5000)
  await expect(app.conversation.getByText('Top', { exact: true })).toBeInViewport()

  open.end(delta({ content: `${'Line\n\n'.repeat(60)}Bottom` }) + DONE)
  await app.finished('Bottom')
  await expect(app.conversation.getByText('Top', { exact: true })).toBeInViewport()
})

test('events are searched and filtered, and selecting one selects it everywhere', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard')

  await app.tab('Events')
  await page.getByLabel('Search events').fill('FOUND IT')
  await page.getByLabel('Filter').selectOption('Tools')
  const rows = app.region('Events').locator('.event')
  await expect(rows).toHaveText([/tool\/output/, /tool\/result/])

  await rows.last().click()
  await expect(app.inspector.getByRole('figure', { name: 'Result' })).toContainText('Found it')
  await expect(app.conversation.locator('[data-selected=true]')).toContainText('lookup')
  await expect(app.region('Timeline').locator('[data-selected=true]')).toHaveAccessibleName(
    'lookup',
  )
})

test('a file can be written by hand, and the agent reads it', async ({ app }) => {
  await app.visit('#example=replan')
  await app.finished('€1380')

  await app.tab('Files')
  await app.button('Edit invoice.txt').click()
  await app.field('File text').fill('Amount: 100 EUR')
  await app.button('Save').click()
  await app.tab('Conversation')
  await app.send('And the invoice now, with tax?')
  await app.finished('comes to €120')
})

test('at phone width the panels become tabs, and nothing overflows', async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 })
  await app.visit('#example=replan')
  await app.finished('€1380')

  await app.tab('Plan')
  await expect(app.region('Plan')).toContainText('3 of 3 done')
  await expect(app.button('Export')).toBeInViewport({ ratio: 1 })
  await expect(app.button('Saved')).toBeInViewport({ ratio: 1 })
  await expect(page.getByTitle('Usage by turn and node')).toHaveCSS('overflow-x', 'hidden')
})

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme })
    await app.visit()
    await expectAccessible(page)

    await app.visit('#example=replan')
    await app.finished('€1380')
    await app.call('calculate').first().click()
    await app.button('Move the cursor here').click()
    await expect(app.field('Arguments')).toBeVisible()
    await expectAccessible(page)

    await app.tab('Agent')
    await app.tab('Request')
    await expectAccessible(page)

    await app.button('Add connection').click()
    await expectAccessible(page)
  })
}

test('the palette runs any command, and opens any session, from the keyboard', async ({
  app,
  page,
}) => {
  async function command(text) {
    await page.keyboard.press('ControlOrMeta+k')
    await page.getByRole('combobox', { name: 'Command' }).fill(text)
    await page.keyboard.press('Enter')
  }
  await app.visit()

  await command('example weather')
  await app.finished('69.8')
  await command('step back')
  await expect(page.getByText('Looking at the past')).toBeVisible()
  await app.opening(() => command('new session'))
  await app.opening(() => command('open weather'))
  await command('add conn')
  await expect(page.getByLabel('Base URL')).toBeVisible()
})
