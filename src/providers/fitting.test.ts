import { expect, test } from 'vitest'
import { provider, session } from '../testing/strict/session'

const TEXT = { type: 'string' }
const open = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
const closed = (properties) => ({ ...open(properties), additionalProperties: false })

/** Runs a turn with calls, and gives the server and the session. */
async function turnOn(name, settings, file) {
  const server = await provider(name)
  const s = session({ ...server.model, ...settings }, file)
  await s.go()

  expect(s.ends()).toEqual(['completed'])
  return { ...server, s }
}

test('Claude gets a reply schema closed, and reads the limits that it cannot enforce', async () => {
  const schema = open({
    minimum: { type: 'integer', minimum: 1, description: 'How many.' },
    code: { type: 'string', pattern: '^[A-Z]{3}$', format: 'uuid' },
    rows: { type: 'array', minItems: 2, items: { oneOf: [open({ a: TEXT }), { const: null }] } },
  })
  const { sent } = await turnOn('anthropic', { schema })

  expect(sent().output_config.format.schema).toEqual(
    closed({
      minimum: { type: 'integer', description: 'How many.\n\nIt must also fit: {"minimum":1}' },
      code: schema.properties.code,
      rows: {
        type: 'array',
        items: { anyOf: [closed({ a: TEXT }), { const: null }] },
        description: 'It must also fit: {"minItems":2}',
      },
    }),
  )
})

test.each([
  ['a union', { anyOf: [open({ a: TEXT }), open({ b: TEXT })] }],
  ['any object', { type: 'object' }],
  ['a map', open({ a: { type: 'object', additionalProperties: TEXT } })],
  ['any value', open({ a: {} })],
  ['a tree', open({ parts: { type: 'array', items: { $ref: '#' } } })],
])(
  'Claude is asked in the prompt for a reply that is %s, and keeps its thinking',
  async (_, schema) => {
    const { sent, requests } = await turnOn('anthropic', { schema })

    expect(sent().output_config).toBeUndefined()
    expect(sent().system[0].text).toContain(JSON.stringify(schema))
    expect(requests[1].body).toContain('Thought 1')
  },
)

test.each([
  [open({ n: { type: 'integer', maximum: 9 } }), true],
  [{ type: 'object' }, undefined],
])('a tool with the parameters %j stays strict for Claude: %s', async (parameters, strict) => {
  const tools = [{ kind: 'mock', name: 't', strict: true, parameters }]
  expect((await turnOn('anthropic', {}, { tools })).sent().tools[0].strict).toBe(strict)
})

test.each(['anthropic', 'openai', 'responses'])(
  '%s is offered a union of parameters as one object, and calls are checked against the union',
  async (name) => {
    const parameters = {
      type: 'object',
      anyOf: [open({ by: { const: 'id' }, id: TEXT }), { $ref: '#/$defs/named' }],
      $defs: { named: open({ by: { const: 'name' }, name: TEXT }) },
    }
    const { sent, s } = await turnOn(name, {}, { tools: [{ kind: 'mock', name: 't', parameters }] })
    const [tool] = sent().tools

    expect(tool.input_schema ?? (tool.function ?? tool).parameters).toMatchObject({
      properties: { by: { anyOf: [{ const: 'id' }, { const: 'name' }] }, id: TEXT, name: TEXT },
      required: ['by'],
    })
    expect(s.data('tool/result').map(({ isError }) => isError)).toEqual([true, true])
  },
)

test.each([
  [closed({ a: { type: 'array', items: TEXT, uniqueItems: true } }), false],
  [closed({ a: { oneOf: [TEXT, { type: 'null' }] } }), false],
  [closed({ a: { type: 'string', format: 'uri' } }), false],
  [closed({ uniqueItems: { type: 'array', items: TEXT, maxItems: 3 }, not: TEXT }), true],
])('OpenAI gets %j as strict: %s', async (schema, strict) => {
  const [chat, responses] = [
    await turnOn('openai', { schema }),
    await turnOn('responses', { schema }),
  ]

  expect(chat.sent().response_format.json_schema).toMatchObject({ schema, strict })
  expect(responses.sent().text.format).toMatchObject({ schema, strict })
})

test.each([
  ['anthropic', 'claude-opus-5-5'],
  ['openrouter', 'anthropic/claude-opus-5.5'],
])('on %s, %s is asked for a call that it cannot be forced to make', async (name, id) => {
  const { requests, s } = await turnOn(name, { id, toolChoice: { name: 't' } })

  for (const { body } of requests) expect(body).toContain('call the tool t before you answer')
  expect(requests[1].body).toContain('Thought 1')
  expect(await s.replay()).toEqual({ requests: 2 })
})

test('an older Claude is still forced', async () => {
  const { sent } = await turnOn('anthropic', { id: 'claude-opus-5', toolChoice: 'required' })
  expect([sent(0).tool_choice, sent(0).system[0].text]).toEqual([{ type: 'any' }, 'Help.'])
})

test.each([
  ['claude-3-haiku-20240307', {}, 4096],
  ['claude-opus-4-1', { thinking: { type: 'enabled', budget_tokens: 20_000 } }, 32_000],
  ['claude-haiku-4-5', { max_completion_tokens: 100_000 }, 64_000],
  ['claude-opus-4-6', { max_tokens: 100_000 }, 100_000],
])('%s with %j gets an output limit of %i', async (id, params, limit) => {
  expect((await turnOn('anthropic', { id, params })).sent().max_tokens).toBe(limit)
})

test('OpenRouter is asked to cache for Claude alone, unless told not to', async () => {
  const id = 'anthropic/claude-haiku-4.5'
  const { s } = await turnOn('openrouter', { id })
  expect(s.data('assistant/message')[1].usage.cachedTokens).toBe(60)

  for (const settings of [{ id: 'openai/gpt-4o' }, { id, quirks: { cache: false } }])
    expect((await turnOn('openrouter', settings)).sent()).not.toHaveProperty('cache_control')
})

test('with these quirks off, a schema and a limit go as they are', async () => {
  const schema = open({ n: { type: 'integer', minimum: 1 } })
  const { model, sent } = await provider('anthropic')
  const quirks = { fitSchemas: false, models: [] }
  await session({ ...model, id: 'claude-3-haiku-20240307', schema, quirks }).go()

  expect([sent().max_tokens, sent().output_config.format.schema]).toEqual([17_408, schema])
})
