import { execFile, spawn } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { commandLine } from '../src/lib/command-line'
import { REFUND_AGENT, refundModel } from '../src/testing/refund-model'
import { serve } from '../src/testing/server'
import { expect, test } from './app'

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
  test.skip(process.platform !== 'linux', 'It needs a terminal, from util-linux.')
  test.slow()
  const cwd = testInfo.outputPath()
  const server = await serve(refundModel())
  const reset = 'echo reset >> calls.txt'
  const port = ['--port', new URL(baseURL).port, '--no-open']
  const flags = [...port, '--upstream', server.baseUrl, '--reset', reset]

  mkdirSync(cwd, { recursive: true })
  const words = ['node', BIN, 'attach', ...flags, '--', ...REFUND_AGENT, '{{message}}']
  // Only on a terminal does attach stay after its command has ended.
  const child = spawn('script', ['-qec', `exec ${commandLine(words)}`, '/dev/null'], { cwd })
  let said = ''
  child.stdout.on('data', (text) => {
    said += text
  })

  try {
    await expect.poll(() => said).toContain('http://localhost')
    await page.goto(/http:\/\/localhost\S+/.exec(said)[0])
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
    child.kill()
    await server.close()
  }
})
