import { expect, expectAccessible } from './app'
import { test } from './attached'
import { allDone, cellOf, headerOf, runToEnd } from './experiment-screen'

test("an edit is tested on the user's own agent, and in the browser once that has gone", async ({
  app,
  page,
  attach,
}) => {
  const { button, field, status } = app
  const run = await attach('--pause', '--var', 'order=A-7')

  await page.goto(run.url)
  await expect(status).toHaveText('Paused before request')
  await app.breakAt('stop', 'after tool')
  await button('Continue').click()
  await expect(status).toHaveText(/^Paused after tool/)

  await test.step('it asks once, and the recording answers the first step of each run', async () => {
    await app.call('A-7').click()
    await button('Edit arguments').click()
    await field('Arguments').fill('{"order": "C-3"}')
    await button('Test 20 times').click()
    await expect(page.getByText('Your real tools run each time.')).toBeVisible()

    await app.tab('More')
    await page.getByRole('spinbutton', { name: 'Repeats' }).fill('2')
    await button('Run').click()
    await expect(page.getByRole('dialog', { name: 'Start this command 4 times?' })).toContainText(
      'support-agent.mjs A-7',
    )
    await button('Allow and run').click()
    await allDone(page)

    const heard = run.requests.map((_, index) => run.sent(index).messages.at(-1).content)
    expect(heard.filter((text) => /A-7|C-3/.test(text))).toEqual([
      'Where is A-7?',
      ...Array(2).fill(['A-7 has been sent', 'C-3 has been sent']).flat(),
    ])
    expect(run.output()).not.toContain('C-3')
    await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(1)
    await expectAccessible(page)
  })

  await test.step('with the process gone, it says so and goes on in a copy', async () => {
    run.stop()
    await expect(page.getByText('since its stepwell attach is not connected')).toBeVisible()
    await page.getByRole('spinbutton', { name: 'Repeats' }).fill('3')
    await expect(button('Run')).toBeDisabled()

    await button('Go on in the browser').click()
    await expect(page.getByText('Your tools do not run')).toBeVisible()
    await expect(button('Run')).toBeEnabled()
  })

  await test.step("a file's command is shown, and cannot be run", async () => {
    await app.upload(JSON.stringify({ command: ['python', 'support.py'] }))
    await expect(page.getByText('stepwell attach -- python support.py and open')).toBeVisible()
    await expect(button('Run')).toBeDisabled()
  })
})

/** The first request of each run since the request `from`. */
const openingsOf = (run, from = 0) =>
  run.requests
    .map((_, index) => run.sent(index))
    .slice(from)
    .filter(({ messages }) => messages.at(-1).content.startsWith('Where is'))

test('a workbench fills the arguments from its cases, and sends the edited prompt', async ({
  app,
  page,
  attach,
}) => {
  const { button, field } = app
  const run = await attach()
  const prompt = field('System prompt')

  await page.goto(run.url)
  await button('Open in workbench').click()

  await test.step('it asks once, and takes the prompt from its first run', async () => {
    await field('order of case 1').fill('W-1')
    await page.keyboard.press('Control+Enter')
    await button('Allow and run').click()
    await expect(cellOf(page, 0)).toContainText('You are welcome', { timeout: 30_000 })
    await expect(prompt).toContainText('Give prices in euros. They ask about W-1.')
  })

  await test.step("an edit holds beside another clock and another case's value", async () => {
    const recorded = (await prompt.locator('.cm-line').allTextContents()).join('\n')
    await prompt.fill(`${recorded.replace('euros', 'cents')}\nBe brief.`)
    await app.tab('Tools')
    await field('Description of find').fill('Finds any order.')
    await field('order of case 1').fill('W-2; $(echo "x")')

    const from = run.requests.length
    await page.keyboard.press('Control+Enter')
    await expect(headerOf(page, 0)).toContainText('v2')
    await allDone(page)

    const [{ messages, tools }, second] = openingsOf(run, from)
    const [rules, clock, last] = messages[0].content.split('\n')
    expect(rules).toBe('Give prices in cents. They ask about W-2; $(echo "x").')
    expect(recorded).not.toContain(clock)
    expect([last, tools[0].function.description]).toEqual(['Be brief.', 'Finds any order.'])
    expect(second).toBeUndefined()
    await expectAccessible(page)
  })

  await test.step('another model gets the same edits', async () => {
    const from = run.requests.length
    await app.choose('Add a column', 'Another model…')
    await field('Model name').fill('small')
    await button('Use it').click()
    await runToEnd(app)

    expect(
      openingsOf(run, from).map(({ model, messages }) => [model, messages[0].content]),
    ).toEqual([['small', expect.stringContaining('in cents')]])
  })

  await test.step('an answer streams into its cell', async () => {
    await field('order of case 1').fill('endless')
    await page.keyboard.press('Control+Enter')
    await expect(cellOf(page, 0)).toContainText('Looking')
    await button('Cancel').click()
  })

  await test.step("a file's command runs only if it is the attached one", async () => {
    const command = ['node', 'e2e/support-agent.mjs', '{{order}}']
    const variants = [{ name: 'pence', replace: [{ find: 'euros', with: 'pence' }] }]
    const file = { command, variants, cases: [{ order: '--help' }, { order: 'A-7' }] }

    await app.upload(JSON.stringify({ ...file, command: [...command, '--fast'] }))
    await expect(page.getByText('This page starts no program by itself.')).toBeVisible()
    await expect(button('Run')).toBeDisabled()

    await app.upload(JSON.stringify(file))
    await expect(field('Replace with')).toHaveValue('pence')
    await button('Run').click()
    await button('Allow and run').click()
    await expect(cellOf(page, 0)).toContainText('could take it for an option')
    await expect(prompt).toHaveText('Give prices in pence.', { timeout: 30_000 })
  })
})

test("an attached session opens a workbench with its prompt, its values and the user's edit", async ({
  app,
  page,
  attach,
}) => {
  const { button, field, status } = app
  const run = await attach('--pause', '--var', 'order=A-7')

  await page.goto(run.url)
  await expect(status).toHaveText('Paused before request')
  await app.tab('Agent')
  await field('System prompt').fill('Give prices in cents.')
  await button('More').click()
  await page.getByRole('menuitem', { name: 'Open in workbench' }).click()

  await expect(field('order of case 1')).toHaveValue('A-7')
  await expect(field('System prompt')).toHaveText('Give prices in euros.')
  await button('Run').click()
  await button('Allow and run').click()
  await allDone(page)

  expect(openingsOf(run).map(({ messages }) => messages[0].content)).toEqual([
    'Give prices in euros.',
    'Give prices in cents.',
  ])
})
