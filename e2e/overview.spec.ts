import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { callTool, say } from '../src/testing/server'
import { expect, expectAccessible, LOOKUP, lookupModel, test } from './app'

const list = (app, name) => app.region('Overview').getByRole('list', { name, exact: true })
const cells = (app, tool) =>
  app
    .region('Overview')
    .getByRole('row', { name: new RegExp(`^${tool}`) })
    .getByRole('cell')

const LARGE = { ...LOOKUP, name: 'dump', result: 'word '.repeat(10_000) }

/** Dumps once, looks the same thing up three times, and answers. */
function wastefulModel(response, _, nth) {
  if (nth === 1) return callTool(response, 'dump', { q: 'all' })
  return nth <= 4 ? callTool(response, 'lookup', { q: 'x' }) : say(response, 'Done.')
}

test('a run with no plan opens on its overview, and a clean one has no findings', async ({
  app,
  agentOn,
}) => {
  await agentOn(lookupModel)
  await app.send('Go')
  await app.finished('Heard: Found it')

  await expect(list(app, 'Totals')).toContainText('2 steps')
  await expect(app.region('Overview')).toContainText('No errors, repeats')
  await expect(cells(app, 'lookup').first()).toHaveText('1')
  await expect(app.page.locator('footer')).toContainText('Tokens not counted')
})

test('the overview follows a run, each finding leads to its steps, and the command line agrees', async ({
  app,
  agentOn,
  page,
}, testInfo) => {
  const findings = list(app, 'Findings').getByRole('button')
  const repeat = findings.filter({ hasText: 'Repeated' })
  const chart = page.getByRole('slider', { name: 'Context at each step' })

  await agentOn(wastefulModel, { tools: [LOOKUP, LARGE] })
  await app.breakAt('stop', 'after tool')
  await app.send('Go')
  await expect(findings).toHaveText([/^Large result dump all gave about 12.5k tokens\. step 1$/])

  await app.clearBreakpoint('after tool')
  await app.button('Continue').click()
  await app.finished('Done.')
  await expect(findings).toHaveText([
    /sent 3 more times\. step 1$/,
    'Repeated lookup x gave the same result 3 times. steps 2 to 4',
  ])
  await expect(cells(app, 'dump').filter({ hasText: '~' })).toHaveText('~50k')
  await expect(page.getByRole('tab', { name: 'Overview', exact: true })).toHaveText('Overview 2')

  await test.step('a finding walks through its places', async () => {
    for (const step of [2, 3, 4, 2]) {
      await repeat.click()
      await expect(app.inspector).toContainText(`lookup step ${step}`)
      await expect(chart).toHaveAttribute('aria-valuenow', String(step))
    }
  })

  await test.step('the chart picks a step from the keyboard', async () => {
    await chart.press('ArrowRight')
    await expect(app.inspector).toContainText('Model request step 3')
    await expectAccessible(page)
  })

  await test.step('a reload keeps the selection', async () => {
    const url = page.url()
    await repeat.click()
    await expect(page).not.toHaveURL(url)
    await page.reload()
    await expect(app.inspector).toContainText('lookup step 2')
  })

  await test.step('stepwell report finds the same', async () => {
    const path = testInfo.outputPath('run.jsonl')
    writeFileSync(path, await app.download('Session log'))
    const printed = execFileSync('node', ['dist/cli/main.js', 'report', path, '--json'])
    const [session] = JSON.parse(printed).sessions

    await expect(findings).toContainText(session.findings.map(({ message }) => message))
    expect(session.findings.map(({ steps }) => steps)).toEqual([[1], [2, 3, 4]])
  })
})
