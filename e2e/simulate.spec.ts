import { callTool, say, serve } from '../src/testing/server'
import { expect, expectAccessible, test } from './app'
import { allDone, cellOf, headerOf } from './experiment-screen'

const ORDER = { kind: 'manual', name: 'order', cases: [{ when: { id: 'A' }, result: 'A tent' }] }

/** Looks up the order that the user names, and repeats the result. As the simulator, it gives a stove. */
function shop(response, { messages, tools }) {
  const last = messages.at(-1)
  if (!tools) return say(response, '<result>A stove</result>')

  return last.role === 'tool'
    ? say(response, `Found: ${last.content}`)
    : callTool(response, 'order', { id: last.content })
}

test('a waiting call is simulated when asked, and stays marked through export and import', async ({
  app,
  page,
  agentOn,
}) => {
  const { requests, sent } = await agentOn(shop, { tools: [ORDER] })
  await app.send('B')
  await expect(app.button('Simulate this result')).toBeVisible()
  expect(requests).toHaveLength(1)

  await app.button('Simulate this result').dblclick()
  await app.finished('Found: A stove')
  expect(requests).toHaveLength(3)
  expect(sent(1).messages.at(-1).content).toContain('A tent')
  expect(JSON.stringify(sent(2))).not.toMatch(/simulat/i)

  await app.send('C')
  await app.button('Simulate all').click()
  await expect(app.conversation.getByText('Found: A stove')).toHaveCount(2)
  await app.send('A')
  await app.finished('Found: A tent')

  const log = await app.download('Session log')
  await app.opening(() => app.button('New session').click())
  await app.opening(() => app.upload(log, 'run.jsonl'))
  await expect(app.conversation.getByText('simulated', { exact: true })).toHaveCount(2)

  await app.call('order').first().click()
  await expect(app.inspector).toContainText('A model made this result up.')
  await expect(app.button('order, simulated', app.region('Timeline'))).toHaveCount(2)
  await app.tab('Overview')
  await expect(app.region('Overview')).toContainText(/2\s*simulated results/)
  await expectAccessible(page)
})

test('a cell that waits goes on with a simulated result, and is out of date once that is off', async ({
  app,
  page,
}) => {
  const server = await serve(shop)
  await app.visit()
  await app.upload(
    JSON.stringify({
      agent: { model: { baseUrl: server.baseUrl, id: 'test-model' }, tools: [ORDER] },
      prompt: '{{id}}',
      cases: [{ id: 'A' }, { id: 'B' }],
      assert: [{ type: 'contains', value: 'Found' }],
    }),
  )
  await app.button('Run').click()
  await app.button('Enable').click()
  await expect(cellOf(page, 0)).toContainText('Found: A tent')
  await app.button('Simulate missing results').click()
  await allDone(page)

  await page.reload()
  await expect(cellOf(page, 1)).toContainText('1 simulated')
  await expect(cellOf(page, 0)).not.toContainText('simulated')
  await expect(headerOf(page, 0)).toContainText('1 run with simulated results')
  expect(server.requests).toHaveLength(5)
  await expectAccessible(page)

  await app.tab('More')
  await page.getByLabel('Simulate tool results').uncheck()
  await expect(cellOf(page, 1)).toContainText('Its simulated results no longer apply')
  await server.close()
})
