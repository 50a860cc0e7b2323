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
