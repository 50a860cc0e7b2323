import { expect, test } from 'vitest'
import { configure } from '../formats/agent-file'
import { textOf } from '../log/message'
import { ask, KEY } from '../testing/ask'
import { testEnvironment } from '../testing/environment'
import { refuse } from '../testing/server'
import { provider, session } from '../testing/strict/session'
import { testConnection } from './connection-test'
import { modelEntrySchema } from './model'

/** About 17 tokens each time. */
const prose = (times) =>
  'The river ran past the old mill, and the miller counted his sacks of flour. '.repeat(times)

const kindsIn = (s) => s.data('request/error').map(({ error }) => error.kind)

test.each([
  ['gemini', 'Offend', 'bad-request', /content filter.*PROHIBITED_CONTENT/],
  ['gemini', 'Botch', 'bad-reply', /MALFORMED_FUNCTION_CALL/],
  ['groq', 'Botch', 'bad-reply', /did not match schema\nThe model wrote: \{"name": "t"/],
])('on %s, "%s" ends the turn as a %s, and replays', async (name, text, kind, words) => {
  const s = session((await provider(name)).model)
  await s.say(text)

  expect([kindsIn(s), s.ends()]).toEqual([[kind], [expect.stringMatching(words)]])
  expect(await s.replay()).toEqual({ requests: 1 })
})

test('the tokens of a reply that is stopped still count', async () => {
  const s = session((await provider('gemini')).model)
  await s.say('Offend')

  expect(s.agent.state.usage).toEqual({ inputTokens: 100, outputTokens: 10 })
})

test("Gemini's 400 for a wrong key is about the key", async () => {
  const { model, origin } = await provider('gemini')
  const environment = testEnvironment({ [origin]: 'a-wrong-key' })

  expect(await testConnection(modelEntrySchema.parse(model), environment)).toMatchObject({
    kind: 'key',
  })
})

test.each(['openai', 'responses'])(
  '%s refuses top_p, and the advice is about top_p',
  async (name) => {
    const model = { ...(await provider(name)).model, params: { top_p: 0.5 } }
    const s = session(model)
    await s.go()

    expect(s.ends()[0]).toMatch(/\nChange or remove top_p in the model's parameters.$/)
    expect((await testConnection(modelEntrySchema.parse(model), testEnvironment())).kind).toBe(
      'other',
    )
  },
)

test('OpenRouter shows the reason of the provider behind it', async () => {
  const { model } = await provider('openrouter')
  const s = session({ ...model, id: 'anthropic/claude-next', params: { max_tokens: 200_000 } })
  await s.go()

  expect(s.ends()[0]).toMatch(/400\): Upstream: max_tokens: 200000 > 128000.*\nLower the output/)
})

test("a reason of OpenRouter's that is plain text is shown too, without the key", async () => {
  const error = { message: 'Provider returned error', metadata: { raw: `Busy for ${KEY}` } }
  const { failure } = await ask((response) => refuse(response, 429, { error }))

  expect(failure.message).toMatch(/Provider returned error: Busy for \[key\]$/)
})

test.each(['openai', 'responses', 'groq', 'anthropic'])(
  'C1: a request that is too large for %s is compacted, and never sent again as it is',
  async (name) => {
    const s = session((await provider(name, { maxTokens: 8000 })).model)
    for (let turn = 0; turn < 6; turn++) await s.say(prose(100))

    const hashes = s.data('request/start').map(({ bodyHash }) => bodyHash)
    expect([kindsIn(s), s.ends()]).toEqual([['overflow'], Array(6).fill('completed')])
    expect(new Set(hashes).size).toBe(hashes.length)
  },
)

test('C3: a request that is too large and cannot shrink is sent once', async () => {
  const { model, requests } = await provider('openai', { maxTokens: 8000 })
  const s = session(model)
  await s.say(prose(600))

  expect(requests).toHaveLength(1)
  expect(s.ends()[0]).toMatch(/^The request is larger than the server takes.*Limit 8000/)
})

test('the turn in which Ollama first drops a message stops, with the fix', async () => {
  const s = session((await provider('ollama')).model)
  for (let turn = 0; turn < 12; turn++) await s.say(prose(20))

  const counts = s.data('assistant/message').map(({ usage }) => usage.inputTokens)
  expect(counts.at(-1)).toBeGreaterThan(3700)
  expect(new Set(counts).size).toBe(counts.length)
  expect(s.ends().at(-1)).toMatch(/dropped part of the request.*\n.*OLLAMA_CONTEXT_LENGTH/)
  expect(await s.replay()).toEqual({ requests: 12 })
})

test('a long history that is new to Ollama is noticed too, and a context window mends it', async () => {
  const [other, ollama] = [await provider('lmstudio'), await provider('ollama')]
  const s = session(other.model)
  for (let turn = 0; turn < 5; turn++) await s.say(prose(90))
  await s.switchTo(ollama.model)
  await s.say('And now?')
  expect(s.ends().at(-1)).toMatch(/the model read 3,\d+ tokens of at least [67],\d+/)

  const kept = session({ ...ollama.model, contextWindow: 4096 })
  for (let turn = 0; turn < 20; turn++) await kept.say(prose(20))
  expect(kept.ends()).toEqual(Array(20).fill('completed'))
})

test('a request to Ollama that has become shorter is not taken for a cut one', async () => {
  const s = session((await provider('ollama')).model, { system: prose(50) })
  for (let turn = 0; turn < 3; turn++) await s.say(prose(50))
  await s.edit({ kind: 'delete', id: s.items()[0].id })
  await s.go()
  await s.input(configure({ system: 'Help.' }))
  await s.go()

  expect(s.ends()).toEqual(Array(5).fill('completed'))
})

test("Ollama gets Anthropic's format with none of the headers that it bars from a page", async () => {
  const { requests } = await ask((response) => response.end(), {
    api: 'anthropic',
    preset: 'ollama',
  })

  expect(Object.keys(requests[0].headers).join()).not.toMatch(/anthropic|x-api-key/)
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
})

test("a reply that Anthropic pauses goes on, with its server's blocks as they came", async () => {
  const { model, sent } = await provider('anthropic')
  const s = session({ ...model, params: {} })
  await s.say('Search')
  await s.go()

  const searched = (q) => [
    { type: 'text', text: `Looking ${q}` },
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { q } },
  ]
  expect(sent(2).messages.at(-1)).toEqual({ role: 'assistant', content: [1, 2].flatMap(searched) })
  expect(s.ends()).toEqual(['completed', 'completed'])
  expect(await s.replay()).toEqual({ requests: 5 })
})

test("Anthropic's thinking tokens are counted as reasoning", async () => {
  const s = session((await provider('anthropic')).model)
  await s.say('Hello')

  expect(s.data('assistant/message')[0].usage).toMatchObject({
    outputTokens: 10,
    reasoningTokens: 4,
  })
})

test('text before a lone </think> is reasoning, and does not go back as the answer', async () => {
  const { model, sent } = await provider('vllm')
  const s = session(model)
  await s.say('Muse')
  await s.say('Thanks')

  const { content } = s.items('assistant')[0].message
  expect([textOf(content, 'reasoning'), textOf(content)]).toEqual(['Let me see.\n', 'Four.'])
  expect(sent().messages[2]).toEqual({ role: 'assistant', content: 'Four.' })
  expect(await s.replay()).toEqual({ requests: 2 })
})
