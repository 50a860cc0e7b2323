import { callTool, say } from '../src/testing/server'
import { expect, expectAccessible, LOOKUP, test } from './app'

const LONG = 'Donaudampfschifffahrts'.repeat(12)
const ODD = `${LONG} 请比较两座城市的预算 مرحبا بالعالم، كيف حالك؟ 👩‍👩‍👧🙂`
const TOOL = { ...LOOKUP, name: LONG.slice(0, 64), description: ODD, result: ODD }
const PLAN = [ODD, '第二步'].map((id) => ({ id, description: ODD, depends_on: [] }))

function oddModel(response, { messages, tools, tool_choice }) {
  if (messages[0].content.includes('needs_decomposition'))
    return say(response, JSON.stringify({ needs_decomposition: true, dag: PLAN, reason: ODD }))
  if (!tools) return say(response, JSON.stringify({ verb: '比较', object: ODD }))
  if (tool_choice === 'none' || messages.at(-1).role === 'tool') return say(response, ODD)
  return callTool(response, TOOL.name, { q: ODD })
}

/** What can be scrolled sideways, other than code, tables and fields. */
function sidewaysScrollers(page) {
  return page.evaluate(() =>
    [
      ...document.querySelectorAll(
        'html, .app, .toolbar, .rail, .drawer, .scroller, .dialog, .menu, [cmdk-list]',
      ),
    ]
      .filter(
        (found) =>
          found.scrollWidth > found.clientWidth + 1 && !found.querySelector(':scope > table'),
      )
      .map((found) => found.className || found.tagName),
  )
}

for (const colorScheme of ['light', 'dark']) {
  test(`odd and long text breaks no screen, and axe finds nothing serious: ${colorScheme}`, async ({
    app,
    agentOn,
    page,
  }, info) => {
    test.slow()
    let shots = 0

    async function check(open, isDialog = true) {
      await open()
      if (isDialog) await expect(page.getByRole('dialog')).toBeVisible()
      await page.waitForLoadState('networkidle')
      await page.screenshot({ path: info.outputPath(`${++shots}.png`) })

      await expectAccessible(page)
      expect(await sidewaysScrollers(page), String(open)).toEqual([])
      if (isDialog) await app.button('Close').click()
    }

    await page.emulateMedia({ colorScheme })
    await agentOn(oddModel, {
      name: ODD,
      system: ODD,
      strategy: 'plan',
      tools: [TOOL],
      files: { [ODD]: ODD },
    })
    await app.send(ODD)
    await app.turnEnded()
    await app.opening(() => app.button('Fork').click())
    await check(() => app.call(TOOL.name).first().click(), false)

    for (const tab of ['Overview', 'Events', 'Request', 'Diff', 'State', 'Files'])
      await check(() => app.tab(tab), false)
    await check(() => app.section('Tools'), false)
    await check(() => app.button('Add tool').click(), false)
    await page.keyboard.press('Escape')
    await check(() => app.button('Breakpoints').click(), false)
    await page.keyboard.press('Escape')
    for (const kind of ['Script', 'HTTP']) await check(() => app.choose('Add tool', kind))
    for (const item of ['Compare', 'Replay', 'Keyboard shortcuts', 'All commands'])
      await check(() => app.choose('More', item))
    for (const name of ['Agents', 'Add connection', 'Saved'])
      await check(() => app.button(name).click())
    await check(() => app.choose('Export', 'With forks or masks…'))
    await check(() => page.getByTitle('Usage by turn and node').click())

    await page.getByRole('slider', { name: 'Cursor' }).press('Home')
    await check(() => app.choose('More', 'Run from here 20 times'), false)
    await check(() => app.button('All experiments').click(), false)
  })
}
