import { callTool } from '../src/testing/server'
import { expect, expectAccessible, LOOKUP, test } from './app'
import { answersOf, cellOf, echo, runToEnd, statusOf } from './experiment-screen'

const assertion = (page, number) => page.getByRole('group', { name: `Assertion ${number}` })
const rowOf = (page, table, name) =>
  page.getByRole('table', { name: table }).getByRole('row', { name })
const setupTab = (page, name) => page.getByRole('tab', { name }).click()
const exported = async (app) => JSON.parse(await app.download('Experiment file')).assert

async function open(app, file) {
  await app.upload(JSON.stringify({ name: 'Scored', ...file }))
  await expect(app.field('Name')).toHaveValue('Scored')
  await setupTab(app.page, 'Assertions')
}

test('a call and its arguments are asserted without JSON, and a half-filled form blocks nothing', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn((response, body) =>
    body.messages.at(-1).role === 'tool'
      ? echo(response, body)
      : callTool(response, LOOKUP.name, { q: 'wren' }),
  )
  const cases = [{ bird: 'wren' }, { bird: 'jay' }]
  await open(app, { agent: { tools: [LOOKUP] }, prompt: '{{bird}}', cases })

  await app.button('Add assertion').click()
  await page.getByLabel('Type').selectOption({ label: 'Calls a tool with arguments' })
  await page.getByLabel('Argument 1', { exact: true }).fill('q')
  await app.field('Value of argument 1').fill('{{bird}}')
  await expect(assertion(page, 1)).toContainText('Not checked until it is filled in')
  await runToEnd(app)

  await setupTab(page, 'Prompt')
  await setupTab(page, 'Assertions')
  await assertion(page, 1).getByLabel('Tool', { exact: true }).selectOption(LOOKUP.name)
  await runToEnd(app)
  await expect(cellOf(page, 0)).toContainText('1/1')
  await expect(cellOf(page, 1)).toContainText('Not met: Calls lookup with q = jay')
  expect(requests).toHaveLength(4)

  await app.button('Add assertion').click()
  await assertion(page, 2).getByLabel('Type').selectOption('regex')
  await app.field('Pattern').fill('(')
  await expect(assertion(page, 2).getByRole('alert')).toContainText('Unterminated group')
  await expect(statusOf(page)).toHaveText('Every run is done.')
  await expectAccessible(page)

  await app.tab('Tool paths')
  await expect(rowOf(page, 'Tool paths', /lookup/)).toContainText('1/2 passed')
  await app.button('lookup', app.region('Results')).click()
  await expect(page.getByRole('dialog')).toContainText('Run 2: failed')
})

test('assertions from a file stay as written through an edit of another, a removal and its Undo', async ({
  app,
  page,
}) => {
  const assert = [
    { type: 'latency', threshold: '5000' },
    { type: 'trajectory:tool-used', value: '[{"pattern":"get_*","max":2}]' },
    { type: 'contains', value: 'a' },
  ]
  await app.visit()
  await open(app, { prompt: 'Go', assert })
  await expect(app.field('Tool pattern')).toHaveValue('get_*')

  await app.button('Remove assertion 1').click()
  await assertion(page, 2).getByLabel('Not', { exact: true }).check()
  await app.button('Undo').click()
  await expect(app.field('Milliseconds')).toHaveValue('5000')

  expect(await exported(app)).toEqual(assert.with(2, { type: 'not-contains', value: 'a' }))
})

test('a script that does not compile says so beside its field', async ({ app, page }) => {
  await app.visit()
  await open(app, {
    prompt: 'Go',
    assert: [{ type: 'is-json' }, { type: 'javascript', value: '1' }],
  })
  const problem = assertion(page, 2).getByRole('alert')

  await app.field('Script').fill('output.')
  await expect(problem).toContainText('SyntaxError')
  await expectAccessible(page)
  await app.field('Script').fill('output.length')
  await expect(problem).toBeHidden()
})

test('scores split by assertion and by tag, count an overruled grade, and export as a report', async ({
  app,
  agentOn,
  page,
}) => {
  await agentOn(echo)
  await open(app, {
    variants: [{ name: 'Old' }, { name: 'New', agent: { system: 'Be kind' } }],
    prompt: '{{q}}',
    cases: [{ vars: { q: 'A wren' } }, { vars: { q: 'A pike' }, tags: ['fish'] }],
    assert: [{ type: 'contains', value: 'kind' }],
  })
  await runToEnd(app)
  await cellOf(page, 1).hover()
  await app.button('Mark as passed', cellOf(page, 1)).click()

  await app.tab('Scores')
  await expect(rowOf(page, 'Columns', /^Old/)).toContainText(/50% \(9–91%\).*1 graded by the user/)
  await expect(rowOf(page, 'By assertion', /kind/)).toContainText(/0% \(0\/2\).*100% \(2\/2\)/)
  await expectAccessible(page)

  await app.button('fish').click()
  await expect(answersOf(page)).toContainText('A pike')
  await expect(answersOf(page)).not.toContainText('A wren')

  const report = await app.download('Report as HTML')
  await page.goto('about:blank')
  await page.setContent(report)
  await expect(page.getByText('Marked as passed by the user')).toBeVisible()
  await expectAccessible(page)
})
