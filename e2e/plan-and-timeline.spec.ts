import { assistant, call, result, sidechain, user } from '../src/testing/claude-code-log'
import { jsonl } from '../src/testing/importing'
import { expect, expectAccessible, test } from './app'

const todos = (fix, check) => ({
  name: 'TodoWrite',
  input: {
    todos: [
      { content: 'Fix the split', status: fix },
      { content: 'Run the tests', status: check },
    ],
  },
})

/** Claude Code keeps a list, asks a sub-agent in step 2, fails in step 3, and then reads for a long time. */
function claudeCodeLog() {
  const records = [user('start', null, 'Fix the rounding.')]
  let last = 'start'

  const step = (id, tool, { during = () => [], isError = false, ...more } = {}) => {
    records.push(call(`${id} call`, last, id, tool), ...during())
    last = `${id} result`

    const answer = result(last, `${id} call`, id, 'ok', more)
    answer.message.content[0].is_error = isError
    records.push(answer)
  }
  const subAgent = () =>
    sidechain('helper', [
      user('ask', null, 'Find callers'),
      call('grep call', 'ask', 'grep', { name: 'Grep' }),
      result('grep result', 'grep call', 'grep'),
      assistant('found', 'grep result', 'Two callers round first.'),
    ])

  step('plan', todos('in_progress', 'pending'))
  step(
    'agent',
    { name: 'Agent', input: { description: 'Find callers', prompt: 'Find callers' } },
    { during: subAgent, toolUseResult: { agentId: 'helper' } },
  )
  step('test', { name: 'Bash' }, { isError: true })
  for (let nth = 0; nth < 60; nth++) step(`read ${nth}`, { name: 'mcp__disk__read' })
  step('replan', todos('completed', 'in_progress'))

  return jsonl([...records, assistant('end', last, 'Fixed.')])
}

test.beforeEach(async ({ app }) => {
  await app.visit()
  await app.opening(() => app.upload(claudeCodeLog(), 'run.jsonl'))
})

test("another agent's tasks and sub-agents come first, follow the cursor, and lead to their steps", async ({
  app,
  page,
}) => {
  const plan = app.region('Plan')
  const rows = plan.getByRole('listitem').getByRole('button')

  await expect(rows).toHaveText([
    /^Fix the split1 error · done · steps 1 to 64/,
    /^Run the testsin progress · since step 64/,
    /^This agentdone · steps 1 to 65/,
    /^Find callersdone · 2 stepsTwo callers round first/,
  ])
  await rows.first().click()
  await expect(app.inspector).toContainText(/TodoWrite step 1\b/)
  await expectAccessible(page)

  await page.getByRole('slider', { name: 'Cursor' }).press('Home')
  await app.button('Go to its first list, in step 1').click()
  await expect(rows).toHaveText([/^Fix the splitin progress/, /^Run the testspending/])

  await app.button('Back to now').click()
  await app.opening(() => rows.last().click())
  await expect(app.conversation).toContainText('Two callers round first.')
})

test("the strip leads to a failure, and a sub-agent's lane to its call", async ({ app, page }) => {
  const timeline = app.region('Timeline')
  const failed = app.button('Bash, failed', timeline)
  const lanes = timeline.locator('.lane-name')

  await expect(lanes).toHaveText(['Step', 'Model', 'Tools'])
  await expect(failed).toBeHidden()

  await timeline.locator('.strip-failures').click({ force: true })
  await expect(failed).toHaveText('Bash')
  await expect(lanes).toHaveText(['Step', 'Model', 'Tools', 'Find callers'])

  await failed.click()
  await expect(app.inspector).toContainText(/Bash step 3\b/)
  await expectAccessible(page)

  await page.getByRole('slider', { name: 'Steps in view' }).press('End')
  await expect(failed).toBeHidden()
  await app.button('Whole run').click()
  await expect(failed).toBeVisible()

  await app.button('Whole run').click()
  await page.getByRole('slider', { name: 'Steps in view' }).press('Home')
  await app.opening(() => app.button('Grep, in Find callers', timeline).click())
  await expect(app.inspector).toContainText(/Grep step 1\b/)
})

test('a note has a mark that leads back to its step', async ({ app, page }) => {
  const timeline = app.region('Timeline')

  await app.button('TodoWrite', timeline).click()
  await app.button('Note', app.inspector).click()
  await page.getByRole('dialog').getByRole('textbox').fill('Too early')
  await app.button('Save').click()

  await app.button('Step 65', timeline).click()
  await app.button('Note: Too early', timeline).click()
  await expect(app.inspector).toContainText(/TodoWrite step 64\b/)
})
