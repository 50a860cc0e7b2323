import { expect, test, vi } from 'vitest'
import { LOCAL_PRESETS, lookFor } from './local-servers'

const listing = (data) => async () => Response.json({ object: 'list', data })
const answering = (status, text) => async () => new Response(text, { status })
const down = () => Promise.reject(new TypeError('Failed to fetch'))
const refusing = (_, { mode }) => (mode === 'no-cors' ? Promise.resolve(new Response()) : down())

test('each server is asked once, at its usual port, and its chat models are listed', async () => {
  const send = vi.fn(listing(['qwen3', 'text-embedding-nomic', 'gemma3'].map((id) => ({ id }))))
  const found = await Promise.all(LOCAL_PRESETS.map((preset) => lookFor(preset, send)))

  expect(found).toEqual(LOCAL_PRESETS.map((preset) => ({ preset, models: ['gemma3', 'qwen3'] })))
  expect(send.mock.calls.map(([url]) => url)).toEqual(
    [11434, 1234, 8080].map((port) => `http://localhost:${port}/v1/models`),
  )
})

test.each([
  ['ollama', /^Nothing answers at localhost:11434.*ollama serve/, down],
  ['ollama', /CORS.*If it is Ollama.*OLLAMA_ORIGINS/, refusing],
  ['lmstudio', /CORS.*--cors/, refusing],
  ['llamacpp', /CORS.*--cors-origins/, refusing],
  ['ollama', /no chat model.*ollama pull/, listing(null)],
  ['lmstudio', /wants an API key/, answering(401, '{}')],
  ['llamacpp', /loading/, answering(503, '{"error": {"message": "Loading model"}}')],
  ['llamacpp', /^Something answers/, answering(200, '<!doctype html>')],
])('%s with no models to offer says why: %s', async (preset, problem, send) => {
  expect(await lookFor(preset, send)).toEqual({
    preset,
    models: [],
    problem: expect.stringMatching(problem),
  })
})
