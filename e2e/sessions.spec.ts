import { readFile } from 'node:fs/promises'
import { say } from '../src/testing/server'
import { appOn, expect, expectAccessible, lookupModel, test } from './app'

const table = (page) => page.getByRole('table', { name: 'Sessions' })
const links = (page) => table(page).getByRole('link')
const search = (page) => page.getByRole('searchbox', { name: 'Search the full text' })
const found = (page) => page.getByRole('status', { name: 'Sessions found' })
const pick = (page, name) => page.getByRole('checkbox', { name: `Pick ${name}`, exact: true })
const drawer = (page) => page.getByRole('navigation', { name: 'Sessions' })

/** Order `n` takes `n % 3` calls, and only order 2 gets a wrong amount. */
function refund(n) {
  const amount = n === 2 ? '12,900' : '129'
  const calls = Array.from({ length: n % 3 }, (_, step) => [
    {
      role: 'assistant',
      tool_calls: [
        { id: `c${step}`, type: 'function', function: { name: 'get', arguments: '{}' } },
      ],
    },
    { role: 'tool', tool_call_id: `c${step}`, content: step === 1 ? `Total: ${amount}` : 'Open' },
  ])
  const answer = { role: 'assistant', content: `Refunded ${amount}.` }
  return JSON.stringify({
    messages: [{ role: 'user', content: `Order ${n}` }, ...calls.flat(), answer],
  })
}

async function importOrders(app, length) {
  await app.visit()
  await app.opening(() =>
    app.upload(Array.from({ length }, (_, n) => refund(n)).join('\n'), 'orders.jsonl'),
  )
}

async function openTable(app, sessions) {
  await app.button('Sessions').click()
  await expect(found(app.page)).toHaveText(sessions)
}

test('the table tells runs apart, and keeps its order through a reload', async ({ app, page }) => {
  await importOrders(app, 3)
  await openTable(app, '4 sessions')
  await expect(table(page).getByRole('row', { name: /Order 2/ })).toContainText(
    /Refunded 12,900\.get ×2Completed3/,
  )

  await app.button('Steps').click()
  await expect(links(page)).toHaveText(['Order 2', 'Order 1', 'Order 0', 'Untitled'])
  await page.reload()
  await expect(links(page)).toHaveText(['Order 2', 'Order 1', 'Order 0', 'Untitled'])
  await expectAccessible(page)
})

test('a search shows each match, which leads to its step, and Back leads to the search', async ({
  app,
  page,
}) => {
  await importOrders(app, 3)
  await drawer(page).getByRole('searchbox').fill('2,90')
  await app.button('Search the full text').click()

  await expect(found(page)).toHaveText('1 of 4 sessions')
  await expect(table(page).locator('mark')).toHaveText('2,90')
  await expectAccessible(page)

  await app.button('Result at step 2 Total: 12,900').click()
  await expect(app.inspector).toContainText(/step 2.*Total: 12,900/s)

  await page.goBack()
  await expect(links(page)).toHaveText(['Order 2'])
  await search(page).fill('12,901')
  await expect(page.getByText('No session has “12,901”')).toBeVisible()
})

test('picked sessions are compared, exported, deleted and brought back', async ({ app, page }) => {
  await importOrders(app, 3)
  await openTable(app, '4 sessions')
  await pick(page, 'Order 1').check()
  await expect(app.button('Compare')).toBeDisabled()
  await pick(page, 'Order 2').check()

  await app.button('Compare').click()
  await expect(page.getByRole('dialog')).toContainText(/Order 2.*Order 1.*12,900/s)
  await page.keyboard.press('Escape')

  const started = page.waitForEvent('download')
  await app.button('Export').click()
  await app.button('Download').click()
  const file = await readFile(await (await started).path(), 'utf8')
  expect(file.match(/"name":"Order \d"/g).sort()).toEqual(['"name":"Order 1"', '"name":"Order 2"'])

  await pick(page, 'Order 0').check()
  await app.button('Delete').click()
  await expect(links(page)).toHaveText(['Untitled'])
  await app.button('Undo').click()
  await search(page).fill('refunded')
  await expect(links(page)).toHaveText(['Order 0', 'Order 1', 'Order 2'])
})

test('Undo of deleting every session leaves no blank one behind', async ({ app, page }) => {
  await importOrders(app, 1)
  await openTable(app, '2 sessions')
  await pick(page, 'Order 0').check()
  await pick(page, 'Untitled').check()
  await app.button('Delete').click()
  await expect(links(page)).toHaveText(['Untitled'])

  await app.button('Undo').click()
  await expect(links(page)).toHaveText(['Order 0', 'Untitled'])
})

test("the table follows another tab's run, until that tab is closed", async ({
  app,
  agentOn,
  context,
}) => {
  let answer
  await agentOn((response) => {
    answer = () => say(response, 'It is in Graz.')
  })
  const other = appOn(await context.newPage())
  await other.page.goto('/#sessions=')
  await expect(table(other.page)).toContainText('Not started')

  await app.send('Where is it?')
  await expect(table(other.page)).toContainText('Running')
  await search(other.page).fill('in graz')
  await expect(found(other.page)).toHaveText(/^0 of/)
  await expect.poll(() => answer).toBeDefined()
  answer()
  await expect(table(other.page)).toContainText(/It is in Graz\..*Completed/)

  await other.button('New session').click()
  await other.button('Sessions').click()
  await app.send('And now?')
  await expect(table(other.page)).toContainText('Running')
  await app.page.close()
  await expect(table(other.page)).toContainText('Unfinished')
})

test('a fork is named after its change, until the user names it', async ({
  app,
  page,
  agentOn,
}) => {
  await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard: Found it')
  await app.opening(() => app.button('Fork').click())
  await app.tab('Agent')

  const setPrompt = async (text) => {
    await app.field('System prompt').fill(text)
    await app.field('System prompt').blur()
  }
  await setPrompt('Be brief.')
  await expect(drawer(page).getByRole('link')).toHaveText(['Go', 'System prompt changed'])

  await app.button('Rename or delete', drawer(page)).last().click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await drawer(page).getByRole('textbox').fill('Brief')
  await page.keyboard.press('Enter')
  await setPrompt('')
  await app.tab('Conversation')
  await app.send('Again')
  await app.finished(/Again.*Heard/s)
  await expect(drawer(page).getByRole('link')).toHaveText(['Go', 'Brief'])
})

test('the drawer shows older sessions on request, and the table draws only those in view', async ({
  app,
  page,
}) => {
  await importOrders(app, 130)
  await expect(drawer(page).getByRole('link')).toHaveCount(100)
  await app.button('Show older').click()
  await expect(drawer(page).getByRole('link')).toHaveCount(131)
  await expect(app.button('Show older')).toBeHidden()

  await openTable(app, '131 sessions')
  expect(await links(page).count()).toBeLessThan(50)
  await table(page).hover()
  await page.mouse.wheel(0, 20_000)
  await expect(links(page).last()).toHaveText('Untitled')
})
