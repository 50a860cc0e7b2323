import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { REFUND_AGENT } from '../src/testing/refund-model'
import { callTool, say, serve } from '../src/testing/server'
import { appOn, expect, test } from './app'
import { markWrong } from './cause-panel'
import { attachOnTerminal } from './terminal'

const marked = (app) => app.page.getByRole('list', { name: 'Parts that matter' }).locator('b')

async function searchFrom(app, call) {
  await call.click()
  await markWrong(app)
  await app.button('Start').click()
}

test('on the example, Why marks the order and the paragraph, also after a cancel and a reload', async ({
  app,
  page,
}) => {
  const why = app.region('Why')
  const status = page.getByRole('status', { name: 'Why status' })

  await app.visit('#example=refund')
  await searchFrom(app, app.call(/^\s*refund/))
  await expect(why).toContainText(/About \d+ requests \(.+ tokens\), and at most 600/, {
    timeout: 60_000,
  })

  await app.button('Why').dblclick()
  await expect(status).toHaveText(/\d\d requests/)
  await app.button('Cancel', why).click()
  await expect(why.getByRole('alert')).toContainText('Cancelled')
  await expect(app.button('Go on with Why')).toBeEnabled()

  await page.reload()
  await app.tab('Cause')
  await expect(why).toContainText(/\d\d requests so far/)
  await app.button('Go on with Why').click()

  const other = appOn(await page.context().newPage())
  await other.page.goto(page.url())
  await other.tab('Cause')
  await expect(other.button('Go on with Why')).toBeDisabled()
  await expect(marked(other)).toHaveCount(2, { timeout: 90_000 })
  await other.page.close()

  await expect(why).toContainText('requests in all', { timeout: 90_000 })
  await expect(marked(app)).toHaveText([
    'Paragraph 3 of the prompt',
    'The result of get_order at step 2',
  ])
  await expect(why.getByText('Refund it in full: 129 euros.')).toHaveCount(2)

  await app.button('Show in the prompt').click()
  await expect(page.getByRole('dialog').locator('mark')).toHaveText(/^Refund the amount.*names\.$/)
  await page.keyboard.press('Escape')

  await app.button('Show in the conversation').click()
  await expect(app.inspector).toContainText('deliveredDaysAgo')

  await app.opening(() => app.button('Open this example').last().click())
  await expect(app.conversation).toContainText('[left out]')
})

/** The model of `refund-agent.mjs`: it looks, and then refunds 12,900 euros if `slips` says so, and otherwise 129. */
function refunding(slips) {
  return (response, body) => {
    const replies = body.messages.filter(({ role }) => role === 'assistant').length
    const refund = () => ['refund', { euros: slips(JSON.stringify(body.messages)) ? 12900 : 129 }]
    const [name, input] = replies === 0 ? ['look', {}] : replies === 1 ? refund() : []
    if (body.stream) return name ? callTool(response, name, input) : say(response, 'Done.')

    const call = { id: `c${replies}`, function: { name, arguments: JSON.stringify(input) } }
    const reply = name ? { tool_calls: [{ type: 'function', ...call }] } : { content: 'Done.' }
    const choice = { message: { role: 'assistant', ...reply }, finish_reason: 'stop' }

    response.writeHead(200, { 'content-type': 'application/json' })
    response.end(JSON.stringify({ choices: [choice] }))
  }
}

const attachedTest = test.extend({
  /** Runs the agent under `stepwell attach`, and searches for the cause of its refund. */
  async searchAttached({ app, page, baseURL }, use, testInfo) {
    const cwd = testInfo.outputPath('agent')
    const stops = []

    await use(async (slips) => {
      const server = await serve(refunding(slips))
      const flags = ['--upstream', server.baseUrl]
      const attach = attachOnTerminal({ baseURL, cwd }, flags, [...REFUND_AGENT, '{{message}}'])

      stops.push(attach.stop, server.close)
      await page.goto(await attach.url())
      await app.field('message').fill('Refund A-7.')
      await page.keyboard.press('Enter')
      await app.finished('Done.')
      await searchFrom(app, app.call(/^\s*refund/))
      await page.getByRole('checkbox', { name: /at a time/ }).check()
      await app.button('Allow and start').click()
      await expect(app.button('Why')).toBeEnabled({ timeout: 90_000 })

      return { server, toolCalls: () => readFileSync(join(cwd, 'calls.txt'), 'utf8') }
    })
    for (const stop of stops) await stop()
  },
})

attachedTest(
  'for an attached agent, Why starts no command and runs no tool',
  async ({ app, searchAttached }) => {
    let asked = 0
    const { server, toolCalls } = await searchAttached(
      (seen) => seen.includes('12900') && asked++ % 3 === 0,
    )
    const why = app.region('Why')
    const [calledBefore, sentBefore] = [toolCalls(), server.requests.length]

    await expect(why).toContainText('Your command is not started')
    await app.button('Why').click()
    await app.button('Enable').click()
    await expect(why).toContainText('requests in all', { timeout: 90_000 })

    await expect(marked(app)).toHaveText(['The result of look at step 1'])
    await expect(why).toContainText(`${server.requests.length - sentBefore} requests in all`)
    expect(toolCalls()).toBe(calledBefore)
  },
)

attachedTest(
  'for an attached agent that fails from the start, Why asks and then reruns it without parts of its prompt',
  async ({ app, page, searchAttached }) => {
    await searchAttached((seen) => seen.includes('You refund orders.'))

    await app.button('Why').click()
    await expect(page.getByRole('dialog')).toContainText('Start this command up to 200 times?')
    await app.button('Allow and start').click()

    await expect(app.region('Why')).toContainText('reruns in all', { timeout: 90_000 })
    await expect(marked(app)).toHaveText(['Paragraph 1 of the prompt'])
  },
)
