import { everythingServer } from '../src/testing/mcp-server'
import { serve } from '../src/testing/server'
import { expect, lookupModel, test } from './app'

const agentFile = async (app) => JSON.parse(await app.download('Agent file'))

test('Tool choice, the stall guard and a breakpoint follow a renamed tool, and let go of a removed one', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn(lookupModel, {
    system: 'Always use lookup.',
    stall: { exempt: ['lookup'] },
  })
  await app.breakAt('tool', 'lookup')
  await app.section('Model')
  await page.getByLabel('Tool choice').selectOption('Call lookup')
  await app.section('Tools')
  await app.button('Edit lookup').click()
  await app.field('Name').fill('search')
  await app.button('Save').click()

  await expect(page.getByRole('alert')).toHaveText('lookup is still named in the system prompt.')
  await expect(page.getByLabel('Tool choice')).toHaveValue('Call search')
  await app.clearBreakpoint('search')
  expect((await agentFile(app)).stall.exempt).toEqual(['search'])

  await app.tab('Conversation')
  await app.send('Go')
  await app.finished('Heard')
  expect(sent(0).tool_choice).toEqual({ type: 'function', function: { name: 'search' } })

  await app.section('Tools')
  await page.getByLabel('Use search').click()
  await app.section('Model')
  await expect(app.region('Agent')).toContainText('No call is forced')
  await app.choose('Actions for search', 'Remove')
  await expect(page.getByLabel('Tool choice')).toHaveValue('Up to the model')
  expect((await agentFile(app)).stall.exempt).toEqual([])
})

for (const [section, menu, item] of [
  ['Tools', 'Add tool', 'Script'],
  ['Hooks', 'Add hook', 'Deny a tool'],
]) {
  test(`code with a syntax error is not saved: ${section}`, async ({ app, page }) => {
    await app.visit()
    await app.section(section)
    await app.choose(menu, item)
    await app.field('Name').fill('mine')
    const code = await app.field('Code').innerText()

    await app.field('Code').fill(`${code})`)
    await app.button('Save').click()
    await expect(page.getByRole('alert')).toContainText('The code cannot be saved')

    await app.field('Code').press('Control+End')
    await app.field('Code').press('Backspace')
    await expect(page.getByRole('alert')).toBeHidden()
    await app.button('Save').click()
    await expect(app.button('Edit mine')).toBeVisible()
  })
}

test('an error names its field, and goes when the user changes something', async ({
  app,
  page,
}) => {
  const alert = page.getByRole('alert')
  await app.visit()

  await app.button('Breakpoints').click()
  await page.getByLabel('Kind').selectOption('tool')
  await page.getByLabel('Where').fill('  ')
  await app.button('Add').click()
  await expect(alert).toHaveText("Give the tool's name.")
  await page.getByLabel('Kind').press('ArrowDown')
  await expect(alert).toBeHidden()
  await expect(page.getByLabel('Kind')).toHaveValue('node')
  await page.keyboard.press('Escape')

  await app.section('Tools')
  await app.choose('Add tool', 'Mock')
  await app.button('Save').click()
  await expect(alert).toContainText('Name: Use 1 to 64 letters')
  await app.field('Name').pressSequentially('mine')
  await expect(alert).toBeHidden()

  await page.getByLabel('Timeout, in ms').fill('0')
  await app.button('Save').click()
  await expect(alert).toHaveText('Timeout: Must be more than 0')
  await page.getByLabel('Timeout, in ms').fill('')
  await app.button('Save').click()
  await expect(app.button('Edit mine')).toBeVisible()

  await app.upload('{"system": 1}')
  await expect(alert).toContainText('system: Expected text')
  await app.load({})
  await expect(alert).toBeHidden()
})

test('a wrong MCP URL is said in a line, and connecting again keeps edits and copies', async ({
  app,
  page,
}, info) => {
  const server = await everythingServer()
  const other = await serve((response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"ok": true}'),
  )

  try {
    await app.visit()
    await app.load({})
    await app.section('Tools')
    await app.choose('Add tool', 'MCP server')
    await app.field('Server URL').fill(other.origin)
    await app.button('Connect').click()
    await expect(page.getByRole('alert')).toContainText('answered, but not as an MCP server does')

    await app.field('Server URL').fill(server.url)
    await expect(page.getByRole('alert')).toBeHidden()
    await app.button('Connect').click()
    await app.button('None').click()
    await page.screenshot({ path: info.outputPath('tools.png') })

    const widths = await page
      .getByRole('checkbox')
      .evaluateAll((boxes) => boxes.map((box) => box.offsetWidth))
    expect(Math.min(...widths)).toBeGreaterThan(12)

    for (const name of ['echo', 'get-sum'])
      await page.getByRole('checkbox', { name, exact: true }).check()
    await app.button('Use 2 tools').click()
    await app.choose('Actions for echo', 'Duplicate')
    await app.button('Edit echo').click()
    await app.field('Description').fill('Mine')
    await app.button('Save').click()
    await expect(page.getByRole('dialog')).toBeHidden()
    const { tools } = await agentFile(app)

    await app.choose('Add tool', 'MCP server')
    await app.button('Connect').click()
    await app.button('Use 2 tools').click()
    await expect(page.getByRole('dialog')).toBeHidden()

    expect(tools).toMatchObject([{ description: 'Mine' }, { name: 'get-sum' }, { name: 'echo_2' }])
    expect((await agentFile(app)).tools).toEqual(tools)
  } finally {
    server.close()
    await other.close()
  }
})

test('an error goes with the edit that it is about', async ({ app, page }) => {
  const alert = page.getByRole('alert')
  await app.visit('#example=weather')
  await app.finished('69.8')

  await app.call('weather').click()
  await app.button('Edit result').click()
  await app.field('Result').fill('Typed')
  await app.send('Again')
  await expect(alert).toContainText('Finish or cancel your edit')
  await app.button('Cancel').click()
  await expect(alert).toBeHidden()
})
