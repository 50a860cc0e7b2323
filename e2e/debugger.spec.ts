import { DONE, delta, say, stream } from '../src/testing/server'
import { expect, lookupModel, test } from './app'

test('a stepped run with reloads, a fork from mid-node and a plain run send the same bytes', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(lookupModel, { strategy: 'plan' })
  const agent = JSON.parse(await app.download('Agent file'))
  const take = () => requests.splice(0).map(({ body }) => body)

  await app.send('Go')
  await app.finished('The final answer.')
  const plain = take()
  expect(plain).toHaveLength(8)

  await app.call('lookup').last().click()
  await app.button('Move the cursor here').click()
  await app.opening(() => app.button('Fork').click())
  await expect(app.status).toHaveText('Paused before tool · lookup')
  await app.button('Continue').click()
  await app.finished('The final answer.')
  expect(take()).toEqual(plain.slice(5))

  await app.load(agent)
  await app.button('Pause').click()
  await app.send('Go')
  await expect(app.status).toHaveText(/^Paused/)

  for (let status = await app.step(); status !== 'Idle'; status = await app.step()) {
    await page.reload()
    await expect(app.status).toHaveText(status)
  }
  expect(take()).toEqual(plain)
})

test("the debugger's keys step, step over, step out, look back and continue", async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel, { strategy: 'plan' })
  await page.keyboard.press('F8')
  await app.send('Go')
  await expect(app.status).toHaveText('Paused before request · decompose')

  for (const [key, status] of [
    ['F11', 'after response'],
    ['F10', 'after step · a'],
    ['Shift+F11', 'node leave'],
  ]) {
    await page.keyboard.press(key)
    await expect(app.status).toHaveText(`Paused ${status}`)
  }

  await page.keyboard.press('Shift+F10')
  await expect(page.getByText('Looking at the past: after response · a')).toBeVisible()
  await page.keyboard.press('F11')
  await expect(app.button('Back to now')).toBeHidden()

  await app.choose('Actions for b', 'Run to here')
  await expect(app.status).toHaveText('Paused node intro · b')
  await page.keyboard.press('F8')
  await app.finished('The final answer.')
})

test('a click on a node breaks there, and the list switches a breakpoint off', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel, { strategy: 'plan' })
  await app.breakAt('tool', 'lookup')
  await app.send('Go')
  await expect(app.status).toHaveText('Paused before tool · lookup')

  await app.region('Plan').getByText('Do b').click()
  await app.button('Breakpoints').click()
  await page.getByRole('checkbox', { name: 'Before tool lookup' }).click()
  await page.keyboard.press('Escape')

  await app.button('Continue').click()
  await expect(app.status).toHaveText('Paused node intro · b')
  await app.button('Continue').click()
  await app.finished('The final answer.')
})

test('a condition breaks, finds the same stop in the past, and cannot hang the agent', async ({
  app,
  agentOn,
  page,
}) => {
  const [condition, endless] = [
    'node === "b" && result.includes("Found")',
    '(() => { for (;;); })()',
  ]
  await agentOn(lookupModel, { strategy: 'plan' })
  await app.breakAt('condition', condition)
  await app.send('Go')
  await expect(app.status).toHaveText('Paused after tool · lookup')

  await app.breakAt('condition', endless)
  await app.button('Continue').click()
  await expect(app.inspector).toContainText('It ran for more than 2 s.')
  await app.clearBreakpoint(endless)
  await app.button('Continue').click()
  await app.finished('The final answer.')

  await app.tab('Events')
  await page.getByLabel('Filter').selectOption('Stops where')
  await page.getByLabel('Search events').fill('step >')
  await expect(app.region('Events')).toContainText('SyntaxError')
  await page.getByLabel('Search events').fill(condition)
  await app
    .region('Events')
    .getByRole('button', { name: /after tool/ })
    .click()
  await app.tab('Plan')
  await expect(app.region('Plan').locator('.node-card[data-state=running]')).toContainText('Do b')
})

test('the cursor moves every panel, lives in the URL, and changes nothing', async ({
  app,
  page,
}) => {
  await app.visit('#example=trip')
  await app.finished('cheaper by €61')
  const log = await app.download('Session log')

  await page.getByRole('slider', { name: 'Cursor' }).fill('20')
  await page.reload()
  await expect(app.region('Plan')).toContainText('1 of 4 done')
  await expect(app.conversation).not.toContainText('prague.csv')
  await app.tab('Files')
  await expect(app.region('Files').getByRole('figure')).toHaveText([/^brief/, /^lisbon/, /^prague/])

  await page.goBack()
  await expect(page.getByRole('figure', { name: 'trip.md' })).toBeVisible()
  expect(await app.download('Session log')).toBe(log)
})

test('playback streams a reply as it streamed', async ({ app, agentOn, page }) => {
  let open
  await agentOn((response) => {
    open = stream(response)
    open.write(delta({ content: 'First' }))
  })
  await app.send('Go')
  await expect(app.conversation).toContainText('First')
  open.end(delta({ content: ' second' }) + DONE)
  await app.finished('First second')

  // The recording is given a known pace, and the page a clock that only the test moves.
  const [header, ...events] = (await app.download('Session log'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const late = events.findIndex(({ data }) => data.text === ' second')
  const paced = events.map((event, index) => ({ ...event, time: index < late ? 0 : 2000 }))
  await app.opening(() =>
    app.upload([header, ...paced].map((line) => JSON.stringify(line)).join('\n')),
  )
  await page.clock.install({ time: 0 })
  await page.clock.pauseAt(10_000)

  await app.button('1×').click()
  await app.button('Play back').click()
  await page.clock.runFor(400)
  await expect(app.conversation.locator('.markdown')).toHaveText('First')
  await page.clock.runFor(200)
  await expect(app.conversation.locator('.markdown')).toHaveText('First second')
})

test('retries are forks, nested under their parent, and compared from where they diverge', async ({
  app,
  agentOn,
  page,
}) => {
  const { baseUrl, requests, sent } = await agentOn(
    (response, body) =>
      lookupModel(
        response,
        JSON.parse(JSON.stringify(body).replace('"Found it"', `"Found by ${body.model}"`)),
      ),
    { name: 'Parent' },
  )
  await app.connect(baseUrl, { model: 'other' })
  await app.connect(baseUrl)
  await app.send('Go')
  await app.finished('Found by test-model')

  await app.opening(() => app.button('Retry from here').click())
  await app.finished('Found by test-model')
  expect(requests[2].body).toBe(requests[1].body)

  await app.choose('Retry with another model', 'other')
  await app.finished('Found by other')
  expect([requests.length, sent().model]).toEqual([4, 'other'])
  await expect(page.locator('.session-row[data-depth="2"]')).toHaveText('Model: other at step 2')

  await app.choose('More', 'Compare')
  await expect(page.getByRole('dialog')).toContainText('They share their first 2 items.')
  await expect(page.getByRole('dialog').locator('dl')).toHaveText([
    /AnswerHeard: Found by test-model/,
    /AnswerHeard: Found by other/,
  ])
  await expect(page.locator('.compare-cell')).toHaveText([/Found by test-model/, /Found by other/])
})

test.describe('with the network off', () => {
  test.use({ serviceWorkers: 'allow' })

  test('a changed agent pauses at the first request that differs, and reuses recorded results', async ({
    app,
    agentOn,
    page,
    context,
  }) => {
    const { requests } = await agentOn(lookupModel, { strategy: 'plan' })
    await app.send('Go')
    await app.finished('The final answer.')

    await app.tab('Agent')
    await app.section('Advanced')
    await app.section('Planning')
    await app.field('Summary prompt').fill('Sum up {{node}}.')
    await app.region('Agent').getByText('Tools', { exact: true }).click()
    await app.button('Edit lookup').click()
    await app.field('Result').fill('RAN AGAIN')
    await app.button('Save').click()
    await app.tab('Conversation')

    await page.waitForFunction(() => navigator.serviceWorker.controller)
    await context.setOffline(true)
    await app.choose('More', 'Replay')
    await app.button('Replay with the agent as it is now').click()
    await expect(app.status).toHaveText('Paused before request · summary')
    await expect(app.inspector.locator('[data-change=added]')).toContainText('Sum up a.')
    expect(requests).toHaveLength(8)

    await context.setOffline(false)
    await app.button('Continue').click()
    await app.finished('The final answer.')
    expect(requests).toHaveLength(13)
    await expect(app.conversation).not.toContainText('RAN AGAIN')
  })
})

test('a request says who put each part there, and where its cached prefix breaks', async ({
  app,
  agentOn,
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  const { baseUrl } = await agentOn(lookupModel, { system: 'Old' })
  await app.connect(baseUrl, { key: 'sk-planted-123456' })
  await app.send('Go')
  await app.finished('Heard')

  await app.call('lookup').click()
  await app.button('Edit result').click()
  await app.field('Result').fill('Fixed')
  await app.button('Save').click()
  await app.send('Again')
  await expect(page.getByRole('contentinfo')).toContainText('4 steps')

  await app.button('Model request', app.region('Timeline')).nth(2).click()
  await app.tab('Request')
  await expect(
    page.getByRole('list', { name: 'Parts of the request' }).getByRole('listitem'),
  ).toHaveText([
    /^ *1 tool/,
    /system prompt Old/,
    /you · follow-up Go/,
    /model lookup/,
    /breaks caching/,
    /tool result · edit Fixed/,
    /model Heard/,
    /you · follow-up Again/,
  ])

  await app.choose('Copy as', 'curl')
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^curl .*Bearer \$API_KEY/s)

  await app.tab('Diff')
  await expect(app.inspector.locator('[data-change=removed]')).toContainText('Found it')

  await app.tab('Request')
  await page.getByRole('button', { name: /tool result · edit/ }).click()
  await expect(app.inspector).toContainText('You changed this.')
})

test('the Agent panel shows the prompt at the cursor, not the one typed since', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel, { system: 'Old' })
  await app.send('Go')
  await app.finished('Heard')

  await app.tab('Agent')
  await app.field('System prompt').fill('New')
  await app.field('System prompt').blur()
  await app.tab('Events')
  await expect(app.region('Events')).toContainText('Agent changed: system')

  await page.getByRole('slider', { name: 'Cursor' }).fill('1')
  await expect(app.field('System prompt')).toHaveText('Old')
})

test('Compare shows where two long texts differ, and Stops where keeps up with the run', async ({
  app,
  agentOn,
  page,
}) => {
  const long = 'The same words. '.repeat(500)
  await agentOn((response, _, nth) => say(response, `${long}Ending${nth} ${long}`))
  await app.tab('Events')
  await page.getByLabel('Filter').selectOption('Stops where')
  await page.getByLabel('Search events').fill('stop === "after response"')

  for (const turns of [1, 2]) {
    await app.send('Go')
    await expect(app.region('Events').getByRole('button', { name: /after response/ })).toHaveCount(
      turns,
    )
  }

  await app.opening(() => app.button('Retry from here').click())
  await app.finished('Ending3')
  await app.choose('More', 'Compare')
  await expect(page.locator('.compare-cell mark')).toHaveText(['Ending2', 'Ending3'])
  await expect(page.locator('.compare-cell mark').first()).toBeInViewport()
})
