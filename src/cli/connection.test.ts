import { expect, test } from 'vitest'
import { agentFile, KEY, logged, model, out, stepwell } from '../testing/cli'
import { refuse, say } from '../testing/server'

const own = { contextWindow: 9000, price: { input: 1, output: 2 } }
const params = { temperature: 0.1 }

test.each([
  ['no model', {}],
  ['a model elsewhere', { baseUrl: 'http://localhost:1/v1', id: 'old', keySlot: 2 }],
])(
  'a file that names %s keeps its settings under the flags, but not its headers',
  async (_, named) => {
    const { flags, requests } = await model((response) => say(response, 'Hi'))
    const headers = { 'x-team': 'blue' }
    const file = agentFile(JSON.stringify({ model: { ...named, ...own, params, headers } }))

    expect((await stepwell('run', file, '--prompt', 'A', ...flags)).code).toBe(0)
    expect(JSON.parse(requests[0].body)).toMatchObject(params)
    expect(requests[0].headers['x-team']).toBeUndefined()
    expect(logged('request/header')[0].config).toMatchObject(own)
  },
)

test("a file that was exported from an origin's second connection takes the one key", async () => {
  const { baseUrl, flags, requests } = await model((response) => say(response, 'Hi'))
  const file = agentFile(JSON.stringify({ model: { baseUrl, id: 'm', keySlot: 2 } }))

  await stepwell('run', file, '--prompt', 'A', ...flags)
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
})

test('a key that was never sent is not said to be refused', async () => {
  const { baseUrl } = await model((response) => refuse(response, 401, { error: 'Who is it?' }))
  const file = agentFile(JSON.stringify({ model: { baseUrl, id: 'm' } }))
  const { stderr } = await stepwell('run', file, '--prompt', 'A')

  expect(stderr).toMatch(/No API key.*Who is it\?.*STEPWELL_API_KEY/s)
  expect(stderr).not.toContain('refused')
})

test('a replay notices a changed parameter in a file that names no model', async () => {
  const { flags } = await model((response) => say(response, 'Hi'))
  const fileWith = (temperature) =>
    agentFile(JSON.stringify({ model: { params: { temperature } } }))
  await stepwell('run', fileWith(0), '--prompt', 'A', ...flags)

  expect((await stepwell('replay', out, '--agent', fileWith(0))).code).toBe(0)
  expect((await stepwell('replay', out, '--agent', fileWith(1))).code).toBe(1)
})
