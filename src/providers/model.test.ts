import { expect, test } from 'vitest'
import { parseAgent, writeAgentFile } from '../formats/agent-file'
import { costOf } from '../log/request'
import { ask } from '../testing/ask'
import { rig } from '../testing/rig'
import { DONE, event, stream } from '../testing/server'
import { baseUrlSchema } from './base-url'
import { onConnection } from './model'
import { PRESET_IDS, PRESETS, presetIdOf } from './presets'

const modelOf = (model) => parseAgent({ model }).model

test.each([
  [' localhost:8080/v1/ ', 'http://localhost:8080/v1'],
  ['"api.example.com/v1/chat/completions"', 'https://api.example.com/v1'],
  ['HTTPS://API.OPENAI.COM', 'https://api.openai.com/v1'],
  ['https://api.anthropic.com/v1/messages', 'https://api.anthropic.com/v1'],
  ['openrouter.ai', 'https://openrouter.ai/api/v1'],
  ['127.0.0.1:11434/api/chat', 'http://127.0.0.1:11434/v1'],
  ['localhost:8000', 'http://localhost:8000'],
  [
    'https://a.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-10-21',
    'https://a.openai.azure.com/openai/v1',
  ],
  ['https://user:secret@example.com/v1', undefined],
  ['https://example.com/v1?key=secret', undefined],
  ['file:///etc/passwd', undefined],
  ['', undefined],
])('the base URL %j is read as %s', (pasted, read) => {
  expect(baseUrlSchema.safeParse(pasted).data).toBe(read)
})

test.each(PRESET_IDS)('the URL of %s picks its preset, and a look-alike does not', (id) => {
  const { baseUrl } = PRESETS[id]

  expect(presetIdOf({ baseUrl })).toBe(id)
  expect(presetIdOf({ baseUrl: baseUrl.replace(/\/\/[^/:]+/, '$&.example.com') })).toBe('custom')
})

test('a preset or an endpoint gives the format, and the log holds the quirks as resolved', () => {
  expect(modelOf({ preset: 'Anthropic', id: 'm' })).toMatchObject({
    api: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
  })
  expect(modelOf({ baseUrl: 'example.com/v1/responses', id: 'm' }).api).toBe('openai-responses')
  expect(modelOf({ baseUrl: 'api.mistral.ai', id: 'm' }).quirks).toMatchObject({ callIds: 'nine' })
})

test('an exported file holds only the quirks that the user changed', () => {
  const agent = parseAgent({ model: { preset: 'deepseek', id: 'm', quirks: { images: true } } })

  expect(JSON.parse(writeAgentFile(agent)).model.quirks).toEqual({ images: true })
})

test('parameters follow a switch of model, but of provider only the output limit', () => {
  const model = modelOf({
    preset: 'openai',
    id: 'a',
    params: { seed: 1, max_tokens: 9 },
    price: { input: 1, output: 1 },
  })
  const moved = (connection) => onConnection(model, { api: 'openai-chat', id: 'b', ...connection })

  expect(moved({ baseUrl: model.baseUrl })).toMatchObject({ params: { seed: 1, max_tokens: 9 } })
  expect(moved({ baseUrl: 'https://api.mistral.ai/v1' }).params).toEqual({ max_tokens: 9 })
  expect(moved({ baseUrl: model.baseUrl }).price).toBeUndefined()
})

test('a listed model gets its cost, and any other has none rather than zero', async () => {
  const usage = {
    prompt_tokens: 1e6,
    completion_tokens: 1e6,
    prompt_tokens_details: { cached_tokens: 4e5 },
    cost: 7,
  }
  const costAt = async (model) =>
    (await ask((response) => stream(response).end(event({ usage }) + DONE), model)).usage.cost

  expect(await costAt({ preset: 'openai', id: 'gpt-4o-2024-08-06' })).toBeCloseTo(
    0.6 * 2.5 + 0.4 * 1.25 + 10,
  )
  expect(await costAt({ preset: 'openrouter', id: 'any' })).toBe(7)
  expect(await costAt({ preset: 'openai', id: 'unheard-of' })).toBeUndefined()
  expect(await costAt({ preset: 'ollama', id: 'gpt-4o' })).toBeUndefined()
})

test('an entered price goes before the list, with its own rate for cached input', () => {
  const usage = { inputTokens: 1e6, cachedTokens: 5e5, outputTokens: 1e6, cost: 99 }

  expect(costOf(usage, { input: 2, cached: 1, output: 4 })).toBe(5.5)
})

test.each([
  [3, /Reached the cost limit/],
  [undefined, /no price/],
])('a cost limit stops a listed provider once a reply has cost %s', async (cost, message) => {
  const main = [{ calls: [['t']], usage: { inputTokens: 1, outputTokens: 1, cost } }]
  const r = rig({ file: { model: { preset: 'openai', id: 'm' }, limits: { maxCost: 2 } }, main })
  await r.send()

  expect([r.requests.length, r.data('turn/end')[0].reason.message]).toEqual([
    1,
    expect.stringMatching(message),
  ])
})
