import { callTool, say, serve } from '../src/testing/server'
import { expect, expectAccessible, lookupModel } from './app'
import { test } from './attached'
import { allDone, cellOf, echo, runToEnd, statusOf } from './experiment-screen'

const dialogOf = (page) => page.getByRole('dialog', { name: 'What should have happened?' })
const verdictOf = (page) => dialogOf(page).getByRole('status', { name: 'This run' })
const causeOf = (page) => page.getByRole('status', { name: 'Cause found' })

/** Marks a call, or else what the Inspector shows. */
async function mark(app, call) {
  if (call) await app.call(call).last().click()
  await app.button('This is wrong', app.inspector).click()
  await expect(verdictOf(app.page)).toHaveAttribute('aria-busy', 'false')
}

async function setRepeats(app, repeats) {
  await app.tab('More')
  await app.page.getByRole('spinbutton', { name: 'Repeats' }).fill(String(repeats))
}

test('a wrong call opens on an assertion that the run fails, and its cause is found', async ({
  app,
  page,
}) => {
  await app.visit('#example=refund')
  await mark(app, 'Paid.')
  await expect(dialogOf(page)).toContainText('Does not call refund with order = A-7, euros = 12900')
  await expect(verdictOf(page)).toHaveText('This run fails that.')
  await expectAccessible(page)

  await test.step('what the run already meets has no cause', async () => {
    await page.getByLabel('Call refund with other arguments').check()
    await app.button('Find the cause').click()
    await expect(dialogOf(page).getByRole('alert')).toContainText('already meets that')
  })

  await test.step('what was typed outlives a reload', async () => {
    await app.field('Value of euros').fill('129')
    await page.reload()
    await mark(app, 'Paid.')
    await expect(dialogOf(page)).toContainText('Calls refund with order = A-7, euros = 129')
    await expect(verdictOf(page)).toHaveText('This run fails that.')
  })

  await app.button('Find the cause').dblclick()
  await app.button('Start').click()
  await expect(causeOf(page)).toContainText(/step 4/i, { timeout: 100_000 })

  await test.step('an edit is then tested from the decisive step', async () => {
    await mark(app, 'Paid.')
    await app.button('Test my edit').click()
    await expect(page.getByLabel('Rerun from')).toHaveValue('Step 4: add_note')
  })
})

test('Test my edit sets the recorded prompt against one that is edited there', async ({
  app,
  page,
}) => {
  await app.visit('#example=refund')
  await mark(app)
  await expect(dialogOf(page)).toContainText('The answer does not say “12,900”')
  await app.button('Test my edit').click()

  await expect(statusOf(page)).toContainText('40 runs')
  await expect(app.button('Add a case')).toBeHidden()
  await expect(app.field('System prompt')).toBeFocused()
  await page.keyboard.press('Control+End')
  await page.keyboard.insertText(' Amounts are in cents.')
  await setRepeats(app, 4)
  await runToEnd(app)

  await expect(cellOf(page, 0, 0)).toContainText(/[1-3]\/4/)
  await expect(cellOf(page, 0, 1)).toContainText('4/4')
  await expectAccessible(page)
})

test('a prompt that was changed in the session is the edit that is tested', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests, sent } = await agentOn(echo, { tools: [], system: 'Be rude' })
  await app.send('Hi')
  await app.finished('Be rude | Hi')
  await app.tab('Agent')
  await app.field('System prompt').fill('Be kind')

  await mark(app)
  await expect(verdictOf(page)).toContainText('A judge will check this run first')
  await page.getByLabel('Not say something').check()
  await app.field('What it should not say').fill('rude')
  await app.button('Test my edit').click()
  await setRepeats(app, 1)
  await runToEnd(app)

  const prompts = requests.map((_, place) => sent(place).messages[0].content)
  expect(prompts.slice(1).sort()).toEqual(['Be kind', 'Be rude'])
  await expect(cellOf(page, 0, 0)).toContainText('0/1')
  await expect(cellOf(page, 0, 1)).toContainText('1/1')
})

test('a result that was edited afterwards is tested from the step that read it', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(lookupModel)
  await app.send('Hi')
  await app.finished('Heard: Found it')
  await app.call('lookup').click()
  await app.button('Edit result').click()
  await app.inspector.getByRole('textbox').first().fill('Nothing')
  await app.button('Save').click()

  await app.button('This is wrong', app.conversation).last().click()
  await page.getByLabel('Say something', { exact: true }).check()
  await app.field('What it should say').fill('Nothing')
  await app.button('Test my edit').click()
  await expect(page.getByLabel('Rerun from')).toHaveValue(/^Step 2/)
  await expect(page.getByLabel('Rerun from')).toBeDisabled()
  await setRepeats(app, 1)
  await runToEnd(app)

  await expect(cellOf(page, 0, 0)).toContainText('0/1')
  await expect(cellOf(page, 0, 1)).toContainText('1/1')
})

test('a wrong turn becomes a case with its assertion, and its draft goes with its session', async ({
  app,
  page,
}) => {
  const stored = () => page.evaluate(() => localStorage['stepwell.preferences'])

  await app.visit('#example=refund')
  await app.conversation.getByText('I am sorry').hover()
  await app.button('This is wrong', app.conversation).last().click()
  await app.button('Add as a case').click()
  await page.getByRole('button', { name: /^New experiment/ }).click()
  await app.button('Open').click()

  await expect(app.field('Message of case 1')).toHaveValue(/^The tent that I bought/)
  await expect(app.region('Results')).toContainText('The answer does not say “12,900”')
  await runToEnd(app)
  await expect(cellOf(page, 0)).toContainText('I have refunded')

  expect(await stored()).toContain('12,900')
  await app.choose('Rename or delete', 'Delete')
  await expect.poll(stored).not.toContain('12,900')
  await app.button('Undo').click()
  await expect.poll(stored).toContain('12,900')
})

test("an imported log's reruns wait for a connection, and then take it in all three ways", async ({
  app,
  page,
}) => {
  const pay = { name: 'pay', arguments: '{"euros": 500}' }
  const server = await serve((response, { messages }) => {
    if (messages.at(-1).role === 'tool') return say(response, 'Done')
    callTool(response, 'pay', { euros: messages[0].content.includes('cents') ? 5 : 500 })
  })
  await app.visit()
  await app.load([
    { role: 'system', content: 'Pay.' },
    { role: 'user', content: 'Pay the bill' },
    { role: 'assistant', tool_calls: [{ id: 'c1', type: 'function', function: pay }] },
    { role: 'tool', tool_call_id: 'c1', content: 'Paid' },
    { role: 'assistant', content: 'Done' },
  ])
  const session = page.url()

  await test.step('Test my edit', async () => {
    await mark(app, 'pay')
    await app.button('Test my edit').click()
    await expect(statusOf(page)).toHaveText('Connect a model to run this.')
    await app.connect(server.baseUrl)
    await app.field('System prompt').fill('Pay. Amounts are in cents.')
    await setRepeats(app, 1)
    await app.button('Run').click()
    await expect(cellOf(page, 0, 0)).toContainText('0/1')
    await cellOf(page, 0, 1).getByRole('textbox').fill('Paid')
    await app.button('Give the result').click()
    await expect(cellOf(page, 0, 1)).toContainText('1/1')
  })

  await test.step('Find the cause', async () => {
    await page.goto(session)
    await mark(app, 'pay')
    await app.button('Find the cause').click()
    await app.button('Start').click()
    await expect(causeOf(page)).toContainText('from the start', { timeout: 100_000 })
  })

  await test.step('Add as a case', async () => {
    await mark(app, 'pay')
    await app.button('Add as a case').click()
    await page.getByRole('button', { name: /^My edit to/ }).click()
    await expect(page.getByRole('dialog')).toContainText('takes no other cases')
    await page.getByRole('button', { name: /^New experiment/ }).click()
    await app.button('Open').click()
    await runToEnd(app)
    await expect(cellOf(page, 0)).toContainText('0/1')
  })
  await server.close()
})

test("on an attached run, an edit is tested on the user's own agent", async ({
  app,
  page,
  attach,
}) => {
  const run = await attach('--pause', '--var', 'order=A-7')
  await page.goto(run.url)
  await expect(app.status).toHaveText('Paused before request')
  await app.breakAt('condition', "stop === 'after response' && reply === 'You are welcome'")
  await app.button('Continue').click()
  await expect(app.conversation).toContainText('You are welcome')

  await mark(app, 'A-7')
  await expect(verdictOf(page)).toHaveText('This run fails that.')
  await app.button('Find the cause').click()
  await expect(page.getByText('Each rerun starts')).toContainText('support-agent.mjs A-7')

  await mark(app, 'A-7')
  await app.button('Test my edit').click()
  await expect(app.field('System prompt')).toContainText('Give prices in euros.')
  await app.field('System prompt').fill('Give prices in cents.')
  await setRepeats(app, 1)

  const from = run.requests.length
  await app.button('Run').click()
  await app.button('Allow and run').click()
  await allDone(page)

  const prompts = run.requests.map((_, place) => run.sent(place).messages[0].content).slice(from)
  expect([...new Set(prompts.filter((text) => text.startsWith('Give')))]).toEqual([
    'Give prices in euros.',
    'Give prices in cents.',
  ])
  await expect(cellOf(page, 0, 0)).toContainText('0/1')
})
