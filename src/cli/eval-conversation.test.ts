import { expect, test } from 'vitest'
import { agentFile, model, stepwell } from '../testing/cli'
import { answer } from '../testing/experiment'
import { callTool } from '../testing/server'

const FILE = {
  agent: { tools: [{ kind: 'manual', name: 'find' }] },
  cases: [{ vars: {}, turns: ['Hello', 'Find A-7'] }],
  assert: [{ type: 'contains', value: 'Tuesday' }],
}

async function evaluate(file) {
  const { baseUrl } = await model((response, { messages }) => {
    const { content } = messages.at(-1)
    return content === 'Find A-7'
      ? callTool(response, 'find', { id: 'A-7' })
      : answer(response, content)
  })
  return stepwell('eval', agentFile(JSON.stringify(file)), '--base-url', baseUrl, '--model', 'm')
}

test('a call with no result is an error that names the call and the fix, and a mock mends it', async () => {
  const parked = await evaluate(FILE)
  const mocked = await evaluate({ ...FILE, mocks: [{ tool: 'find', result: 'On Tuesday' }] })

  expect([parked.code, mocked.code]).toEqual([1, 0])
  expect(parked.stdout).toMatch(/ERROR.*1\. Hello.*find \{"id":"A-7"\} has no result.*"mocks"/s)
})
