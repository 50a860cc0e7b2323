import { callTool, DONE, delta, say, serve, stream } from '../src/testing/server'
import { expect, expectAccessible, test } from './app'
import { allDone, answersOf, cellOf, echo, headerOf, runToEnd, statusOf } from './experiment-screen'

const FILE = {
  name: 'Birds',
  agent: { system: 'Plain' },
  prompt: '{{q}}',
  cases: [{ q: 'A wren' }],
}

async function open(app, file) {
  await app.upload(JSON.stringify({ ...FILE, ...file }))
  await expect(cellOf(app.page, 0)).toHaveText('Not run yet')
}

async function choose(page, within, menu, item) {
  await within.getByRole('button', { name: menu }).click()
  await page.getByRole('menuitem', { name: item, exact: true }).click()
}

test('a try costs one key: the answer streams in, and the last one stays until then', async ({
  app,
  agentOn,
  page,
}) => {
  let finish
  const { requests } = await agentOn((response, { messages }) => {
    stream(response).write(delta({ content: `**${messages[0].content}** says` }))
    finish = () => response.end(delta({ content: ' hello' }) + DONE)
  })
  await open(app)
  const [cell, prompt] = [cellOf(page, 0), app.field('System prompt')]

  await page.keyboard.press('Control+Enter')
  await expect(cell).toHaveText('Running…Plain says')
  finish()
  await expect(cell).toContainText(/Plain says hello.*Debug/)
  await expect(cell.locator('strong')).toHaveText('Plain')

  await prompt.fill('Kind')
  await expect(cell).toContainText('From v1Plain says hello')
  await expectAccessible(page)
  await page.keyboard.press('Control+Enter')
  await expect(cell).toHaveText('Running…Kind says')

  // The run of a prompt that is outdated is dropped.
  await page.keyboard.type('er')
  await page.keyboard.press('Control+Enter')
  await expect(cell).toHaveText('Running…Kinder says')
  await expect(prompt).toBeFocused()
  finish()
  await allDone(page)
  await expect(headerOf(page, 0)).toContainText('v3')

  await page.keyboard.press('Control+Enter')
  await expect(statusOf(page)).toContainText('Nothing has changed')
  expect(requests).toHaveLength(3)

  await app.button('Sample again').click()
  await expect(cell).toHaveText('Run 2Running…Kinder says')
  finish()
  await allDone(page)
  expect(requests).toHaveLength(4)
})

test('two more models cost three clicks, and a column can be moved, renamed and removed', async ({
  app,
  page,
}) => {
  const others = Array.from({ length: 60 }, (_, place) => `model-${place}`)
  const data = ['large', 'small', 'tiny', ...others].map((id) => ({ id }))
  const server = await serve((response, body) =>
    body ? say(response, `I am ${body.model}`) : response.end(JSON.stringify({ data })),
  )
  await app.visit()
  await open(app, { assert: [{ type: 'contains', value: 'small' }], repeats: 8 })
  await app.connect(server.baseUrl, { model: 'large' })

  await app.button('Add a column').click()
  await page.getByRole('menuitem', { name: 'small' }).click()
  await page.getByRole('menuitem', { name: 'tiny' }).click()
  await runToEnd(app)

  const cells = answersOf(page).getByRole('cell')
  await expect(cells).toContainText(['I am large', 'I am small', 'I am tiny'])
  await expect(headerOf(page, 1)).toContainText(/100%.*Better/)
  await expectAccessible(page)

  await choose(page, page, 'Column small', 'Make it the baseline')
  await expect(headerOf(page, 0)).toContainText(/small.*Baseline/)
  await expect(headerOf(page, 1)).toContainText(/large.*Worse.*In the editor/)

  await choose(page, page, 'Column tiny', 'Rename')
  await app.field('Name of the column').fill('small')
  await app.button('Rename').click()
  await expect(page.getByRole('dialog')).toContainText('"small" is listed twice')
  await app.field('Name of the column').fill('Cheap')
  await app.button('Rename').click()

  await choose(page, page, 'Column Cheap', 'Remove')
  await expect(cells).toHaveCount(2)
  await app.button('Undo').click()
  await choose(page, headerOf(page, 1), 'Model', 'tiny')
  await expect(cells.nth(1)).toContainText('I am tiny')
  await choose(page, headerOf(page, 1), 'Model', 'large')

  await page.reload()
  await expect(cells).toContainText(['I am small', 'I am large', 'I am tiny'])
  expect(server.requests.filter(({ method }) => method === 'POST')).toHaveLength(24)
  await server.close()
})

test('an earlier version goes beside the edited one, with the answers that it has', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(echo)
  await open(app)
  await runToEnd(app)
  await app.field('System prompt').fill('Kind')
  await runToEnd(app)

  await app.choose('Add a column', 'v1')
  await expect(answersOf(page).getByRole('cell')).toContainText(['Plain | A wren', 'Kind | A wren'])
  await expect(app.field('System prompt')).toHaveText('Kind')
  expect(requests).toHaveLength(2)

  const { versions } = JSON.parse(await app.download('Experiment file'))
  expect(versions).toEqual([{ number: 1, agent: { system: 'Plain' } }])
})

test('only the rows in view are drawn, and Back from the debugger returns to the same place', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(echo)
  const cases = Array.from({ length: 60 }, (_, n) => ({
    q: `Bird ${n}`,
    want: n % 2 ? 'Bird' : 'Fish',
  }))
  await open(app, { cases, assert: [{ type: 'contains', value: '{{want}}' }] })
  await runToEnd(app)
  expect(await answersOf(page).getByRole('row').count()).toBeLessThan(20)

  await page.getByLabel('Show', { exact: true }).selectOption('Failing')
  await expect(answersOf(page)).toHaveAttribute('aria-rowcount', '31')
  await cellOf(page, 0).hover()
  await page.mouse.wheel(0, 2000)

  const cell = cellOf(page, 16)
  await expect(cell).toContainText('Plain | Bird 32')
  await app.button('Debug', cell).hover()
  const { y } = await cell.boundingBox()
  await app.button('Debug', cell).click()
  await app.finished('Plain | Bird 32')

  await page.goBack()
  await expect(cell).toContainText('Plain | Bird 32')
  await expect.poll(async () => Math.abs((await cell.boundingBox()).y - y)).toBeLessThan(2)
})

test('a grade is overruled for good, until that is taken back', async ({ app, agentOn, page }) => {
  await agentOn(echo)
  await open(app, { assert: [{ type: 'contains', value: 'Fish' }] })
  await runToEnd(app)

  await app.button('Mark as passed').click()
  await expect(headerOf(page, 0)).toContainText('100%')
  await page.reload()
  await expect(cellOf(page, 0)).toContainText(/1\/1.*You marked it as passed/)

  await app.button('Take back').click()
  await expect(cellOf(page, 0)).toContainText(/0\/1.*Fish/)
})

test('a call with no result asks in its cell, once, and an approval is not asked for twice', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn((response, body) =>
    body.messages.at(-1).role === 'tool' ? echo(response, body) : callTool(response, 'ask', {}),
  )
  const tools = [
    { kind: 'manual', name: 'ask' },
    { kind: 'mock', name: 'pay', result: 'Paid', ask: true },
  ]
  await open(app, { agent: { system: 'Plain', tools }, cases: [{ q: 'One' }, { q: 'Two' }] })

  await app.button('Run').click()
  await app.button('Allow and run').click()
  await expect(statusOf(page)).toContainText('2 runs waiting')
  await expectAccessible(page)

  await cellOf(page, 0).getByLabel('Result of ask').fill('It sings')
  await page.keyboard.press('Control+Enter')
  await allDone(page)
  await expect(cellOf(page, 1)).toContainText('It sings')
  expect(requests).toHaveLength(4)

  await app.field('System prompt').fill('Kind')
  await page.keyboard.press('Control+Enter')
  await expect(cellOf(page, 1)).toContainText(/Kind.*It sings/)
})

test('at phone width the two sides are tabs, and Run shows the answers', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(echo)
  await open(app)
  await page.setViewportSize({ width: 390, height: 800 })

  await app.tab('Setup')
  await app.field('System prompt').fill('Kind')
  await app.button('Run').click()
  await expect(cellOf(page, 0)).toContainText('Kind | A wren')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
  await expectAccessible(page)
})
