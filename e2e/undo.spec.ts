import { expect, expectAccessible, test } from './app'

const undoOf = (app, text) =>
  app.button('Undo', app.page.getByRole('alert').filter({ hasText: text }))

async function saveAgent(app, name) {
  await app.tab('Agent')
  await app.button('Save agent').click()
  await app.field('Name').fill(name)
  await app.button('Save').click()
  await expect(app.page.getByRole('dialog')).toBeHidden()
}

test('each deleted agent has its own Undo, which takes one click and leaves the dialog open', async ({
  app,
  page,
}) => {
  await app.visit()
  await saveAgent(app, 'Clerk')
  await saveAgent(app, 'Judge')

  await app.button('Agents').click()
  await app.choose('Actions for Clerk', 'Delete')
  await app.choose('Actions for Judge', 'Delete')
  await expect(undoOf(app, 'Judge')).toBeVisible()
  await expectAccessible(page)

  await undoOf(app, 'Clerk').click()
  await expect(app.button('Start Clerk')).toBeVisible()
  await expect(app.button('Start Judge')).toBeHidden()

  await app.button('Close').click()
  await undoOf(app, 'Judge').click()
  await app.button('Agents').click()
  await expect(app.button('Start Judge')).toBeVisible()
})

const mocks = (...names) => names.map((name) => ({ kind: 'mock', name }))
const agentFile = async (app) => JSON.parse(await app.download('Agent file'))
const namesOf = (list) => list.map(({ name }) => name)

test('Undo puts a tool and a hook back in the session that they left, and keeps later changes', async ({
  app,
  page,
}) => {
  await app.visit()
  await app.load({ name: 'Other', tools: mocks('x') })
  await app.load({
    name: 'Mine',
    tools: mocks('a', 'b', 'c'),
    hooks: [{ name: 'guard', code: 'export default {}' }],
    model: { toolChoice: { name: 'b' } },
    stall: { exempt: ['b'] },
  })
  await app.section('Tools')
  await app.section('Hooks')

  await app.choose('Actions for guard', 'Remove')
  await app.choose('Actions for b', 'Remove')
  await page.getByLabel('Use c').click()
  await page.getByRole('link', { name: 'Other' }).click()
  await expect(app.button('Edit a')).toBeHidden()
  await undoOf(app, 'Removed guard').click()
  await undoOf(app, 'Removed b').click()
  expect(await agentFile(app)).toMatchObject({ tools: mocks('x'), hooks: [] })

  await page.reload()
  await app.opening(() => page.getByRole('link', { name: 'Mine' }).click())
  expect(await agentFile(app)).toMatchObject({
    tools: [{ name: 'a' }, { name: 'b' }, { name: 'c', enabled: false }],
    hooks: [{ name: 'guard' }],
    model: { toolChoice: { name: 'b' } },
    stall: { exempt: ['b'] },
  })
})

test('Undo of a removal in the past acts on the fork that it made', async ({ app }) => {
  await app.visit('#example=weather')
  await app.finished('69.8')
  const { tools } = await agentFile(app)

  await app.button('Step back').click()
  await app.section('Tools')
  await app.opening(() => app.choose('Actions for calculate', 'Remove'))
  await undoOf(app, 'Removed calculate').click()

  await expect.poll(async () => namesOf((await agentFile(app)).tools)).toEqual(namesOf(tools))
})

test('Undo of a save leaves what a later save changed', async ({ app, page }) => {
  await app.visit()
  await app.load({ system: 'First', tools: mocks('a') })
  await saveAgent(app, 'Clerk')
  await app.section('Tools')
  await app.field('System prompt').fill('Second')
  await saveAgent(app, 'Clerk')
  await page.getByLabel('Use a').click()
  await saveAgent(app, 'Clerk')

  await expect(undoOf(app, 'Saved')).toHaveCount(2)
  await undoOf(app, 'Saved').first().click()
  await app.button('Agents').click()

  expect(JSON.parse(await app.download('Export', 'Actions for Clerk'))).toMatchObject({
    system: 'First',
    tools: [{ name: 'a', enabled: false }],
  })
})
