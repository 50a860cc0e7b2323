import { expect, expectAccessible } from './app'
import { test } from './attached'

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

    await page.getByRole('spinbutton', { name: 'Repeats' }).fill('2')
    await button('Run').click()
    await expect(page.getByRole('dialog', { name: 'Start this command 4 times?' })).toContainText(
      'support-agent.mjs A-7',
    )
    await button('Allow and run').click()
    await expect(page.getByText('2 completed, unscored')).toHaveCount(4, { timeout: 30_000 })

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
    await expect(page.getByText('python support.py runs under stepwell eval')).toBeVisible()
    await expect(button('Run')).toBeDisabled()
  })
})
