import { expect, test } from 'vitest'
import { readToolDefinitions } from './tool-definitions'

const parameters = {
  type: 'object',
  properties: { tools: { type: 'string' } },
  additionalProperties: false,
}
const plain = { name: 'find', description: 'None of True' }
const chat = { type: 'function', function: { ...plain, parameters } }
const json = (value) => JSON.stringify(value, null, 2)

test.each([
  ['OpenAI chat', json(chat)],
  ['OpenAI Responses', json([{ type: 'function', ...plain, parameters, strict: true }])],
  [
    'Anthropic',
    json([
      { ...plain, input_schema: parameters },
      { type: 'web_search_20250305', name: 'web_search' },
    ]),
  ],
  [
    'an MCP reply',
    json({ jsonrpc: '2.0', result: { tools: [{ ...plain, inputSchema: parameters }] } }),
  ],
  [
    'Gemini',
    json([{ functionDeclarations: [{ ...plain, parameters }] }]).replace('"object"', '"OBJECT"'),
  ],
  ['a whole request', json({ model: 'm', messages: [], tools: [chat] })],
  ['a bare schema', json({ ...plain, ...parameters })],
  [
    'a fence with a BOM and CRLF',
    `\uFEFF\`\`\`json\n${json([chat])}\n\`\`\``.replaceAll('\n', '\r\n'),
  ],
  [
    'JavaScript',
    `const tools = [${json(chat).replace(/"(\w+)":/g, '$1:')}, // it's the only one\n];`,
  ],
  ['Python', `tools = [${json(chat).replaceAll('"', "'").replace('false', 'False')}]`],
])('a definition from %s becomes a manual tool', (_, text) => {
  expect(readToolDefinitions(text).tools).toEqual([{ kind: 'manual', ...plain, parameters }])
})

test('definitions on separate lines are a list, and a bare schema is named by its title', () => {
  const text = [chat, { title: 'Get weather', type: 'object' }]
    .map((item) => JSON.stringify(item))
    .join('\n')

  expect(readToolDefinitions(text).tools.map(({ name }) => name)).toEqual(['find', 'Get_weather'])
})

test.each([
  ['Hello', /Paste one definition/],
  ['{"name": }', /Not valid JSON.*1:/],
  ['[{"type": "web_search"}]', /no function tool/],
  ['[{"a": 1}]', /Item 1 has neither/],
  [json([chat, chat]), /"find" is listed twice/],
  ['{"name": "t", "parameters": {"type": "dict"}}', /t: parameters: "dict" is not a type/],
])('%j is refused with its cause', (text, message) => {
  expect(() => readToolDefinitions(text)).toThrow(message)
})

test('strings that Python joins are joined, and a schema under a mistyped key is refused', () => {
  expect(
    readToolDefinitions(`{"name": "a", "description": ("One (1) "\n 'two')}`).tools[0].description,
  ).toBe('One (1) two')
  expect(() => readToolDefinitions('{name: "a", paramters: {properties: {}}}')).toThrow(
    'under "paramters"',
  )
})
