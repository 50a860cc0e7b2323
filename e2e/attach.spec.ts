import { expect, expectAccessible } from './app'
import { test } from './attached'

test("the user's agent is held, edited, run again and stopped", async ({
  app,
  page,
  context,
  attach,
}) => {
  const { button, status, conversation, inspector, field } = app
  const run = await attach('--pause', '--var', 'order=A-7')
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.goto(run.url)

  await test.step('it waits before its first request', async () => {
    await expect(status).toHaveText('Paused before request')
    await expect(conversation).toContainText('Where is A-7?')
    expect([run.requests, page.url()]).toEqual([[], expect.not.stringContaining('attach=')])
    await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(1)
  })

  await test.step('a prompt and a description are changed, and can be taken home', async () => {
    await app.section('Tools')
    await field('System prompt').fill('Give prices in cents.')
    await button('Edit find').click()
    await field('Description').fill('Finds one order.')
    await button('Save').click()

    await button('What I changed').click()
    await expect(page.locator('del, ins')).toHaveText(['euros', 'cents', 'an', 'one'])
    await button('Copy as a word diff').click()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
      'System prompt\nGive prices in [-euros-]{+cents+}.\n',
    )
    await expectAccessible(page)
    await button('Close').click()
    await app.tab('Conversation')
  })

  await test.step('a call is changed before the agent sees it, also after a reload', async () => {
    await app.breakAt('condition', "stop === 'before tool' && tool === 'find'")
    await button('Continue').click()
    await expect(status).toHaveText(/^Paused before tool/)
    expect(run.sent(0)).toMatchObject({
      messages: [{ content: 'Give prices in cents.' }, {}],
      tools: [{ function: { description: 'Finds one order.' } }],
    })

    await page.reload()
    await field('Arguments').fill('{"order": "B-2"}')
    await app.breakAt('stop', 'before request')
    await button('Continue').click()
    await expect(status).toHaveText('Paused before request')
    await run.said('find B-2')
  })

  await test.step('a result is changed, and the inspector shows what went out', async () => {
    await app.call('B-2').click()
    await button('Edit result').click()
    await field('Result').fill('It is lost')
    await button('Save').click()
    await expect(app.call('B-2')).toContainText('It is lost')
    await button('Continue').click()
    await run.said('Heard: It is lost')
    await expect(conversation).toContainText('Thanks')
    await expect(status).toHaveText('Paused before request')
    expect(run.sent(1).messages[0].content).toBe('Give prices in cents.')

    await app.call('B-2').click()
    await app.tab('Request')
    await button('Copy body').click()
    const copied = await page.evaluate(() => navigator.clipboard.readText())
    expect(JSON.parse(copied)).toEqual(run.sent(0))
    await app.tab('Summary')
  })

  await test.step('a rerun asks first, and the recording answers its earlier steps', async () => {
    await app.call('B-2').click()
    await button('Edit arguments').click()
    await field('Arguments').fill('{"order": "C-3"}')

    page.once('dialog', (question) => question.dismiss())
    await button('Rerun from here').click()
    await expect(inspector).toContainText('not started again')

    page.once('dialog', (question) => question.accept())
    await app.opening(() => button('Rerun from here').click())
    await run.said('find C-3')
    await expect(status).toHaveText('Paused before request')
    expect(run.requests).toHaveLength(2)
  })

  await test.step('the user answers for the model', async () => {
    await button('Answer for the model').click()
    await field('Reply').fill('It comes on Tuesday')
    await button('Save').click()
    await button('Continue').click()
    await run.said('It comes on Tuesday')
    expect(run.requests).toHaveLength(2)
  })

  await test.step('Run again keeps the breakpoints, and not the edits', async () => {
    await button('All runs').click()
    await field('order').fill('E-5')
    await button('Run again').click()
    await expect(conversation).toContainText('Where is E-5?')
    await expect(status).toHaveText('Paused before request')
    await button('Continue').click()
    await expect(status).toHaveText(/^Paused before tool/)
    expect(run.sent(2).messages[0].content).toBe('Give prices in euros.')
  })

  await test.step('a run that is over can be given a price', async () => {
    await page.getByRole('link', { name: 'Run 2: Where is A-7?' }).click()
    await page
      .getByRole('contentinfo')
      .getByRole('button', { name: /tokens in/ })
      .click()
    await page.getByText('Price of').click()
    for (const rate of ['Input', 'Output']) await page.getByLabel(rate, { exact: true }).fill('1')
    await button('Set price').click()
    await expect(button('Set price')).toBeHidden()
    await expect(page.getByRole('alert')).toBeHidden()

    await button('Close').click()
    await page.getByRole('link', { name: 'Run 3: Where is E-5?' }).click()
    await expect(status).toHaveText(/^Paused before tool/)
  })

  await test.step('Stop ends the command, and leaves ordinary sessions', async () => {
    await button('Stop').click()
    await run.ended
    await expect(page.getByText('Attached to')).toBeHidden()
    await expect(status).toHaveText('Idle')

    await page.getByRole('link', { name: 'Run 2: Where is A-7?' }).click()
    await expect(conversation).toContainText('It comes on Tuesday')
    await app.opening(() => button('Fork').click())
  })
})

test('the Attach screen fills in a command, and two tabs follow its run to where it pauses', async ({
  app,
  page,
  context,
  attach,
}) => {
  await app.visit()
  await app.button('Attach').click()
  await expect(page.getByText('Nothing is attached now.')).toBeVisible()

  const run = await attach()
  const second = await context.newPage()
  await second.goto(run.url)
  await expect(second.getByRole('textbox', { name: 'order' })).toBeVisible()

  await app.field('order').fill('D-4; echo')
  await expectAccessible(page)
  await page.getByLabel('Pause before the first request').check()
  await app.button('Run').click()
  await expect(second.getByRole('heading', { name: 'Where is D-4; echo?' })).toBeVisible()

  await app.breakAt('condition', "stop === 'after response' && reply === 'Five stars'")
  await app.button('Continue').click()
  for (const tab of [page, second])
    await expect(tab.getByRole('heading', { name: 'Rate the chat' })).toBeVisible()

  await second.getByRole('button', { name: 'Continue' }).click()
  expect((await run.ended).code).toBe(0)
  await app.finished('Five stars')
  await expect(page.getByRole('link', { name: 'Where is D-4; echo?' })).toHaveCount(1)

  await app.button('Attach').click()
  await expect(page.getByRole('list', { name: 'Runs' })).toContainText('exit code 0')

  await page.route('**/stepwell-version', (route) => route.fulfill({ status: 404 }))
  await page.goto(run.url)
  await page.reload()
  await expect(page.getByText('is a static site')).toBeVisible()
})

test('a prompt with a clock in it keeps what is typed, and its clock goes on', async ({
  app,
  page,
  context,
  attach,
}) => {
  const { button, field, status } = app
  const run = await attach('--pause', '--var', 'order=T-1')
  const other = await context.newPage()
  for (const tab of [other, page]) await tab.goto(run.url)

  await app.breakAt('condition', "stop === 'before request' || stop === 'after response'")
  await button('Continue').click()
  await expect(status).toHaveText('Paused after response')
  await expect(button('Edit reply')).toBeVisible()
  await expect(button('Delete reply')).toBeHidden()
  await expect(page.getByRole('region', { name: 'Plan' })).toBeHidden()

  await app.tab('Agent')
  await field('System prompt').fill('Use {{cents}}. It is 2 pm.')
  await other.getByRole('button', { name: 'Continue', exact: true }).click()
  await expect(status).toHaveText('Paused before request')
  await expect(field('System prompt')).toHaveText('Use {{cents}}. It is 2 pm.')

  await button('Continue').click()
  await expect(status).toHaveText('Paused after response')
  expect(run.sent(1).messages[0].content).toBe('Use {{cents}}. It is 4 pm.')
  await expect(field('System prompt')).toHaveText('Use {{cents}}. It is 4 pm.')
})

test('the page opens on the conversation, and not on a side request before it', async ({
  app,
  page,
  attach,
}) => {
  await page.goto((await attach()).url)
  await app.field('order').fill('titled')
  await app.button('Run').click()

  await expect(page.getByRole('navigation')).toContainText('Side requests')
  await expect(page.getByRole('heading', { name: 'Where is titled?' })).toBeVisible()
})
