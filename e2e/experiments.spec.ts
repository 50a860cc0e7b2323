import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { callTool, serve } from '../src/testing/server'
import { expect, expectAccessible, lookupModel, test } from './app'
import { allDone, cellOf, columnOf, echo, headerOf, runToEnd, statusOf } from './experiment-screen'

test('the example shows the whole flow, with no key', async ({ app, page }) => {
  await app.visit()
  await app.button('Experiments').click()
  await page.getByRole('button', { name: /^Example/ }).click()
  await expect(statusOf(page)).toHaveText(/^32 runs to go/)
  await runToEnd(app)

  await expect(columnOf(page, /^With the rule/)).toContainText(/100%.*Better \+88 points/)
  await expectAccessible(page)
  await app.tab('Tool paths')
  await expect(page.getByRole('row', { name: /weather → calculate/ })).toContainText('16/16')
  expect((await app.download('Results as CSV')).trim().split('\r\n')).toHaveLength(33)

  await app.tab('Answers')
  await app.button('Show side by side', cellOf(page, 0)).click()
  await page.getByLabel('Mark the differences').check()
  await expect(page.locator('del, ins')).toHaveText(['20', '23'])
  await expectAccessible(page)
  await app.button('Open in the debugger', app.region('Right')).click()
  await expect(app.call('calculate')).toContainText('23')
  await expect(page.getByRole('navigation', { name: 'Sessions' }).getByRole('link')).toHaveCount(1)

  await app.button('Back to the experiment').click()
  await app.choose('More', 'Clear results')
  await app.button('Clear results').click()
  await expect(cellOf(page, 0)).toHaveText('Not run yet')
})

test('a new workbench answers at once, and a changed assertion grades its stored runs again', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(echo, { system: 'Plain', tools: [] })
  await app.button('Experiments').click()
  await page.getByRole('button', { name: /^New workbench/ }).click()
  await expect(statusOf(page)).toHaveText('Type a message in the first case.')

  await expect(app.field('Message of case 1')).toBeFocused()
  await page.keyboard.type('First')
  await page.keyboard.press('Control+Enter')
  await expect(cellOf(page, 0)).toContainText('Plain | First')

  await app.tab('Assertions')
  await app.button('Add assertion').click()
  await app.field('Value').fill('{{message}}')
  await runToEnd(app)
  await expect(headerOf(page, 0)).toContainText('100%')

  await page.reload()
  await app.tab('Assertions')
  await page.getByLabel('Not', { exact: true }).check()
  await expect(statusOf(page)).toHaveText('1 run to grade again.')
  await runToEnd(app)
  await expect(headerOf(page, 0)).toContainText('0/1')
  expect(requests).toHaveLength(1)
})

test('an edit is tested 20 times from its stop, and nothing before it runs again', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard: Found it')
  await app.call('lookup').click()
  await app.button('Edit result').click()
  await app.field('Result').fill('Better data')
  await app.button('Test 20 times').click()

  await runToEnd(app)
  await app.button('Add assertion').click()
  await expect(cellOf(page, 0, 1)).toContainText('Heard: Better data')
  await expect(columnOf(page, /^With my edit/)).not.toContainText('%')

  await app.field('Value').fill('Better data')
  await runToEnd(app)
  await expect(columnOf(page, /^With my edit/)).toContainText(/20\/20Better/)
  expect(requests).toHaveLength(2 + 40)
})

test('an imported experiment needs a review, and one approval for its outside effects', async ({
  app,
  page,
}) => {
  const api = await serve((response) => response.end('Paid'))
  const model = await serve((response, body) =>
    body.messages.length > 1 ? echo(response, body) : callTool(response, 'pay', {}),
  )
  const agent = {
    model: { baseUrl: model.baseUrl, id: 'm' },
    tools: [{ kind: 'http', name: 'pay', method: 'POST', url: api.origin }],
  }
  await app.visit()
  await app.upload(JSON.stringify({ agent, prompt: 'Go', repeats: 3 }))

  await app.button('Run').click()
  await app.button('Enable').click()
  await expect(page.getByRole('dialog')).toContainText('Each of 3 runs may call them')
  expect([model.requests, api.requests]).toEqual([[], []])

  await app.button('Allow and run').click()
  await allDone(page)
  expect(api.requests).toHaveLength(3)
  await Promise.all([api.close(), model.close()])
})

test('1,000 runs survive a reload halfway, and the page answers meanwhile', async ({
  app,
  agentOn,
  page,
}) => {
  let isHeld = true
  const { requests, baseUrl } = await agentOn(
    (response, body, nth) => (nth > 500 && isHeld) || echo(response, body),
  )
  const cases = Array.from({ length: 100 }, (_, n) => ({ n }))
  const variants = [{ name: 'a' }, { name: 'b', agent: { system: 'B' } }]
  await app.upload(
    JSON.stringify({
      agent: { model: { baseUrl, id: 'm' } },
      variants,
      prompt: '{{n}}',
      cases,
      repeats: 5,
      assert: [{ type: 'contains', value: '{{n}}' }],
    }),
  )

  await app.button('Run').click()
  await app.tab('Tool paths')
  await expect(statusOf(page)).toHaveText('500 of 1000 runs', { timeout: 100_000 })
  await expect.poll(() => requests.length).toBe(504)

  await page.reload()
  isHeld = false
  await runToEnd(app)
  await expect(headerOf(page, 1)).toContainText(/500\/500No real difference/)
  expect(requests).toHaveLength(1004)
})

test('the shards of the command line are imported and merged', async ({ app, page }, info) => {
  const server = await serve(echo)
  const file = info.outputPath('experiment.json')
  writeFileSync(
    file,
    JSON.stringify({
      prompt: '{{n}}',
      cases: [1, 2, 3].map((n) => ({ n, __expected: n })),
      repeats: 2,
    }),
  )
  await app.visit()

  for (const [shard, merged] of [
    ['1/2', '4/4'],
    ['2/2', '6/6'],
    ['1/2', '6/6'],
  ]) {
    const out = info.outputPath('results.json')
    await promisify(execFile)('node', [
      'dist/cli/main.js',
      'eval',
      file,
      '--base-url',
      server.baseUrl,
      '--model',
      'm',
      '--shard',
      shard,
      '--out',
      out,
    ])
    await app.upload(readFileSync(out))
    await expect(headerOf(page, 0)).toContainText(merged)
  }

  await expect(page.getByRole('alert')).toContainText('Added 0 runs')
  expect(JSON.parse(await app.download('Results as JSON')).runs).toHaveLength(6)
  await app.button('Debug', cellOf(page, 2)).click()
  await expect(app.conversation).toContainText('3')
  await server.close()
})
