import { REFUND_AGENT, refundModel } from '../src/testing/refund-model'
import { say, serve } from '../src/testing/server'
import { appOn, expect, expectAccessible, test } from './app'
import { markWrong } from './cause-panel'
import { cellOf, runToEnd } from './experiment-screen'
import { doubleClick } from './press'
import { attachOnTerminal } from './terminal'

const SLOW = { timeout: 120_000 }
const CENTS = 'Amounts are in cents.'

const cardsOf = (page) => page.getByRole('list', { name: 'Suggestions' }).locator('> li')
const progressOf = (page) => page.getByRole('status', { name: 'Status of the suggestions' })
const isProposal = ({ messages }) => messages[0].content.startsWith('You suggest')
const editsOf = (...sentences) =>
  JSON.stringify({ edits: sentences.map((text) => ({ reason: '<b>Why</b> not.', new: text })) })

test.describe.configure({ timeout: 300_000 })

test("the example's fix is measured across a reload, and changes nothing until it is taken", async ({
  app,
  page,
}) => {
  const { button } = app
  const fix = app.region('Fix')
  const best = cardsOf(page).first()

  await app.visit('#example=refund')
  await app.call(/^\s*refund/).click()
  await markWrong(app)
  await button('Start').click()
  await expect(fix).toContainText(/96 runs, about [\d,]+ tokens/, SLOW)

  await doubleClick(button('Suggest a fix'))
  await expect(cardsOf(page).locator('ins')).toHaveText([/in cents/, /plausible/, /very careful/])
  await page.reload()
  await app.tab('Cause')

  await expect(cardsOf(page).locator('[data-verdict]')).toHaveText(
    ['Better on this case', 'Not shown to be better', 'Not shown to be better'],
    SLOW,
  )
  await expect(best).toContainText(/0 of 24 fail, against 1\d of 24/)
  await expect(button('Measure more')).toBeEnabled()
  await expectAccessible(page)
  expect(await app.download('Session log')).not.toContain('in cents')

  await doubleClick(button('Take', best))
  await expect(button('Taken')).toBeDisabled()
  await button('Undo').click()
  await button('Take', best).click()

  await app.opening(() => button('Rerun from step 4').click())
  await app.finished('I have refunded 129 euros')
})

/** A workbench of four cases that fail until the prompt speaks of cents, and one that passes. */
async function openWorkbench({ app, agentOn }, { propose, hold = () => {} }) {
  const server = await agentOn(async (response, body) => {
    if (isProposal(body)) return say(response, propose())

    const [system, question] = body.messages.map(({ content }) => content)
    await hold()
    say(response, question.startsWith('hard') && !system.includes('cents') ? 'wrong' : 'right')
  })
  const file = {
    name: 'Refunds',
    agent: { system: 'Help the customer.' },
    prompt: '{{question}}',
    cases: ['hard A', 'hard B', 'hard C', 'hard D', 'easy E'].map((question) => ({ question })),
    assert: [{ type: 'contains', value: 'right' }],
  }

  await app.upload(JSON.stringify(file))
  await expect(app.field('Name')).toHaveValue('Refunds')
  await app.tab('Suggestions')
  await expect(app.region('Results')).toContainText('there is nothing to fix')
  await expect(app.button('Suggest a fix')).toBeDisabled()

  await runToEnd(app)
  return server
}

test('in the workbench, a fix is judged on held-back cases, after a cancel and a reload', async ({
  app,
  agentOn,
  page,
}) => {
  const { button } = app
  const [results, best] = [app.region('Results'), cardsOf(page).first()]
  let answersLeft = 25

  const { requests } = await openWorkbench(
    { app, agentOn },
    {
      propose: () => `Sure!\n\`\`\`json\n${editsOf(CENTS, 'Be calm.')}\n\`\`\``,
      hold: () => answersLeft-- <= 0 && new Promise(() => {}),
    },
  )
  await expect(results).toContainText('120 runs')
  await button('Suggest a fix').click()
  await expect(progressOf(page)).toHaveText('Measuring: 20 of 90 runs')

  await test.step('a second tab follows, and can start nothing', async () => {
    const other = appOn(await page.context().newPage())
    await other.page.goto(page.url())
    await other.tab('Suggestions')
    await expect(cardsOf(other.page)).toHaveCount(2)
    await expect(other.button('Take').first()).toBeDisabled()
    await expect(other.button('Suggest others')).toBeDisabled()
    await other.page.close()
  })

  await button('Cancel', results).click()
  await expect(results.getByRole('alert')).toContainText('Cancelled')
  await expect(best).toContainText('No verdict yet')

  answersLeft = Infinity
  await page.reload()
  await app.tab('Suggestions')
  await expect(results).toContainText('70 runs')
  await button('Go on measuring').click()
  await expect(best).toContainText('Better on 2 held-back cases', SLOW)
  await expect(best).toContainText('<b>Why</b> not.')
  await expect(cardsOf(page).last()).toContainText('Not shown to be better')
  await expect(button('Measure more')).toBeEnabled()
  await expectAccessible(page)

  const proposals = requests.filter(({ body }) => isProposal(JSON.parse(body)))
  expect(proposals.map(({ body }) => body.match(/hard \w/g))).toEqual([['hard A', 'hard C']])
  await expect(app.field('System prompt')).not.toContainText(CENTS)

  await button('Take', best).click()
  await expect(app.field('System prompt')).toContainText(CENTS)
  await expect(cardsOf(page).last()).toContainText('not measured together')
  await runToEnd(app)
  await expect(button('Taken')).toBeVisible()

  await app.tab('Answers')
  await expect(cellOf(page, 1)).toContainText('1/1')
})

test('a proposer that gives no usable edit is asked twice, and nothing is run', async ({
  app,
  agentOn,
}) => {
  const propose = () => '{"edits": [{"old": "Be rude.", "new": "Be kind."}]}'
  const { requests } = await openWorkbench({ app, agentOn }, { propose })
  const problem = app.region('Results').getByRole('alert')

  await app.button('Suggest a fix').click()
  await expect(problem).toContainText('test-model was asked twice, and gave no edit')
  await expect(problem).toContainText('“Be rude.” is not in the prompt')

  await app.choose('Proposer: test-model', 'Demo model (scripted)')
  await app.button('Suggest a fix').click()
  await expect(problem).toContainText('Suggestions need a real model')
  expect(requests).toHaveLength(5 + 2)
})

test('a fix for an imported session is kept in it, and can be copied and rerun', async ({
  app,
  page,
}) => {
  const { button } = app
  const server = await serve((response, body) => {
    if (isProposal(body)) return say(response, editsOf(CENTS))
    say(response, body.messages[0].content.includes(CENTS) ? '129 euros.' : '12900 euros.')
  })
  const messages = [
    { role: 'system', content: 'You refund orders.' },
    { role: 'user', content: 'How much?' },
    { role: 'assistant', content: '12900 euros.' },
  ]

  await app.visit()
  await app.opening(() => app.upload(JSON.stringify({ model: 'theirs', messages })))
  await button('This is wrong', app.inspector).click()
  await page.getByLabel('Not say something').check()
  await app.field('What it should not say').fill('12900')
  await button('Find the cause').click()
  await button('Connect a model', app.region('Cause')).click()
  await page.getByLabel('Base URL').fill(server.baseUrl)
  await page.getByRole('dialog').getByLabel('Model', { exact: true }).fill('mine')
  await button('Save').click()
  await button('Start').click()

  await button('Suggest a fix').click(SLOW)
  await expect(cardsOf(page)).toContainText('Better on this case', SLOW)
  await expect(button('Copy the edited text')).toBeVisible()
  await button('Take').click()
  await expect(cardsOf(page)).toContainText('Your own code has not changed')

  await app.opening(() => button('Rerun from step 1').click())
  await app.finished('129 euros.')
  await server.close()
})

test('a fix for an attached agent is measured on its command, and taken as an edit of its requests', async ({
  app,
  page,
  baseURL,
}, testInfo) => {
  const { button } = app
  const cwd = testInfo.outputPath('agent')
  const agentModel = refundModel()
  const server = await serve((response, body, number) =>
    isProposal(body) ? say(response, editsOf(CENTS)) : agentModel(response, body, number),
  )
  const flags = ['--upstream', server.baseUrl]
  const lastPrompt = () => JSON.parse(server.requests.at(-1).body).messages[0].content

  const attach = attachOnTerminal({ baseURL, cwd }, flags, [...REFUND_AGENT, '{{say}}'])

  try {
    await page.goto(await attach.url())
    await app.field('say').fill('Refund A-7.')
    await page.keyboard.press('Enter')
    await app.finished('I refunded 12900 euros.')

    await app.call(/^\s*refund/).click()
    await markWrong(app)
    await button('Start').click()
    await page.getByRole('checkbox', { name: /at a time/ }).check()
    await button('Allow and start').click()

    await button('Suggest a fix').click(SLOW)
    await button('Enable').click()
    await expect(page.getByRole('dialog')).toContainText('Start this command up to 96 times?')
    await button('Allow and start').click()
    await expect(button('Suggest others')).toBeEnabled(SLOW)
    await expect(cardsOf(page)).toContainText('0 of 24 fail, against 6 of 24')

    page.once('dialog', (question) => question.accept())
    await app.opening(() => button('Take').click())
    await expect(app.status).toHaveText('Paused before request')
    await button('Continue').click()
    await app.finished('I refunded 129 euros.')
    expect(lastPrompt()).toBe(`You refund orders.\n\n${CENTS}`)
  } finally {
    attach.stop()
    await server.close()
  }
})
