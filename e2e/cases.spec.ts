import { callTool, say } from '../src/testing/server'
import { expect, expectAccessible, LOOKUP, lookupModel, test } from './app'
import { answersOf, cellOf, echo, runToEnd } from './experiment-screen'

async function newWorkbench({ button, page }) {
  await button('Experiments').click()
  await page.getByRole('button', { name: /^New workbench/ }).click()
  await expect(answersOf(page)).toBeVisible()
}

async function openFile({ upload, page }, file) {
  await upload(JSON.stringify(file))
  await expect(answersOf(page)).toBeVisible()
}

const storedCases = async (app) => JSON.parse(await app.download('Experiment file')).cases

/** Gives whether the page took the paste for itself. */
function paste(page, data) {
  return page.evaluate((types) => {
    const clipboardData = new DataTransfer()
    for (const [type, text] of Object.entries(types)) clipboardData.setData(type, text)

    const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true })
    return !document.activeElement.dispatchEvent(event)
  }, data)
}

test('cases of every kind are typed in with the keyboard, and run as typed', async ({
  app,
  page,
  agentOn,
}) => {
  await agentOn(echo)
  await newWorkbench(app)
  await app.field('Message of case 1').click()
  await page.keyboard.type('One\nTwo')

  await app.choose('Add a case', 'Conversation')
  await expect(app.field('Turn 1 of case 3')).toBeFocused()
  await page.keyboard.type('It leaks.\nA-7.\n\nHello')
  await page.keyboard.press('Shift+Enter')
  await page.keyboard.type('there\n')
  await page.keyboard.press('Control+Enter')

  await expect(cellOf(page, 2)).toContainText('It leaks. | It leaks. | A-7.')
  await expect(cellOf(page, 3)).toContainText('there')
  await expect(app.field('Turn 2 of case 4')).toBeFocused()
  await page.keyboard.press('Backspace')

  await app.choose('Add a case', 'Simulated user')
  await expect(app.field('Goal of case 5')).toBeFocused()
  await page.keyboard.type('Get cash')
  await expectAccessible(page)

  expect(await storedCases(app)).toEqual([
    { message: 'One' },
    { message: 'Two' },
    { vars: {}, turns: ['It leaks.', 'A-7.'] },
    { vars: {}, turns: ['Hello\nthere'] },
    { vars: {}, user: { goal: 'Get cash' } },
  ])
})

test('a case gets a history, a mock, an assertion and tags from forms', async ({
  app,
  page,
  agentOn,
}) => {
  const server = await agentOn(lookupModel)
  await newWorkbench(app)
  await app.field('Message of case 1').fill('Find it')
  await app.choose('Actions for case 1', 'Edit…')

  const group = (name) => page.getByRole('group', { name, exact: true })
  await app.button('User message').click()
  await app.button('Save').click()
  await expect(page.getByRole('dialog')).toContainText('Message 1 is blank')
  await group('Message 1').getByLabel('Text').fill('Before')
  await app.button('Tool call').click()
  await group('Message 2').getByLabel('q', { exact: true }).fill('old')
  await group('Message 3').getByLabel('Text').fill('Earlier')

  await app.button('Mock').click()
  await group('Mock 1').getByLabel('q', { exact: true }).fill('x')
  await group('Mock 1').getByLabel('Result').fill('Mocked')
  await app.button('Add assertion').click()
  await group('Assertion 1').getByRole('textbox').first().fill('Heard: Mocked')
  await app.field('Tags').fill('a, b')
  await expectAccessible(page)
  await app.button('Save').click()

  await runToEnd(app)
  await expect(cellOf(page, 0)).toContainText('Heard: Mocked')
  await expect(answersOf(page)).toContainText('100%')
  expect(server.sent(0).messages).toMatchObject([
    { content: 'Before' },
    { tool_calls: [{ function: { name: 'lookup', arguments: '{"q":"old"}' } }] },
    { content: 'Earlier' },
    { content: 'Find it' },
  ])
  expect((await storedCases(app))[0].tags).toEqual(['a', 'b'])
})

test('a case is duplicated, moved and removed, and Undo leaves later changes', async ({ app }) => {
  await app.visit()
  await openFile(app, { prompt: '{{q}}', cases: [{ q: 'A' }, { q: 'B' }] })

  await app.choose('Actions for case 1', 'Duplicate')
  await expect(app.field('Message of case 2')).toBeFocused()
  await app.page.keyboard.type('2')
  await app.choose('Actions for case 2', 'Move down')
  await app.choose('Actions for case 1', 'Remove')
  await app.field('Message of case 1').fill('B2')
  await app.button('Undo').click()

  await expect(app.field('Message of case 1')).toHaveValue('A')
  expect(await storedCases(app)).toEqual([{ q: 'A' }, { q: 'B2' }, { q: 'A2' }])
})

test('the grid takes a paste and a dropped file, and a field keeps a text of several lines', async ({
  app,
  page,
}) => {
  await app.visit()
  await newWorkbench(app)
  await app.field('Message of case 1').click()
  expect(await paste(page, { 'text/plain': 'Dear desk,\n\tit leaks.' })).toBe(false)

  await paste(page, { 'text/plain': 'A, or so\nB', 'text/html': '<table></table>' })
  await expect(app.field('Message of case 2')).toHaveValue('B')
  await app.button('Paste as one text').click()
  await expect(app.field('Message of case 1')).toHaveValue('A, or so\nB')

  await answersOf(page).getByText('Case', { exact: true }).click()
  await paste(page, { 'text/plain': 'question\twant\nC\tc\nD\td\nTotal\t2' })
  await expect(page.getByRole('alert')).toContainText('“question” fills {{message}}')
  await app.field('want of case 2').fill('edited')
  await app.button('Undo').click()
  await expect(app.field('Message of case 3')).toBeHidden()

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer()
    transfer.items.add(new File(['message\nE'], 'more.csv'))
    return transfer
  })
  await answersOf(page).dispatchEvent('drop', { dataTransfer })
  await expect(app.field('Message of case 3')).toHaveValue('E')

  await app.upload('message,want\n"Open,x\nB,y', 'bad.csv', 'Load a file')
  await expect(page.getByText(/Could not load bad.csv.*quote/)).toBeVisible()
  expect(await storedCases(app)).toEqual([
    { message: 'A, or so\nB' },
    { message: 'C', want: 'edited' },
    { message: 'E' },
  ])
})

test('Undo of loaded cases acts on its own experiment', async ({ app, page }) => {
  await app.visit()
  await openFile(app, { prompt: '{{q}}', cases: [{ q: 'A' }] })
  await app.upload('q\nB', 'cases.csv', 'Load a file')
  await expect(app.field('Message of case 2')).toHaveValue('B')

  await openFile(app, { prompt: '{{q}}', cases: [{ q: 'B' }] })
  await expect(app.field('Message of case 1')).toHaveValue('B')
  await app.button('Undo').click()
  expect(await storedCases(app)).toEqual([{ q: 'B' }])

  await page.goBack()
  await expect(app.field('Message of case 1')).toHaveValue('A')
  expect(await storedCases(app)).toEqual([{ q: 'A' }])
})

test('cases come from another experiment, by its menu or the clipboard, and from a session', async ({
  app,
  page,
  agentOn,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await agentOn(echo)
  await app.send('Asked')
  await app.turnEnded()

  const talk = { vars: {}, turns: ['B', 'C'], tags: ['talk'] }
  await openFile(app, { name: 'Old', prompt: '{{q}}', cases: [{ q: 'A' }, talk] })
  await page.getByLabel('Show', { exact: true }).selectOption('tag:talk')
  await app.choose('Actions for the cases', 'Copy the 1 case shown')

  await newWorkbench(app)
  await app.field('Message of case 1').click()
  await page.keyboard.press('Control+V')
  await expect(app.field('Turn 2 of case 1')).toHaveValue('C')

  await app.choose('Add a case', 'From an experiment…')
  await page.getByLabel('B · C · talk').uncheck()
  await expectAccessible(page)
  await app.button('Add 1 case').click()
  await app.choose('Add a case', 'From a session…')
  await app.button('Add 1 case').click()

  await expect(app.field('Message of case 3')).toHaveValue('Asked')
  expect(await storedCases(app)).toEqual([talk, { message: 'A' }, { message: 'Asked' }])
})

test('what is typed among 1,000 cases outlives scrolling and a reload', async ({ app, page }) => {
  await app.visit()
  const cases = Array.from({ length: 1000 }, (_, n) => ({ q: `Case ${n}` }))
  await openFile(app, { prompt: '{{q}}', cases })

  await app.field('Message of case 2').fill('Edited')
  await app.choose('Add a case', 'Message')
  await expect(app.field('Message of case 1001')).toBeInViewport()
  await expect(app.field('Message of case 2')).toBeHidden()
  await page.keyboard.type('Last')

  page.once('dialog', (dialog) => dialog.accept())
  await page.reload()
  await expect(app.field('Message of case 2')).toHaveValue('Edited')
  expect((await storedCases(app)).at(-1)).toEqual({ q: 'Last' })
})

test('a step opens in the workbench and sends what it sent, and another is added as a case', async ({
  app,
  page,
  agentOn,
}) => {
  const server = await agentOn(lookupModel, { system: 'Be kind.' })
  await app.send('Find {{it}}')
  await app.finished('Heard: Found it')

  await app.choose('Take to the workbench', 'Open in workbench')
  await expect(answersOf(page)).toContainText('From a session, at step 2')
  await runToEnd(app)
  expect(server.requests[2].body).toBe(server.requests[1].body)

  await page.goBack()
  await app.choose('More', 'Add as a case')
  await expectAccessible(page)
  await page.getByRole('button', { name: /^Step 2 of/ }).click()
  await expect(app.conversation).toBeVisible()
  await app.button('Open').click()
  await expect(app.field('Message of case 2')).toHaveValue('Find {{it}}')
})

test("an imported log opens on the user's connection, with its recorded results", async ({
  app,
  page,
  agentOn,
}) => {
  const server = await agentOn((response, { messages }) =>
    messages.length < 3
      ? callTool(response, 'lookup', { q: 'x' })
      : say(response, `Heard: ${messages.at(-1).content}`),
  )
  await app.connect(server.baseUrl)

  const { kind, result, ...definition } = LOOKUP
  const call = { id: 'c', type: 'function', function: { name: 'lookup', arguments: '{"q":"x"}' } }
  await app.load({
    model: 'their-model',
    tools: [{ type: 'function', function: definition }],
    messages: [
      { role: 'user', content: 'Find it' },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c', content: 'Recorded' },
      { role: 'assistant', content: 'Done' },
    ],
  })
  await app.choose('More', 'Open in workbench')
  await expect(page.getByRole('alert')).toContainText('so it runs on test-model')

  await runToEnd(app)
  await expect(cellOf(page, 0)).toContainText('Heard: Recorded')
})
