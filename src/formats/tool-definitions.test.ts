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
  ['OpenAI Responses', json([{ type: 'function', ...plain, parameters }])],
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
  ['{"name": }', /Line 1 is not valid/],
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

test.each([
  ['in the function', { type: 'function', function: { ...plain, parameters, strict: true } }],
  ['beside the function', { ...chat, strict: true }],
  ['in a Responses tool', { type: 'function', ...plain, parameters, strict: true }],
  ['in an Anthropic tool', { ...plain, input_schema: parameters, strict: true }],
])('strict %s is kept', (_, tool) => {
  expect(readToolDefinitions(json(tool)).tools[0].strict).toBe(true)
})

const TEXT = 'Say "hi" # to {all}\n// of them'
const FIELD = { type: 'string', pattern: '^\\d+$', minLength: 1_000, default: null }
const JS_FIELD = "{ type: 'string' as const, pattern: '^\\\\d+$', minLength: 1_000, default: null }"
const JS_TOOL = `{ name: 'a', description: \`${TEXT}\`, parameters: { type: 'object', properties: { b: ${JS_FIELD} } } }`
const PY_FIELD = '{"type": "string", "pattern": r"^\\d+$", "minLength": 1_000, "default": None}'
const PY_TOOL = `{ # it's {the} one\n "name": "a", "description": """${TEXT}""", "parameters": {"type": "object", "properties": {"b": ${PY_FIELD}}}}`

test.each([
  ['a typed constant', `const tools: Tool[] = [${JS_TOOL}]`],
  [
    'as const',
    `import { x } from 'y'\nexport const mine = [${JS_TOOL}] as const satisfies Tool[];`,
  ],
  ['a constant that a list names', `const one = ${JS_TOOL} as const\nconst all = [one]`],
  ['a spread', `const some = [${JS_TOOL}]\nconst tools = [...some]`],
  ['a call', `await client.create({ model: 'm', tools: [${JS_TOOL}] })`],
  ['a field cut from a call', `  tools: [${JS_TOOL}],`],
  ['a bare object', `${JS_TOOL},`],
  ['an object with its code', JS_TOOL.replace('name:', 'execute: async () => run(), name:')],
  ['prose around a fence', `Use [this]:\n\`\`\`ts\nconst t = ${JS_TOOL}\n\`\`\`\nDone {now}.`],
  ['Python', `# The [tools]\ntools: list[dict] = [${PY_TOOL}]`],
  ['indented Python', `    tools = [${PY_TOOL}]`],
  ['a pattern that Python leaves as it is', PY_TOOL.replace('r"', '"')],
  ['a Python call', `one = ${PY_TOOL}\nclient.create(messages=[ask()], tools=[one])`],
])('%s is read exactly', (_, text) => {
  expect(readToolDefinitions(text).tools).toEqual([
    {
      kind: 'manual',
      name: 'a',
      description: TEXT,
      parameters: { type: 'object', properties: { b: FIELD } },
    },
  ])
})

test.each([
  ['const tools = [{\nname: (globalThis.ran = "a") }]', /Line 2: globalThis.ran = "a" is code/],
  [`const tools = [{ name: \`$\{globalThis.ran = 1}\` }]`, /is code, which is never run/],
  ['tools = [{"name": "a", "strict": True,\n"description": f"{x}"}]', /Line 2: f"{x}" is code/],
  ['const tools = [tools]', /tools is code/],
])('code in %j is named, and not run', (text, message) => {
  expect(() => readToolDefinitions(text)).toThrow(message)
  expect(globalThis.ran).toBeUndefined()
})

test('variables that double each other are refused, and do not hang the page', () => {
  const lines = Array.from({ length: 40 }, (_, n) => `const v${n + 1} = [v${n}, v${n}]`)

  expect(() => readToolDefinitions(`const v0 = []\n${lines.join('\n')}`)).toThrow()
})

test.each([
  [String.raw`tools = [{"name": "a", "description": "\d\/\u00e9\x41\\n"}]`, '\\d/éA\\n'],
  ['const t = { name: "a", description: `\\`\\$a\\u{1F600}}\n{` }', '`$a😀}\n{'],
])('the escapes of %s are read', (text, description) => {
  expect(readToolDefinitions(text).tools[0].description).toBe(description)
})
