import { expect, test } from '../e2e/app'
import { panelOf } from '../e2e/cause-panel'
import { report, stepwell, timed } from './figures'
import { load } from './load'
import { startModel } from './model'

const model = await startModel()
test.afterAll(() => model.close())

const NO_CAP = String(10 ** 10)

// Once its steps are used up, the model ends each rerun at once. So what is timed is the work on the kept steps.
for (const steps of [500, 5000])
  test(`a search of ${steps} steps`, async ({ app, page }) => {
    const file = await model.record('steps', steps)
    const flags = ['--assert', 'not-contains: END', '--cap-tokens', NO_CAP, '--json']

    const began = performance.now()
    const { runs } = JSON.parse((await stepwell('bisect', file, ...flags)).stdout)
    report(`${steps} steps, ${runs} reruns, stepwell bisect`, performance.now() - began)

    const { panel, found, cap, press } = panelOf(app)
    await app.visit()
    await load(page, file)
    await app.conversation.getByText('END').click()
    await app.button('This is wrong', app.inspector).click()
    await page.getByLabel('Not say something').check()
    await app.field('What it should not say').fill('END')

    const opening = await timed(async () => {
      await app.button('Find the cause', page.getByRole('dialog')).click()
      await cap('tokens').fill(NO_CAP)
    })
    report(`${steps} steps, Find the cause, to its likely cost`, opening)
    await press('Start')

    const searching = await timed(async () => {
      await app.button('Enable').click()
      await expect(found).toContainText('from the start')
    })
    const made = Number.parseInt(await panel.locator('.rerun-list summary').textContent(), 10)
    report(`${steps} steps, ${made} reruns, in the app`, searching)
  })
