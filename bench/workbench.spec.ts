import { writeFileSync } from 'node:fs'
import { expect, test } from '../e2e/app'
import { answersOf, cellOf, statusOf } from '../e2e/experiment-screen'
import { report, timed } from './figures'
import { load } from './load'
import { startModel } from './model'

const model = await startModel()
test.afterAll(() => model.close())

const RULE = 'Look up the order before you refund it, always. '.repeat(11)
const PROMPT = Array.from({ length: 200 }, (_, n) => `## Rule ${n}\n${RULE}`).join('\n\n')

/** 1,000 cases by 5 columns, on a prompt of 20,000 words. */
function experimentFile() {
  const file = test.info().outputPath('experiment.json')
  const experiment = {
    agent: { ...model.agent('chunks', 50), system: PROMPT },
    variants: [0, 1, 2, 3, 4].map((seed) => ({
      name: `Seed ${seed}`,
      agent: { model: { params: { seed } } },
    })),
    prompt: '{{message}}',
    cases: Array.from({ length: 1000 }, (_, n) => ({ message: `Please refund order A-${n}.` })),
    assert: [{ type: 'regex', value: 'END$' }],
    cap: { tokens: 1e9 },
  }

  writeFileSync(file, JSON.stringify(experiment))
  return file
}

/** The longest task of the page's main thread, by the clock and by its own processor time, which a busy machine does not stretch. */
async function reportLongestTask(page, what, work) {
  const browser = page.context().browser()
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] })
  await work()

  const { traceEvents } = JSON.parse(await browser.stopTracing())
  const main = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain')
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) =>
      name === 'RunTask' && main.some((thread) => thread.pid === pid && thread.tid === tid),
  )
  const longest = (field) =>
    tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000

  report(`${what}, longest task`, longest('dur'))
  report('in processor time', longest('tdur'))
}

test('typing and scrolling in a large workbench, during a run', async ({ app, page }) => {
  await app.visit()
  await load(page, experimentFile())
  await expect(statusOf(page)).toContainText('5,000 runs')

  // With pauses, so that the text is saved on the way.
  const typeIn = (field) => async () => {
    await app.field(field).click()
    for (let sentence = 0; sentence < 6; sentence++) {
      await page.keyboard.type('Amounts are in cents. ', { delay: 40 })
      await page.waitForTimeout(600)
    }
  }
  const type = typeIn('System prompt')
  const scroll = async () => {
    await answersOf(page).getByRole('columnheader').first().hover()
    for (const pixels of [...Array(60).fill(100), 20_000, -20_000, ...Array(20).fill(-300)]) {
      await page.mouse.wheel(0, pixels)
      await page.waitForTimeout(50)
    }
  }

  await reportLongestTask(page, 'typing in 20,000 words', type)
  await reportLongestTask(page, 'typing in one of 1,000 cases', typeIn('Message of case 2'))

  await app.button('Run').click()
  await app.button('Enable').click()
  await expect(statusOf(page)).toHaveText(/^([3-9]\d\d|\d{4}) of 5000 runs/)

  await reportLongestTask(page, 'scrolling 1,000 cases by 5 columns during a run', scroll)
  await reportLongestTask(page, 'typing during a run', type)

  await page.mouse.wheel(0, -100_000)
  await expect(cellOf(page, 0)).toContainText('From v1')
  const rerun = async () => {
    await page.keyboard.press('Control+Enter')
    await expect(cellOf(page, 0)).toContainText(/^1\/1/)
  }
  report('from Ctrl+Enter during that run to the first new answer', await timed(rerun))
})
