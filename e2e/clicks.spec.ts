import { callTools, DONE, delta, say, stream } from '../src/testing/server'
import { expect, LOOKUP, lookupModel, test } from './app'
import { doubleClick } from './press'

const links = (page) => page.getByRole('navigation').getByRole('link')

/** A model that makes two calls at once, and then repeats their results. */
const twoCalls =
  (name, first, second) =>
  (response, { messages }) => {
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
    if (results.length > 0) return say(response, `Heard: ${results.join(' and ')}`)
    return callTools(response, [name, first], [name, second])
  }

test('a double click on Approve approves one call', async ({ app, agentOn }) => {
  await agentOn(twoCalls('lookup', { q: 'one' }, { q: 'two' }), {
    tools: [{ ...LOOKUP, ask: true }],
  })
  await app.send('Go')
  await app.button('Approve').hover()

  await app.page.mouse.down()
  await app.page.mouse.up()
  await expect(app.call('two')).toBeVisible()
  await app.button('Approve').hover()
  await app.page.mouse.down({ clickCount: 2 })
  await app.page.mouse.up({ clickCount: 2 })

  await app.button('Deny').click()
  await app.finished('Heard: Found it and The user denied this call.')
})

test('a double click runs an example once, opens a dialog, and steps twice', async ({
  app,
  page,
}) => {
  await app.visit()
  await app.button('Pause').click()
  await app.opening(() => doubleClick(page.getByRole('button', { name: /^Weather in Graz/ })))
  await expect(app.status).toHaveText('Paused before step')
  await app.step()
  await app.button('Continue').click()
  await app.finished('69.8')
  await expect(links(page)).toHaveText(['Weather in Graz'])
  await expect(page.getByRole('contentinfo')).toContainText('1 turn')

  await doubleClick(app.button('Step back'))
  await expect(page.getByText('Looking at the past: after step')).toBeVisible()

  await doubleClick(app.button('Add connection'))
  await expect(page.getByLabel('Base URL')).toBeVisible()
})

test('Enter that is held on Fork makes one fork', async ({ app, page }) => {
  await app.visit('#example=weather')
  await app.finished('69.8')

  await app.button('Fork').focus()
  await app.opening(() => page.keyboard.down('Enter'))
  await page.keyboard.down('Enter')
  await page.keyboard.up('Enter')

  await app.button('New session').click()
  await expect(links(page)).toHaveText(['Untitled', 'Weather in Graz', 'Fork at the end'])
})

test('a breakpoint from the first screen holds the example', async ({ app, page }) => {
  await app.visit()
  await app.breakAt('stop', 'before tool')
  await page.getByRole('button', { name: /^Weather in Graz/ }).click()

  await expect(app.status).toHaveText('Paused before tool · weather')
})

const AFTER_NEW_ARGUMENTS = {
  'Run batch': 'File B and File C',
  Skip: 'File B and The user skipped this call.',
  'Answer myself': 'File B and Mine',
}

for (const [button, heard] of Object.entries(AFTER_NEW_ARGUMENTS)) {
  test(`the first click on ${button} counts, right after arguments were typed`, async ({
    app,
    agentOn,
  }) => {
    await agentOn(twoCalls('read_file', { path: 'a' }, { path: 'c' }), {
      tools: [{ kind: 'builtin', name: 'read_file' }],
      files: { a: 'File A', b: 'File B', c: 'File C' },
    })
    await app.breakAt('stop', 'before tool')
    await app.send('Go')

    // Saving the first call's arguments adds a block above the second call's buttons.
    await app.field('Arguments').first().fill('{"path": "b"}')
    await app.button(button).last().click()

    if (button === 'Answer myself') {
      await app.field('Result').fill('Mine')
      await app.button('Save').click()
    }
    await expect(app.call('read_file').first()).toContainText('edited')
    if (button === 'Run batch') await expect(app.status).toHaveText(/^Paused after tool/)
    await app.button('Continue').click()
    await app.finished(`Heard: ${heard}`)
  })
}

test('a row stays under the pointer while a reply streams', async ({ app, agentOn, page }) => {
  let open
  await agentOn((response, body, nth) => {
    if (nth === 1) return lookupModel(response, body)
    open = stream(response)
    open.write(delta({ content: 'Start' }))
  })
  await app.send('Go')
  await expect(app.conversation).toContainText('Start')

  await app.call('lookup').hover()
  await page.mouse.down()
  open.end(delta({ content: '\n\nLine'.repeat(60) }) + DONE)
  await page.waitForTimeout(300)
  await page.mouse.up()

  await app.finished('Line')
  await expect(app.inspector.getByRole('figure', { name: 'Result' })).toContainText('Found it')
})

test('the click that leaves a field builds on what was typed there', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn(lookupModel)
  await app.section('Model')

  await app.field('Parameters').fill('{"temperature": 0.25}')
  await page.getByRole('checkbox', { name: 'Send images' }).click()

  await app.field('System prompt').fill('Typed last')
  await app.opening(() => app.button('Fork').click())
  await app.tab('Conversation')
  await app.send('Go')
  await app.finished('Heard')

  expect([sent().temperature, sent().messages[0].content]).toEqual([0.25, 'Typed last'])
})
