import { expect, test } from 'vitest'
import { agentFile, logged, model, out, stepwell } from '../testing/cli'
import { callTool, say } from '../testing/server'

const AGENT = { tools: [{ kind: 'manual', name: 'order' }] }

function shop(response, { messages, tools }) {
  const last = messages.at(-1)
  if (!tools) return say(response, '<result>Made up</result>')
  return last.role === 'tool' ? say(response, last.content) : callTool(response, 'order', {})
}

test('run --simulate says what it made up, and its log replays and reports with no model', async () => {
  const { flags, requests } = await model(shop)
  const file = agentFile(JSON.stringify(AGENT))
  const ran = await stepwell('run', file, '--prompt', 'Go', '--simulate', ...flags)

  expect([ran.code, ran.stderr]).toEqual([0, expect.stringContaining('Simulated result: Made up')])
  expect(logged('tool/result')).toMatchObject([{ simulated: true }])

  const [replayed, report] = [
    await stepwell('replay', out),
    await stepwell('report', out, '--json'),
  ]
  expect([replayed.code, requests.length]).toEqual([0, 3])
  expect(JSON.parse(report.stdout).sessions[0].tools.order.simulated).toBe(1)
})

test('the demo model stands in as the simulator, with the nearest real result', async () => {
  const { flags } = await model(shop)
  const tools = [{ ...AGENT.tools[0], cases: [{ when: { id: 'A' }, result: 'A tent' }] }]
  const file = agentFile(JSON.stringify({ tools, simulate: true, sideModel: { api: 'demo' } }))
  await stepwell('run', file, '--prompt', 'Go', ...flags)

  expect(logged('tool/result')).toMatchObject([{ content: [{ text: 'A tent' }], simulated: true }])
})

test('eval simulates only with --simulate, and then says so', async () => {
  const { flags } = await model(shop)
  const assert = [{ type: 'contains', value: 'Made up' }]
  const file = agentFile(JSON.stringify({ agent: AGENT, prompt: 'Go', assert }))

  const plain = await stepwell('eval', file, ...flags)
  expect([plain.code, plain.stdout]).toEqual([1, expect.stringContaining('has no result')])

  const { code, stdout } = await stepwell('eval', file, '--simulate', ...flags)
  expect([code, stdout]).toEqual([0, expect.stringContaining('1 run with simulated results')])
})
