import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addInput } from '../agent/inbox'
import { controls } from '../debugger/state'
import { configure } from '../formats/agent-file'
import { textContent } from '../log/message'
import { STRICT_PROVIDERS, strictServer } from '../testing/strict'
import { IMAGE, provider, session } from '../testing/strict/session'

const SCHEMA = {
  type: 'object',
  properties: { a: { type: 'string' } },
  required: ['a'],
  additionalProperties: false,
}

const pairs = STRICT_PROVIDERS.flatMap((from) => STRICT_PROVIDERS.map((to) => [from, to]))

test.each(pairs)(
  'a session goes from %s to %s in mid-turn, with an edit, and back',
  async (from, to) => {
    const [first, second] = [await provider(from), await provider(to)]
    const s = session(first.model)
    await s.go([{ type: 'image', ...IMAGE }])

    await s.breakAt('after tool')
    await s.go()
    await s.edit({ kind: 'message', id: s.items('tool')[0].id, content: textContent('Edited') })
    await s.switchTo({ ...second.model, id: 'another' })
    await s.input(addInput('inject', 'A note'))
    await s.finish()

    await s.go()
    await s.finish()
    await s.go()
    const { id, message } = s.items('assistant').at(-1)
    await s.edit({ kind: 'message', id, content: [...textContent('Mine'), ...message.content] })
    await s.switchTo(first.model)
    await s.finish()

    expect(s.ends()).toEqual(Array(4).fill('completed'))
    expect(await s.replay()).toEqual({ requests: 8 })
  },
)

test.each([
  ['anthropic', '"thinking":"Thought 1"'],
  ['responses', '"encrypted_content":"sealed rs_1"'],
  ['responses', '"phase":"final_answer"'],
  ['gemini', '"thought_signature":"Thought 1"'],
  ['deepseek', '"reasoning_content":"Thought 1"'],
  ['openrouter', '"text":"Thought 1","signature":"signed"'],
  ['mistral', '"thinking":[{"type":"text","text":"Thought 1"}]'],
  ['ollama', '"reasoning":"Thought 1"'],
  ['vllm', '"reasoning":"Thought 1"'],
])('%s gets its own reasoning back: %s', async (name, part) => {
  const { model, requests } = await provider(name)
  const s = session(model)
  await s.go()
  await s.go()

  expect(s.ends()).toEqual(['completed', 'completed'])
  expect(requests.at(-1).body).toContain(part)
})

test.each(['gemini', 'deepseek', 'openrouter', 'groq', 'vllm'])(
  'the custom preset gives %s what it needs of its own replies',
  async (name) => {
    const s = session(
      { ...(await provider(name)).model, preset: 'custom' },
      { tools: [{ kind: 'mock', name: 't' }] },
    )
    await s.go()

    expect(s.ends()).toEqual(['completed'])
  },
)

test.each(['deepseek', 'gemini', 'openrouter', 'mistral'])(
  '%s refuses a session that lacks its preset',
  async (name) => {
    const { model, refusals } = await provider(name)
    await session({ ...model, preset: 'xai' }).go()

    expect(refusals).toHaveLength(1)
  },
)

test('Anthropic keeps the thinking before an edit, and drops what came after it', async () => {
  const { model, requests } = await provider('anthropic')
  const s = session(model)
  await s.go()
  await s.edit({ kind: 'message', id: s.items('tool')[0].id, content: textContent('Edited') })
  await s.go()

  expect(requests[2].body.match(/Thought \d/g)).toEqual(['Thought 1'])
})

test('Anthropic caches the system prompt and the conversation, unless told not to', async () => {
  const { model, sent } = await provider('anthropic')
  await session(model).go()
  expect([sent().system[0], sent().messages.at(-1).content.at(-1)]).toMatchObject(
    Array(2).fill({ cache_control: { type: 'ephemeral' } }),
  )

  await session({ ...model, quirks: { cache: false } }).go()
  expect(JSON.stringify(sent())).not.toContain('cache_control')
})

test.each(STRICT_PROVIDERS)(
  '%s takes an output limit, a forced call and a reply schema',
  async (name) => {
    const { model, requests } = await provider(name)
    const s = session({
      ...model,
      params: { ...model.params, max_tokens: 4321 },
      toolChoice: { name: 't' },
      schema: SCHEMA,
    })
    await s.go()

    const [forced, free] = requests.map(({ body }) => body)
    expect(s.ends()).toEqual(['completed'])
    expect([
      forced.includes('tool_choice'),
      forced.includes('additionalProperties'),
      forced.includes(':4321'),
    ]).toEqual([name !== 'ollama', name === 'ollama', true])
    expect([free.includes('tool_choice'), free.includes('additionalProperties')]).toEqual([
      false,
      true,
    ])
  },
)

test.each(STRICT_PROVIDERS)(
  '%s takes the side requests of a compaction, with no schema',
  async (name) => {
    const { model, refusals, requests } = await provider(name)
    const s = session({ ...model, contextWindow: 100, schema: SCHEMA })
    await s.go()
    await s.go()

    const side = requests.filter(({ body }) => body.includes('your summary of it'))
    expect([
      refusals,
      side.length > 0,
      side.some(({ body }) => body.includes('additionalProperties')),
    ]).toEqual([[], true, false])
  },
)

test('no run of edits, deletions and switches makes a request that is refused', async () => {
  const moves = {
    go: (s) => (s.agent.state.turn ? s.input(controls.continue) : s.go()),
    step: (s) => s.input(controls.step),
    prompt: (s, n) => s.input(configure({ system: n % 2 ? '' : `Prompt ${n}` })),
    remove: (s, n) => s.edit({ kind: 'delete', id: s.items()[n % s.items().length].id }),
    blank: (s, n) =>
      s.edit({
        kind: 'message',
        id: s.items('tool')[n % s.items('tool').length].id,
        content: textContent(' '),
      }),
    answer: (s, n) =>
      s.edit({
        kind: 'reply',
        content: [{ type: 'tool-call', id: `a b ${n}`, name: 'no.such', arguments: '{"' }],
      }),
    swap: (s, n, servers) => s.switchTo(servers[n % servers.length].model),
  }
  const script = fc.array(
    fc.tuple(fc.constantFrom('go', 'go', 'go', ...Object.keys(moves)), fc.nat(99)),
    { minLength: 15, maxLength: 30 },
  )

  const property = fc.asyncProperty(
    fc.shuffledSubarray(STRICT_PROVIDERS, { minLength: 3, maxLength: 3 }),
    script,
    async (names, steps) => {
      const servers = await Promise.all(names.map((name) => strictServer(name)))
      const s = session(servers[0].model)
      await s.breakAt('before request')

      for (const [name, n] of steps) {
        // An edit that cannot be made at this stop is refused, which is no fault.
        await Promise.resolve()
          .then(() => moves[name](s, n, servers))
          .catch(() => {})
      }
      await s.finish()

      await Promise.all(servers.map(({ close }) => close()))
      expect(servers.flatMap(({ refusals }) => refusals)).toEqual([])
    },
  )
  await fc.assert(property, {
    seed: Number(process.env.PROPERTY_SEED ?? 4747),
    numRuns: Number(process.env.PROPERTY_RUNS ?? 100),
  })
})
