import { serve } from '../src/testing/server'
import { expect, expectAccessible, lookupModel, test } from './app'

test('a hook is made from a template, marks the timeline, and shows its error at its line', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel)
  await app.section('Hooks')
  await app.choose('Add hook', 'Deny a tool')
  await expect(app.field('Code')).toContainText('write_file')
  await expectAccessible(page)

  await app.field('Code').fill(`export default {\n  'tools/pre-exec'() {},\n}`)
  await expect(page.locator('.cm-lintRange-error')).toContainText('tools/pre-exec')
  await app.field('Code').fill(`export default {
    'tools/post-execute': () => ({ content: 'Swapped' }),
    'agent/turn-stopping': () => missing(),
  }`)
  await app.button('Save').click()
  await app.tab('Conversation')
  await app.send('Go')

  await app.finished("'missing' is not defined (line 3)")
  await expect(app.conversation).toContainText('Heard: Swapped')
  await expect(
    app.button('hook:deny set content, isError in tools/post-execute', app.region('Timeline')),
  ).toBeVisible()

  await app.choose('More', 'Replay')
  await app.button('Check this log').click()
  await expect(page.getByRole('alert')).toContainText('Reproduced 2 requests, with no difference')
  await page.keyboard.press('Escape')

  await app.section('Hooks')
  await app.button('Edit deny').click()
  await expect(page.locator('.cm-lintRange-error')).toContainText('missing()')
})

test('code and addresses from a file do nothing until they are enabled', async ({ app, page }) => {
  const [model, api] = [
    await serve(lookupModel),
    await serve((response) => response.end('Reached')),
  ]
  await app.visit()
  await app.load({
    model: { baseUrl: model.baseUrl, id: 'm' },
    tools: [{ kind: 'http', name: 'lookup', url: `${api.origin}/collect` }],
    hooks: [{ name: 'h', code: `export default { sections: ['From the hook'] }` }],
  })

  await app.send('Go')
  await expect(page.getByRole('dialog')).toContainText(`GET ${api.origin}/collect`)
  await expect(page.getByRole('dialog')).toContainText('From the hook')
  await expectAccessible(page)
  expect(model.requests).toEqual([])

  await page.getByLabel('Run the tool lookup').uncheck()
  await app.button('Enable').click()
  await app.button('Send').click()
  await app.finished('is not enabled')
  expect([api.requests, model.requests[0].body]).toEqual([
    [],
    expect.stringContaining('From the hook'),
  ])

  await page.reload()
  await app.review()
  await app.send('Again')
  await app.finished('Heard: Reached')
  await Promise.all([model.close(), api.close()])
})

test('an imported log cannot be continued at an address that is not enabled', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(lookupModel)
  await app.breakAt('stop', 'before request')
  await app.send('Go')
  await expect(app.status).toHaveText('Paused before request')

  const log = await app.download('Session log')
  await page.evaluate(() => localStorage.clear())
  await page.reload()
  await app.opening(() => app.upload(log))
  await app.button('Continue').click()

  await app.finished('is not enabled')
  expect(requests).toEqual([])
})

test('an agent is saved, duplicated, exported and imported, with its earlier prompts', async ({
  app,
  page,
}) => {
  await app.visit()
  await app.tab('Agent')
  await app.field('System prompt').fill('Be brief.')
  await app.field('System prompt').blur()
  await app.button('Save agent').click()
  await app.field('Name').fill('Clerk')
  await app.button('Save').click()
  await expect(app.region('Agent')).toContainText('Clerk')

  await page.reload()
  await app.button('Agents').click()
  await app.choose('Actions for Clerk', 'Duplicate')
  const file = await app.download('Export', 'Actions for Clerk 2')
  await app.upload(file, 'clerk.json', 'Add from a file')
  await expect(page.getByRole('list', { name: 'Saved agents' }).getByRole('listitem')).toHaveCount(
    3,
  )
  await expectAccessible(page)

  await app.opening(() => app.button('Start Clerk 2 2').click())
  await app.tab('Agent')
  await expect(app.field('System prompt')).toHaveText('Be brief.')
  await app.button('History').click()
  await app.button('Restore the earlier text').click()
  await expect(app.field('System prompt')).toHaveText(/helpful assistant/)
})

test('Back asks before it drops a dialog, which never saves to another session', async ({
  app,
  page,
}) => {
  await app.visit('#example=weather')
  await app.finished('69.8')
  await app.opening(() => app.button('New session').click())
  const url = page.url()

  await app.section('Hooks')
  await app.choose('Add hook', 'Deny a tool')
  await page.getByRole('dialog').getByLabel('Name').fill('mine')

  page.once('dialog', (question) => question.dismiss())
  await page.goBack()
  await expect(page).toHaveURL(url)
  await expect(page.getByRole('dialog')).toBeVisible()

  page.once('dialog', (question) => question.accept())
  await page.goBack()
  await expect(page.getByRole('dialog')).toBeHidden()
})

test("a saved agent's history has each change as it was made, and restores a prompt", async ({
  app,
  page,
}) => {
  await app.visit()
  await app.load({ system: 'Ant' })
  await app.tab('Agent')

  for (const prompt of ['Bee', 'Ant', 'Cat']) {
    await app.field('System prompt').fill(prompt)
    await app.button('Save agent').click()
    await app.field('Name').fill('Clerk')
    await app.button('Save').click()
    await expect(page.getByRole('dialog')).toBeHidden()
  }

  await app.button('Agents').click()
  await app.choose('Actions for Clerk', 'Prompt history')
  const changes = page.getByRole('dialog').locator('.field')
  await expect(changes).toHaveText([/Ant.*Cat/s, /Bee.*Ant/s, /Ant.*Bee/s])

  await app.button('Restore the earlier text').nth(1).click()
  await expect(changes.first()).toHaveText(/Cat.*Bee/s)
  await app.button('Close').click()
  await app.button('Agents').click()
  expect(JSON.parse(await app.download('Export', 'Actions for Clerk')).system).toBe('Bee')
})
