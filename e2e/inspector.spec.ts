import { jsonl } from '../src/testing/importing'
import { expect, expectAccessible, LOOKUP, lookupModel, test } from './app'

const figure = (app, name) => app.inspector.getByRole('figure', { name, exact: true })
const copied = ({ page }) => page.evaluate(() => navigator.clipboard.readText())

test('a field deep in a large result is found, read exactly, and copied', async ({
  app,
  agentOn,
  context,
  page,
}) => {
  const orders = Array.from({ length: 2000 }, (_, id) => ({ id, status: 'paid' }))
  orders[700].status = 'refund due'
  orders[1500].raw = '{"refund":12345678901234567891}'
  const text = JSON.stringify({ log: 'First line\nSecond line', orders })

  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await agentOn(lookupModel, { tools: [{ ...LOOKUP, result: text }] })
  await app.breakAt('stop', 'after tool')
  await app.send('Go')

  const result = figure(app, 'Result')
  const find = result.getByRole('searchbox', { name: 'Find in result' })
  const current = result.locator('mark[aria-current=true]')
  const row = (name) => result.getByRole('treeitem', { name })

  await test.step('the keys fold and unfold it', async () => {
    await row('log:').click()
    await expect(row('Second line').and(page.locator('[aria-level="2"]'))).toBeHidden()
    await page.keyboard.press('ArrowDown')
    await expect(row('orders:')).toBeFocused()
    await page.keyboard.press('Enter')
    await expect(row('700 to 799')).toBeHidden()
    await page.keyboard.press('ArrowRight')
    await expect(row('700 to 799')).toBeVisible()
  })

  await test.step('a search opens the way to each match', async () => {
    await find.fill('REFUND')
    await expect(result).toContainText('1 of 2')
    await expect(result).toContainText('orders[700].status')
    await expect(current).toBeInViewport()

    await find.press('Enter')
    await expect(row('refund: 12345678901234567891')).toBeInViewport()
    await app.button('Copy path').click()
    await expect.poll(() => copied(app)).toBe('orders[1500].raw.refund')
    await app.button('Copy value').click()
    await expect.poll(() => copied(app)).toBe('12345678901234567891')
    await expectAccessible(page)
  })

  await test.step('the exact text is searched too', async () => {
    await app.button('Exact text', result).click()
    await expect(result.locator('pre')).toHaveText(text)
    await find.fill('"id":1999')
    await expect(result).toContainText('1 of 1')
    await expect(current).toBeInViewport()
  })
})

test('two changed words show as two words, in a prompt and in a result', async ({
  app,
  agentOn,
  page,
}) => {
  const rules = Array.from({ length: 1500 }, (_, place) => `Rule ${place}.`).join(' ')
  const system = (unit) => `${rules} Give "prices" in ${unit}. ${rules}`

  await agentOn(lookupModel, { system: system('whole euros') })
  await app.breakAt('stop', 'after tool')
  await app.send('Go')

  await app.button('Edit result').click()
  await app.inspector.getByRole('textbox').fill('Lost it')
  await app.button('Save', app.inspector).click()
  await expect(figure(app, 'Your change to the result').locator('[data-change]')).toHaveText([
    '-Found it',
    '+Lost it',
  ])

  await app.tab('Agent')
  await app.field('System prompt').fill(system('exact cents'))
  await app.button('Continue').click()
  await app.tab('Conversation')
  await app.finished('Heard: Lost it')
  await app.tab('Diff')

  const prompt = figure(app, 'messages[0].content')
  await expect(prompt.locator('del, ins')).toHaveText(['whole euros', 'exact cents'])
  await expect(prompt).toContainText('Give "prices" in')
  await expect(prompt).not.toContainText('Rule 700.')
  await expect(app.inspector).toContainText('1 changed, 2 added')
  await expectAccessible(page)

  await app.button('Show the whole text', prompt).click()
  await expect(prompt).toContainText('Rule 700.')
})

test('a replay marks the words of the prompt that changed', async ({ app, agentOn }) => {
  await agentOn(lookupModel, { system: 'Be brief.\nGive prices in whole euros, with tax.' })
  await app.send('Go')
  await app.finished('Heard')

  await app.tab('Agent')
  await app.field('System prompt').fill('Be brief.\nGive prices in exact cents, with tax.')
  await app.choose('More', 'Replay')
  await app.button('Replay with the agent as it is now').click()

  await expect(app.inspector).toContainText('Against the recorded request')
  await expect(app.inspector.locator('del, ins')).toHaveText(['whole euros', 'exact cents'])
})

test("an imported log's other records are trees, and a long request lists a few parts at a time", async ({
  app,
  page,
}) => {
  const said = (role, nth) => ({
    type: role,
    uuid: `m${nth}`,
    parentUuid: nth > 0 ? `m${nth - 1}` : null,
    sessionId: 's',
    message: { id: `m${nth}`, role, content: [{ type: 'text', text: `Message ${nth}` }] },
  })
  const records = Array.from({ length: 300 }, (_, nth) => said(nth % 2 ? 'assistant' : 'user', nth))

  await app.visit()
  await app.opening(() => app.upload(jsonl([...records, { type: 'weather', sky: { clouds: 3 } }])))
  await app.tab('Events')
  await page.getByLabel('Search events').fill('weather')
  await app
    .region('Events')
    .getByRole('button', { name: /weather/ })
    .click()
  await expect(app.inspector.getByRole('treeitem', { name: 'clouds: 3' })).toBeVisible()

  await page.getByLabel('Search events').fill('Message 299')
  await app
    .region('Events')
    .getByRole('button', { name: /Model replies/ })
    .click()
  await app.tab('Request')
  await app.button('Show 200 of 291 earlier parts').click()
  await app.button('Show 91 earlier parts').click()
  await expect(app.inspector.getByRole('button', { name: /Message \d+/ })).toHaveCount(299)
})
