import { callTool, say } from '../src/testing/server'
import { expect, expectAccessible, test } from './app'

const FILE = `
agent:
  system: You are the refund desk.
  tools: [{ kind: manual, name: find_order }]
prompt: "{{question}}"
cases:
  - vars: { question: "" }
  - vars: {}
    history: [{ role: user, content: Hello }, { role: assistant, content: How can I help? }]
    turns: [My tent leaks., It is order A-7., Thanks.]
  - vars: {}
    history: [{ role: user, content: Hello }, { role: assistant, content: How can I help? }]
    user: { goal: Get cash for a late return, maxTurns: 6 }
`

function desk(response, { messages }) {
  const { content } = messages.at(-1)

  if (messages[0].content.includes('Get cash'))
    return say(response, content.startsWith('Re:') ? '###STOP###' : 'I want cash.')
  return content.includes('A-7')
    ? callTool(response, 'find_order', { id: 'A-7' })
    : say(response, `Re: ${content}`)
}

test('a conversation waits for a result across a reload, and a simulated user shows in the debugger', async ({
  app,
  agentOn,
  page,
}) => {
  const { requests } = await agentOn(desk)
  const answers = page.getByRole('table', { name: 'Answers' })
  await app.upload(FILE, 'desk.yaml')
  await app.button('Run').click()

  await expect(answers).toContainText('Re: I want cash.')
  await expect(app.field('Result of find_order')).toBeVisible()
  await expect(app.button('Run')).toBeVisible()
  await expectAccessible(page)
  expect(requests).toHaveLength(5)

  await page.reload()
  await app.field('Result of find_order').fill('A tent')
  await app.button('Give the result').click()
  await expect(answers).toContainText('Re: Thanks.')
  expect(requests).toHaveLength(7)

  await answers.getByRole('button', { name: 'Debug' }).last().click()
  await expect(app.region('Conversation')).toContainText(/How can I help\?.*simulated user/s)
  await expectAccessible(page)
})
