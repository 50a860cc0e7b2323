import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { REFUND_AGENT, refundModel } from '../src/testing/refund-model'
import { serve } from '../src/testing/server'
import { expect, test } from './app'
import { attachOnTerminal } from './terminal'

const BIN = resolve('dist/cli/main.js')

test('the results of stepwell bisect open as a session with its cause', async ({
  app,
  page,
}, testInfo) => {
  const out = testInfo.outputPath('found.json')
  const search = ['bisect', 'public/examples/refund.jsonl', '--assert', 'not-contains: 12,900']
  const { stdout } = await promisify(execFile)('node', [BIN, ...search, '--json', '--out', out])
  const { step, before, runs } = JSON.parse(stdout)

  await app.visit()
  await app.opening(() => app.upload(readFileSync(out, 'utf8')))
  await expect(page.getByText(`Added ${runs + 1} runs.`, { exact: true })).toBeVisible()

  await expect(page.getByRole('status', { name: 'Cause found' })).toContainText(`Step ${step} is`)
  await expect(app.region('Cause')).toContainText(`${before.fails} of ${before.runs} reruns failed`)
})

test('a search of an attached run asks, resets, and starts the agent for each rerun', async ({
  app,
  page,
  baseURL,
}, testInfo) => {
  test.slow()
  const cwd = testInfo.outputPath()
  const server = await serve(refundModel())
  const reset = 'echo reset >> calls.txt'
  const flags = ['--upstream', server.baseUrl, '--reset', reset]
  const attach = attachOnTerminal({ baseURL, cwd }, flags, [...REFUND_AGENT, '{{message}}'])

  try {
    await page.goto(await attach.url())
    await expect(page.getByText(reset)).toBeVisible()
    await app.field('message').fill('Refund A-7.')
    await page.keyboard.press('Enter')
    await app.finished('I refunded 12900 euros.')

    await app.call('refund').click()
    await app.button('This is wrong', app.inspector).click()
    await app.button('Find the cause').click()
    await app.button('Start').click()

    const question = page.getByRole('dialog', { name: 'Start this command up to 200 times?' })
    await expect(question).toContainText(reset)
    await app.button('Allow and start').click()

    const found = page.getByRole('status', { name: 'Cause found' })
    await expect(found).toContainText('Step 2 is the decisive step.', { timeout: 80_000 })

    const [recorded, ...reruns] = readFileSync(join(cwd, 'calls.txt'), 'utf8').split('reset\n')
    expect(recorded).toContain('refund {"euros":12900}')
    expect(reruns.length).toBeGreaterThanOrEqual(12)
    for (const rerun of reruns) expect(rerun).toMatch(/^user Refund A-7\.\nlook/)
    expect(reruns.join()).not.toContain('refund {"euros":12900}')
  } finally {
    attach.stop()
    await server.close()
  }
})
