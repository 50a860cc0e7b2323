import { refuse, say, serve } from '../src/testing/server'
import { expect, lookupModel, test } from './app'

async function clickMark(app, title) {
  await app.showWholeRun()
  await app.button(title, app.region('Timeline')).last().click()
}

test('each kind of input waits in the inbox, can be removed, and reaches the model in its time', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(lookupModel, { strategy: 'plan' })
  await app.breakAt('tool', 'lookup')
  await app.send('Go')
  await expect(app.status).toHaveText(/^Paused before tool/)

  await app.send('STEER')
  for (const kind of ['Follow-up', 'Inject context', 'Peer message']) {
    await app.choose('Steer', kind)
    await app.send(kind.toUpperCase())
  }
  await app.send('MISTAKE')

  const inbox = page.getByRole('list', { name: 'Inbox' }).getByRole('listitem')
  await expect(inbox).toHaveText([
    /^steering/,
    /^follow-up/,
    /^injected context/,
    /^peer message/,
    /MISTAKE/,
  ])
  await app.button('Remove', inbox.last()).click()
  await app.clearBreakpoint('lookup')
  await app.button('Continue').click()
  await expect(page.getByRole('contentinfo')).toContainText('2 turns')
  await expect(app.status).toHaveText('Idle')

  const firstWith = (text) => requests.findIndex(({ body }) => body.includes(text))
  expect(
    ['STEER', 'INJECT CONTEXT', '[peer message] PEER', 'FOLLOW-UP', 'MISTAKE'].map(firstWith),
  ).toEqual([2, 2, 5, 9, -1])
})

test('a revision joins the graph, and the cursor brings back the plan before it', async ({
  app,
}) => {
  await app.visit('#example=replan')
  await app.finished('€1380')
  const cards = app.region('Plan').locator('.node-card')
  await expect(cards).toHaveText([/^invoice/, /^convertrev 1/, /^taxrev 1/])

  await clickMark(app, 'Plan')
  await app.button('Move the cursor here').click()
  await expect(cards).toHaveText([/^invoice/, /^tax/])
  await expect(app.region('Plan')).toContainText('Revision 0')
})

test('a stall has a mark, an explanation and its place in the run state', async ({ app }) => {
  await app.visit('#example=stuck')
  await app.finished('could not find order 4711')

  await clickMark(app, 'Stall')
  await expect(app.inspector).toContainText('the stall guard cancelled it')
  await app.tab('State')
  await expect(app.inspector).toContainText('stallInjected: true')
})

test('pruning and summaries show what was there before and after', async ({ app }) => {
  await app.visit('#example=overflow')
  await app.finished('€10008')

  await clickMark(app, 'Pruned')
  await expect(app.inspector.getByRole('figure', { name: /^Before/ })).toContainText('order 220')
  await expect(app.inspector.getByRole('figure', { name: /^After/ })).toContainText(
    'characters pruned',
  )

  await clickMark(app, 'Summarised')
  await expect(app.inspector.getByRole('figure', { name: /^After/ })).toContainText(
    '[summary of earlier messages]',
  )
})

test('a retry counts down, and has a mark', async ({ app, page }) => {
  await app.visit('#example=rate-limit')
  await expect(page.getByRole('timer')).toHaveText(/Retrying in [0-3] s/)
  await app.finished('4 °C')

  await clickMark(app, 'Retry')
  await expect(app.inspector).toContainText('Attempt 3, after a wait of 3.0 s')
})

test('a goal is reached in three rounds', async ({ app }) => {
  await app.visit('#example=goal')
  await app.finished('Every item in todo.md is ticked off.')

  await app.showWholeRun()
  await expect(app.region('Timeline').locator('[data-kind=turn]')).toHaveText([
    /^Round 1/,
    /^Round 2/,
    /^Round 3/,
  ])
  await clickMark(app, 'Goal over')
  await expect(app.inspector).toContainText('Goal complete')
})

test('a limit has a mark and pauses the rounds until the user resumes them', async ({
  app,
  agentOn,
}) => {
  const { sent } = await agentOn(lookupModel, { limits: { maxSteps: 1 } })
  await app.choose('Follow-up', 'Ralph loop')
  await app.send('Win')
  await app.finished('Round 1 of 10, paused')

  await clickMark(app, 'Limit')
  await expect(app.inspector).toContainText('step limit of 1')

  await app.button('Resume rounds').click()
  await app.finished('Round 2 of 10, paused')
  expect(sent().messages).toEqual([{ role: 'user', content: expect.stringContaining('Round 2') }])

  await app.button('Drop the goal').click()
  await expect(app.button('Resume rounds')).toBeHidden()
})

test('prompts and limits are edited, checked, used, saved in the agent file and reset', async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn(lookupModel)
  await app.tab('Agent')
  await page.getByLabel('Strategy').selectOption('plan')
  await page.getByText('Limits', { exact: true }).click()
  await page.getByLabel('Steps in a turn or node').fill('-1')
  await app.section('Advanced')
  await app.section('Planning')
  await expect(page.getByRole('alert')).toContainText('limits.maxSteps')

  await page.getByLabel('Steps in a turn or node').fill('7')
  await app.field('Node prompt').fill('Mine: {{node}}')
  await app.tab('Conversation')
  await app.send('Go')
  await app.finished('The final answer.')

  expect(sent(1).messages.at(-1).content).toBe('Mine: a')
  expect(JSON.parse(await app.download('Agent file'))).toMatchObject({
    limits: { maxSteps: 7 },
    plan: { nodePrompt: 'Mine: {{node}}' },
  })

  await app.tab('Agent')
  await app.section('Advanced')
  await app.section('Planning')
  await app.button('Reset node prompt').click()
  await expect(app.field('Node prompt')).toHaveValue(/^Work on node/)
})

test('side requests can go to another model', async ({ app, agentOn, page }) => {
  const side = await serve((response) => say(response, 'No plan today.'))
  const { baseUrl, requests } = await agentOn(lookupModel, { strategy: 'plan' })
  await app.connect(side.baseUrl, { model: 'small' })
  await app.connect(baseUrl)

  await app.tab('Agent')
  await page.getByText('Model', { exact: true }).first().click()
  await app.choose('Side requests: The same model', 'small')
  await app.tab('Conversation')
  await app.send('Go')
  await app.finished('Heard: Found it')
  await side.close()

  expect([side.requests.length, requests.length]).toEqual([2, 2])
  await expect(app.region('Plan')).toContainText(
    'Simple mode. The model gave no usable plan in two tries',
  )
})

test('a pause cuts a countdown short, and survives a reload', async ({ app, agentOn, page }) => {
  await agentOn((response) => refuse(response, 429, { details: [{ retryDelay: '100s' }] }))
  await app.send('Go')
  await expect(page.getByRole('timer')).toBeVisible()

  await app.button('Pause').click()
  await expect(app.status).toHaveText('Paused on error · retry')
  await page.reload()
  await expect(app.status).toHaveText('Paused on error · retry')

  await app.button('Continue').click()
  await expect(page.getByRole('timer')).toBeVisible()
  await app.button('Pause').click()
  await expect(app.status).toHaveText('Paused on error · retry')
})

test('a plan of 120 nodes is walked, and the conversation keeps up', async ({ app, agentOn }) => {
  const dag = Array.from({ length: 120 }, (_, n) => ({
    id: `n${n}`,
    description: 'Work',
    depends_on: n ? [`n${(n - 1) >> 1}`] : [],
  }))
  const reply = ({ tool_choice }, nth) =>
    nth === 1
      ? JSON.stringify({ needs_decomposition: true, dag })
      : tool_choice
        ? 'All over.'
        : 'Done.'
  await agentOn((response, body, nth) => say(response, reply(body, nth)), { strategy: 'plan' })
  await app.send('Go')

  await expect(app.region('Plan')).toContainText('120 of 120 done')
  await expect(app.conversation.getByText('All over.')).toBeInViewport()
})

test('goals wait their turn, also through a look at another session', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn((response) => say(response, 'Tried.'), {
    rounds: { maxRounds: 1 },
  })
  await app.button('Pause').click()
  await app.choose('Follow-up', 'Goal')
  await app.send('FIRST')
  await expect(app.status).toHaveText(/^Paused before step/)

  for (const goal of ['MISTAKE', 'SECOND']) {
    await app.choose('Steer', 'Goal')
    await app.send(goal)
  }
  const goals = page.getByRole('list', { name: 'Goals' }).getByRole('listitem')
  await app.button('Drop the goal', goals.nth(1)).click()
  await expect(goals).toHaveText(['Round 1 of 1 FIRST', 'Waiting SECOND'])

  await app.button('New session').click()
  await expect(goals).toHaveCount(0)
  await page.goBack()
  await expect(goals).toHaveText(['Round 1 of 1 FIRST', 'Waiting SECOND'])

  await app.button('Continue').click()
  await expect(goals).toHaveCount(0)
  expect(requests.map(({ body }) => body.match(/FIRST|MISTAKE|SECOND/g))).toEqual([
    ['FIRST'],
    ['FIRST', 'SECOND'],
  ])
})

test("at a node's intro its description can change, its place cannot, and the old plan stays in reach", async ({
  app,
  agentOn,
  page,
}) => {
  const { sent } = await agentOn(lookupModel, { strategy: 'plan' })
  await app.breakAt('node', 'a')
  await app.send('Go')
  await expect(app.status).toHaveText('Paused node intro · a')

  await app.button('Add node').click()
  await app.field('Id').fill('c')
  await app.field('Description').fill('Do c')
  await app.button('Save').click()

  await app.choose('Actions for a', 'Edit')
  await app.field('Description').fill('Do it better')
  await page.getByRole('checkbox', { name: 'c', exact: true }).check()
  await app.button('Save').click()
  await expect(page.getByRole('alert')).toContainText('"a" has begun, so it cannot wait for "c"')
  await page.getByRole('checkbox', { name: 'c', exact: true }).uncheck()
  await app.button('Save').click()
  await expect(app.conversation).toContainText('a Do it better')
  await expect(app.inspector).toContainText('of the plan: Do it better')

  for (const revision of [1, 0]) {
    await app.button('Step back').click()
    await expect(app.region('Plan')).toContainText(`Revision ${revision}`)
  }
  for (const revision of [1, 2]) {
    await app.button('Step').click()
    await expect(app.region('Plan')).toContainText(`Revision ${revision}`)
  }

  await app.button('Continue').click()
  await app.finished('The final answer.')
  expect(sent(1).messages.at(-1).content).toMatch(/node "a" of the plan: Do it better.*Do c/s)
  expect(sent().messages.at(-1).content).toContain('request:\nGo')
})
