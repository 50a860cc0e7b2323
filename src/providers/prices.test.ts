import { expect, test } from 'vitest'
import { HOOK_TEMPLATES } from '../plugins/user-hooks/templates'
import { ask } from '../testing/ask'
import { error, MODEL, rig } from '../testing/rig'
import { DONE, event, stream } from '../testing/server'
import { sumOf, wholeCost } from '../trace/spend'
import { Trace } from '../trace/trace'

const usage = { inputTokens: 1e6, outputTokens: 0 }
const price = (input) => ({ input, output: 0 })
const spent = (r) => sumOf(new Trace(r.agent.log), 0)

async function fallingBack(file) {
  const { code } = HOOK_TEMPLATES.find(({ name }) => name === 'fallback')
  const hooks = [{ name: 'fallback', code: file.edit?.(code) ?? code }]
  const r = rig({
    file: { model: { ...MODEL, price: price(100) }, sideModel: file.sideModel, hooks },
    main: [error('server'), { text: 'Hi', usage: file.usage ?? usage }],
  })

  await r.send()
  expect(r.requests.at(-1).config.id).toBe('name-of-another-model')
  return wholeCost(spent(r))
}

test("a fallback model is charged at its own price, and never at the first one's", async () => {
  const sideModel = { ...MODEL, id: 'name-of-another-model', price: price(2) }
  const pricing = (code) =>
    code.replace('= FALLBACK\n', '= FALLBACK\nrequest.config.price = { input: 4, output: 0 }\n')

  expect(await fallingBack({})).toBeUndefined()
  expect(await fallingBack({ sideModel })).toBe(2)
  expect(await fallingBack({ usage: { ...usage, cost: 3 } })).toBe(3)
  expect(await fallingBack({ edit: pricing })).toBe(4)
})

test('a reply with no token counts is not said to lack a price', async () => {
  const r = rig({
    file: { model: { ...MODEL, price: price(1) } },
    main: [{ text: 'Hi', usage: null }],
  })
  await r.send()

  expect(spent(r)).toMatchObject({ unpriced: new Set(), uncounted: 1 })
  expect(wholeCost(spent(r))).toBeUndefined()
})

test('a price that is logged later prices the earlier requests, for every reader of the log', async () => {
  const r = rig({ main: [{ text: 'Hi', usage }] })
  await r.send()
  const model = { ...r.agent.state.config.model, price: price(5) }
  await r.input({ type: 'session/config', data: { changes: { model } } })
  await r.input({ type: 'session/config', data: { changes: { model: { ...model, id: 'next' } } } })

  expect(wholeCost(spent(r))).toBe(5)
})

const chatReply = (service_tier) =>
  event({ service_tier, usage: { prompt_tokens: 1e5, completion_tokens: 1e5 } }) + DONE

test.each([
  ['flex', undefined, 0.5625],
  ['priority', undefined, 2.25],
  ['priority', 'default', 1.125],
  [undefined, 'flex', 0.5625],
  ['scale', undefined, undefined],
])('a request for the tier %s that is served in %s costs %s', async (asked, served, cost) => {
  const model = { preset: 'openai', id: 'gpt-5', params: { service_tier: asked }, price: price(1) }
  const reply = await ask((response) => stream(response).end(chatReply(served)), model)

  expect(reply.usage.cost).toBe(cost)
})

test('a Responses reply is charged in the tier that it reports', async () => {
  const usage = { input_tokens: 1e5, output_tokens: 1e5 }
  const response = { status: 'completed', service_tier: 'flex', output: [], usage }
  const reply = await ask(
    (server) => stream(server).end(event({ type: 'response.completed', response })),
    { preset: 'openai', api: 'openai-responses', id: 'gpt-5' },
  )

  expect(reply.usage).toMatchObject({ serviceTier: 'flex', cost: 0.5625 })
})
