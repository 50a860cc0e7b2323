import { delta, say, stream } from '../src/testing/server'
import { appOn, expect, test } from './app'

async function anotherTab({ page }) {
  const tab = appOn(await page.context().newPage())
  await tab.page.goto(page.url())
  await expect(tab.button('Take over')).toBeVisible()
  return tab
}

test('a session that another tab deletes stops, says so, and can be kept as a fork', async ({
  app,
  agentOn,
  page,
}) => {
  let isCutOff = false
  await agentOn((response, _, nth) => {
    if (nth > 1) return say(response, 'Again')
    stream(response).write(delta({ content: 'So far' }))
    response.on('close', () => {
      isCutOff = true
    })
  })
  await app.send('Go')
  await expect(app.conversation).toContainText('So far')

  const second = await anotherTab(app)
  await second.choose('Rename or delete', 'Delete')
  await expect(page.getByRole('alert')).toContainText('This session has been deleted')
  await expect(page.getByRole('contentinfo')).toContainText('Deleted')
  await expect.poll(() => isCutOff).toBe(true)

  await app.send('More')
  await expect(page.getByRole('alert').last()).toContainText('Fork it to go on')
  await expect(app.field('Message')).toHaveValue('More')

  await app.opening(() => app.button('Fork').click())
  await page.reload()
  await app.finished('So far')
})

test('of three tabs, Take over moves the session to the one that asked', async ({ app }) => {
  await app.visit('#example=weather')
  await app.finished('69.8')
  const [second, third] = [await anotherTab(app), await anotherTab(app)]

  await third.button('Take over').click()
  await expect(third.page.getByRole('contentinfo')).toContainText('Saved')
  for (const { button } of [app, second]) await expect(button('Take over')).toBeEnabled()
})

test('a second tab follows an experiment, and edits what the first has made of it', async ({
  app,
  page,
}) => {
  await app.visit()
  await app.upload(JSON.stringify({ name: 'First', prompt: 'Hi', repeats: 1 }))
  await expect(app.field('Name')).toHaveValue('First')
  const second = await anotherTab(app)
  await expect(second.button('Run')).toBeDisabled()

  await app.tab('More')
  await second.tab('More')
  await page.getByLabel('Repeats').fill('7')
  await expect(second.page.getByLabel('Repeats')).toHaveValue('7')
  await second.button('Take over').click()
  await expect(second.button('Take over')).toBeHidden()
  await second.field('Name').fill('Second')

  await expect(app.field('Name')).toHaveValue('Second')
  await page.reload()
  await app.tab('More')
  await expect(page.getByLabel('Repeats')).toHaveValue('7')

  await app.choose('More', 'Delete')
  await app.button('Delete experiment').click()
  await expect(second.page.getByRole('alert')).toContainText('has been deleted')
})
