import { detour, ROAD } from '../src/testing/detour'
import { serve } from '../src/testing/server'
import { appOn, test as base, expect, expectAccessible } from './app'
import { markWrong, panelOf } from './cause-panel'

const test = base.extend({
  /** A session that has ended at "Lost", with its answer marked as wrong. */
  async lost({ app, agentOn }, use) {
    await use(async (options) => {
      const road = detour(options)
      const { requests } = await agentOn(road.handle, { tools: [ROAD] })

      await app.send('Go')
      await app.finished('Lost')
      await markWrong(app)
      return { ...panelOf(app), road, requests }
    })
  },
})

test('a newcomer gets from the refund example to the step, the reason and a measured fix', async ({
  app,
  page,
}) => {
  const { panel, found, cost, press } = panelOf(app)
  await app.visit()
  await page.getByRole('button', { name: /^Wrong refund/ }).click()
  await app.finished('I have refunded 12,900 euros')

  await test.step('the step', async () => {
    await markWrong(app)
    await expect(panel).toContainText('Reruns ask Demo model (scripted).')
    await expect(cost).toContainText(/\d+ reruns/)
    await press('Start')

    await expect(found).toContainText('Step 4 is the decisive step. It called add_note')
    await expect(panel.getByRole('img', { name: /^Failure rate along the run/ })).toBeVisible()
    await expect(app.region('Step 4, side by side').locator('mark')).toHaveText(['12,900', '129'])
    await expect(app.conversation).toContainText(/Decisive step\s*add_note/)
  })

  await test.step('the reason', async () => {
    await press('Go to Why')
    await expect(app.button('Why')).toBeInViewport()
    await press('Why')

    const parts = panel.getByRole('list', { name: 'Parts that matter' })
    await expect(parts).toContainText('get_order')
    await expect(parts).toContainText('Refund the amount that the order shows')
  })

  await test.step('the fix', async () => {
    await press('Go to Fix')
    await press('Suggest a fix')

    const suggestions = panel.getByRole('list', { name: 'Suggestions' }).getByRole('listitem')
    await expect(suggestions.filter({ hasText: 'in cents' })).toContainText('Better on this case', {
      timeout: 90_000,
    })
    await expect(suggestions.first()).toBeInViewport()
  })
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('the refund example opens finished and labelled, and each time as a new session', async ({
  app,
  page,
}) => {
  await app.visit('#example=refund')
  await app.finished('I have refunded 12,900 euros')
  await expect(page.getByRole('button', { name: /Demo model \(scripted\)/ })).toBeVisible()
  await app.call(/^refund/).click()
  await markWrong(app)
  await expect(app.region('Cause')).toContainText(/Does not call refund with .*12900/)

  await app.opening(() => app.visit('#example=refund'))
  await app.finished('I have refunded 12,900 euros')
  await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(2)
  await expect(page.getByRole('tab', { name: 'Cause' })).toBeHidden()
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('a search keeps to its caps, goes on, and leads into its reruns', async ({
  app,
  page,
  lost,
}) => {
  const { panel, found, cap, press, requests } = await lost()

  await test.step('nothing is sent before Start, nor with a cap that is no use', async () => {
    await cap('reruns').fill('0')
    await press('Start')
    await expect(cap('reruns')).toBeFocused()
    expect(requests).toHaveLength(4)
    await expectAccessible(page)
  })

  await test.step('a double click starts one search, which stops at the cap', async () => {
    await cap('reruns').fill('4')
    await app.button('Start').dblclick()
    await expect(found).toHaveText('The cause is not clear yet.')
    await expect(panel.getByText(/^4 reruns/)).toBeVisible()
  })

  await test.step('the cap on tokens stops it too', async () => {
    await cap('tokens').fill('2000')
    await press('Go on')
    await expect(panel.getByRole('alert')).toContainText('cap')
    // Four requests may be under way as it is reached.
    expect(requests.length).toBeLessThanOrEqual(4 + 20 + 4)
  })

  await cap('tokens').fill('100000')
  await press('Go on')
  await expect(found).toContainText('Step 2 is the decisive step. It called road north')

  await test.step('Compare marks the words too', async () => {
    await press('Compare')
    await expect(page.getByRole('dialog').locator('mark')).toContainText(['north', 'south'])
    await page.keyboard.press('Escape')
  })

  await test.step('a rerun opens in the debugger, and is not listed', async () => {
    await panel.locator('.rerun-list summary').click()
    await app.opening(() =>
      panel
        .getByRole('button', { name: /: rescued$/ })
        .first()
        .click(),
    )
    await app.finished('Arrived')
    await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(1)
    await app.button('Back to the investigation').click()
    await expect(found).toContainText('Step 2')
  })

  await test.step('with assertions that the run meets, it says so', async () => {
    await press('Change what should have happened')
    await page.getByRole('dialog').getByRole('textbox').first().fill('Nowhere')
    await app.button('Save').click()
    await press('Start')
    await expect(found).toHaveText('This run meets the assertions.')
  })

  await press('Remove the investigation')
  await app.button('Remove').click()
  await expect(page.getByRole('tab', { name: 'Cause' })).toBeHidden()
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('an agent that always goes wrong is said to fail from the start', async ({ lost }) => {
  const { found, press } = await lost({ alwaysLost: true })

  await press('Start')
  await expect(found).toHaveText('The agent fails this way from the start.')
})

test('a search resumes after a reload, and one that was cancelled waits', async ({
  app,
  page,
  lost,
}) => {
  const { panel, found, progress, press, road } = await lost()
  road.holdAfter(16)
  await press('Start')
  await expect(progress).toHaveText(/^Searching: [1-9]/)
  await expect.poll(() => road.held.length).toBeGreaterThan(0)

  road.held.length = 0
  await page.reload()
  await expect.poll(() => road.held.length).toBeGreaterThan(0)
  await expect(progress).toHaveText(/^Searching: [1-9]/)

  await press('Cancel')
  await expect(panel.getByRole('alert')).toHaveText('Cancelled. The finished runs are kept.')
  await page.reload()
  await expect(app.button('Go on')).toBeEnabled()

  road.release()
  await press('Go on')
  await expect(found).toContainText('Step 2 is the decisive step')
})

test('a second tab follows a search, and can take it over', async ({ page, lost }) => {
  const first = await lost()
  first.road.holdAfter(16)
  await first.press('Start')
  await expect(first.progress).toHaveText(/^Searching: [1-9]/)

  const tab = appOn(await page.context().newPage())
  const second = panelOf(tab)
  await tab.page.goto(page.url())
  await expect(second.progress).toHaveText(/^Searching: [1-9]/)
  await expect(tab.button('Cancel')).toBeDisabled()

  await second.press('Take over')
  await expect(tab.button('Cancel')).toBeEnabled()
  await expect(first.panel).toContainText('Another tab has this investigation open')

  first.road.release()
  for (const { found } of [first, second]) await expect(found).toContainText('Step 2')
})

const IMPORTED = JSON.stringify({
  model: 'their-model',
  tools: [{ type: 'function', function: { name: 'road', parameters: { type: 'object' } } }],
  messages: [
    { role: 'user', content: 'Go' },
    ...['the gate', 'north', 'the bridge'].flatMap((to, id) => [
      {
        role: 'assistant',
        tool_calls: [
          {
            id: `c${id}`,
            type: 'function',
            function: { name: 'road', arguments: `{"to":"${to}"}` },
          },
        ],
      },
      { role: 'tool', tool_call_id: `c${id}`, content: 'Open' },
    ]),
    { role: 'assistant', content: 'Lost' },
  ],
})

/** Searches an import until its reruns stand at a call that it has no result for. */
async function searchImport(app, server) {
  const { page } = app
  const cause = panelOf(app)
  await app.visit()
  await app.opening(() => app.upload(IMPORTED))
  await markWrong(app)

  await expect(app.button('Start')).toBeDisabled()
  await cause.press('Connect a model')
  await page.getByLabel('Base URL').fill(server.baseUrl)
  await page.getByRole('dialog').getByLabel('Model', { exact: true }).fill('my-model')
  await app.button('Save').click()
  await expect(cause.panel).toContainText(`Reruns ask my-model at ${server.baseUrl}.`)

  await cause.press('Start')
  await expect(cause.panel).toContainText('road needs a result for {"to":"south"}')
  return cause
}

test('an import asks for a connection, and then for a result that it lacks', async ({ app }) => {
  const server = await serve(detour().handle)
  const { found, press } = await searchImport(app, server)

  await app.field('Result of road').fill('A typed road')
  await press('Give the result')
  await press('Go on')

  await expect(found).toContainText('Step 2 is the decisive step')
  await expect(app.region('Step 2, side by side')).toContainText('A typed road')
  await server.close()
})

test('results that an import lacks can be simulated, and are marked', async ({ app }) => {
  const server = await serve(detour().handle)
  const { panel, press } = await searchImport(app, server)

  await panel.getByRole('checkbox', { name: /^Simulate/ }).click()
  await expect(app.field('Result of road')).toBeHidden()
  await press('Go on')

  await expect(panel).toContainText(/\d+ reruns had simulated results/)
  expect(server.requests.some(({ body }) => body.includes('Made up'))).toBe(true)
  await server.close()
})

test('a tool that changes the world runs only if allowed, and each search asks', async ({
  app,
  page,
  agentOn,
}) => {
  const world = await serve((response) => response.end('Open'))
  const road = { kind: 'http', name: 'road', method: 'POST', url: `${world.origin}/{{to}}` }
  const { found, press, panel } = panelOf(app)

  await agentOn(detour().handle, { tools: [{ ...road, ask: false }] })
  await app.send('Go')
  await app.finished('Lost')
  await markWrong(app)

  await app.button('Start').dblclick()
  const dialog = page.getByRole('dialog', { name: 'Let these tools run?' })
  await expect(dialog).toContainText('up to 200 reruns')
  await app.button('Start', dialog).click()
  await expect(found).toHaveText('The cause is not clear yet.')
  await expect(panel).toContainText('road needs a result')
  expect(world.requests).toHaveLength(3)

  await press('Go on')
  // The reruns that stand at the call go on, so they are among those that may run it.
  const standing = Number(
    /(\d+) of \d+ reruns could not/.exec(await page.locator('.cause').textContent())[1],
  )
  const made = Number.parseInt(await page.locator('.rerun-list summary').textContent(), 10)
  await expect(dialog).toContainText(`up to ${200 - made + standing} reruns`)
  await dialog.getByRole('radio', { name: /^Let them run/ }).check()
  await app.button('Start', dialog).click()
  await expect(found).toContainText('Step 2 is the decisive step')

  // The recording answers the calls that it has.
  expect(new Set(world.requests.slice(3).map(({ url }) => url))).toEqual(new Set(['/south']))
  await world.close()
})
