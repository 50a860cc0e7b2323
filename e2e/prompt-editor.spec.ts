import { serve } from '../src/testing/server'
import { test as base, expect, expectAccessible, LOOKUP } from './app'
import { echo } from './experiment-screen'

const LONG = Array.from({ length: 300 }, (_, n) => `## Rule ${n}\nAmounts are in euros.`).join(
  '\n\n',
)

const test = base.extend({
  /** Imports an experiment whose model repeats what it is sent. */
  async bench({ app }, use) {
    const server = await serve(echo)
    const { page, field, button } = app
    const sent = () => server.requests.map(({ body }) => JSON.parse(body))

    await use({
      sent,
      prompt: field('System prompt'),
      saved: async () => JSON.parse(await app.download('Experiment file')),
      async open({ agent, ...file }) {
        await app.visit()
        await app.connect(server.baseUrl)
        await app.upload(JSON.stringify({ prompt: 'Hi', agent, ...file }))
        await expect(field('System prompt')).toBeVisible()
      },
      /** Gives the bodies of the requests that one press of the key sends. */
      async run(runs = 1) {
        const before = sent().length
        await page.keyboard.press('Control+Enter')
        await expect.poll(() => sent().length).toBe(before + runs)
        await expect(button('Cancel')).toBeHidden()
        return sent().slice(before)
      },
      async onVersion(name, action) {
        await page.getByRole('button', { name: /^Versions/ }).click()
        await button(action, page.getByRole('listitem', { name })).click()
      },
    })
    await server.close()
  },
})

/** Keeps any change to an experiment from being stored, for as long as the page lives. */
async function holdDatabase() {
  const database = await new Promise((resolve) => {
    indexedDB.open('stepwell').onsuccess = ({ target }) => resolve(target.result)
  })
  const store = database.transaction('experiments', 'readwrite').objectStore('experiments')
  const keepBusy = () => {
    store.count().onsuccess = keepBusy
  }
  keepBusy()
}

const systemsOf = (bodies) => bodies.map(({ messages }) => messages[0].content).sort()

test('what was typed last is sent as it is, and each prompt that runs is a version', async ({
  app,
  bench,
}) => {
  const { page, button } = app
  await bench.open({
    agent: { system: 'Be\r\nkind' },
    assert: [{ type: 'contains', value: 'brief' }],
  })
  await bench.prompt.press('Control+End')
  expect(systemsOf(await bench.run())).toEqual(['Be\r\nkind'])

  await page.keyboard.type(' and\nbrief')
  await expect(button('Versions: v1, edited')).toBeVisible()
  await expect(bench.prompt.locator('ins')).toHaveText([' and', 'brief'])
  await expectAccessible(page)
  await page.keyboard.type('!')
  expect(systemsOf(await bench.run())).toEqual(['Be\r\nkind and\r\nbrief!'])

  await button('Versions: v2').click()
  await expect(page.getByRole('listitem', { name: 'v2' })).toContainText(/100%.*Added “and brief!”/)
  await expect(page.getByRole('listitem', { name: 'v1' })).toContainText('0% · 0 of 1')
  await expectAccessible(page)
  await button('Remove v1').click()
  await expect(page.getByRole('listitem', { name: 'v1' })).toBeHidden()
  await button('Undo').click()
  await button('Versions: v2').click()
  await button('Restore', page.getByRole('listitem', { name: 'v1' })).click()
  await expect(button('Versions: v1')).toBeVisible()
  expect((await bench.saved()).agent.system).toBe('Be\r\nkind')
})

test('a long prompt has an outline, find and replace, and can be replaced whole', async ({
  app,
  bench,
}) => {
  const { page, button } = app
  await bench.open({ agent: { system: LONG } })
  await app.choose('Outline', 'Rule 250')
  await expect(bench.prompt).toBeFocused()
  await page.keyboard.type('{{who}} ')
  await expect(bench.prompt.getByText('## Rule 250')).toBeInViewport()
  await expect(page.getByText('No value for {{who}}')).toBeVisible()

  await page.keyboard.press('Control+f')
  await page.keyboard.type('EUROS')
  await expect(page.getByText('1 of 300')).toBeVisible()
  await app.field('Replace with').fill('euros or cents')
  await button('Replace').click()
  await expect(page.getByText('2 of 300')).toBeVisible()
  await app.field('Replace with').fill('yen')
  await button('Replace all').click()
  expect((await bench.saved()).agent.system).toBe(
    LONG.replace('## Rule 250', '{{who}} $&')
      .replace('euros', 'yen or cents')
      .replaceAll('euros', 'yen'),
  )

  for (const system of ['One\n\n  two ', LONG, '']) {
    await bench.prompt.fill(system)
    expect((await bench.saved()).agent.system ?? '').toBe(system)
  }
})

test('typed text outlives a reload, and its undo history a change of tab', async ({
  app,
  bench,
}) => {
  const { page } = app
  await bench.open({ agent: { system: 'Old' } })
  await bench.prompt.press('End')
  await page.keyboard.type(' and new')
  await app.tab('Model')
  await app.tab('Prompt')
  await expect(bench.prompt).toHaveText('Old and new')
  await bench.prompt.press('Control+z')
  await expect(bench.prompt).not.toHaveText('Old and new')

  page.on('dialog', (dialog) => dialog.accept())
  await page.evaluate(holdDatabase)
  await bench.prompt.fill('Typed last')
  await page.reload()
  await expect(bench.prompt).toHaveText('Typed last')
  expect((await bench.saved()).agent.system).toBe('Typed last')
})

test('an edit reaches the columns that it says, and never one that keeps to a version', async ({
  app,
  bench,
}) => {
  const { page } = app
  await bench.open({ agent: { system: 'A' }, variants: [{ name: 'one' }, { name: 'two' }] })
  await expect(page.getByText('An edit changes every column.')).toBeVisible()
  await bench.run(2)

  await app.choose('Which columns an edit changes', 'Give this column its own prompt')
  await expect(page.getByText('An edit changes only this column.')).toBeVisible()
  await bench.prompt.fill('B')
  expect(systemsOf(await bench.run())).toEqual(['B'])

  await bench.onVersion('v1', 'Put in a column')
  await app.choose('Column: one', 'v1 test-model')
  await bench.prompt.press('End')
  await page.keyboard.type('1')
  await expect(app.button('Column: test-model')).toBeVisible()
  await page.keyboard.type('2')
  await expect(bench.prompt).toHaveText('A12')

  const { agent, variants } = await bench.saved()
  expect([agent.system, ...variants.map((one) => one.version ?? one.agent?.system)]).toEqual([
    'A',
    'B',
    undefined,
    1,
    'A12',
  ])
})

test('tools, saved results and the model are edited beside the prompt', async ({ app, bench }) => {
  const { page, field, button } = app
  await bench.open({
    agent: {
      tools: ['lookup', 'refund', 'spare'].map((name) => ({
        ...LOOKUP,
        name,
        description: 'In euros',
      })),
    },
    mocks: [{ tool: 'refund', result: 'Done' }],
  })
  await bench.run()

  await app.tab('Tools')
  await app.choose('Actions for refund', 'Remove')
  await page.getByLabel('Use spare').uncheck()
  await button('Undo').click()
  await page.getByRole('button', { name: /^refund \(any call\)/ }).click()
  await field('Result').fill('Refused')
  await field('Description of lookup').fill('In cents')
  await expect(field('Description of lookup').locator('ins')).toHaveText('cents')
  await expectAccessible(page)

  await app.tab('Model')
  await page.getByLabel('Temperature').fill('0.3')
  const [{ tools, temperature }] = await bench.run()
  expect(tools.map((tool) => tool.function.description)).toEqual(['In cents', 'In euros'])
  expect(temperature).toBe(0.3)
  expect((await bench.saved()).mocks).toEqual([{ tool: 'refund', result: 'Refused' }])

  await app.tab('More')
  await expectAccessible(page)
})

test("a session's prompt can be enlarged, and shows its changes since an earlier one", async ({
  app,
  agentOn,
}) => {
  const { page, field, button } = app
  const server = await agentOn(echo, { system: 'Prices are in euros.' })
  await app.tab('Agent')
  await button('Enlarge the prompt').click()
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused()
  await field('System prompt').fill('Prices are in cents.')

  await page.keyboard.press('Control+f')
  await page.keyboard.press('Escape')
  await expect(field('System prompt')).toBeFocused()
  await expectAccessible(page)
  await page.keyboard.type('!')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()

  await app.choose('Changes', 'Changes since prompt 1')
  await expect(field('System prompt').locator('ins').first()).toContainText('cents')
  await app.tab('Conversation')
  await app.send('Hi')
  await app.finished('| Hi')
  expect(server.sent().messages[0].content).toBe('Prices are in cents.!')
})
