import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { textOf } from '../src/log/message'
import { expect, test } from './app'

const { STEPWELL_BASE_URL: baseUrl, STEPWELL_MODEL: id, STEPWELL_API_KEY: key } = process.env

/** These keep a weak model from running on for ever. They do not make it any better. */
const bounded = (agent, params = {}) => ({
  ...agent,
  model: { baseUrl, id, params: { max_tokens: 200, temperature: 0, ...params } },
  limits: { maxSteps: 6 },
})

const example = (name) => bounded(JSON.parse(readFileSync(`public/examples/${name}.json`, 'utf8')))

const text = { type: 'string', maxLength: 60 }
const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
const planNode = (id, needs) =>
  object({ id: { const: id }, description: text, depends_on: { const: needs } })

const PLAN_SCHEMA = object({
  needs_decomposition: { const: true },
  dag: { type: 'array', prefixItems: [planNode('a', []), planNode('b', ['a'])] },
  reason: text,
})

/** The server's grammar makes even a tiny model write a plan and a call, whatever their sense. */
function forced(agent) {
  const response_format = {
    type: 'json_schema',
    json_schema: { name: 'plan', schema: PLAN_SCHEMA },
  }
  const calling = bounded(agent, { tool_choice: 'required', parallel_tool_calls: false })
  return { ...calling, sideModel: bounded(agent, { response_format }).model }
}

const AGENTS = {
  'the weather example': () => example('weather'),
  'the trip example': () => example('trip'),
  'a forced plan with forced calls': () => forced(example('trip')),
}

const parse = (log) =>
  log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const dataOf = (events, type) =>
  events.filter((event) => event.type === type).map(({ data }) => data)

function stepwell(...args) {
  return spawnSync('node', ['dist/cli/main.js', ...args], { encoding: 'utf8' })
}

function runOnCommandLine(agent, prompts) {
  const [file, out] = ['agent.json', 'run.jsonl'].map((name) => test.info().outputPath(name))
  writeFileSync(file, JSON.stringify(agent))

  const flags = [
    '--base-url',
    baseUrl,
    '--out',
    out,
    ...prompts.flatMap((prompt) => ['--prompt', prompt]),
  ]
  const { status, stderr } = stepwell('run', file, ...flags)
  console.log(stderr)

  expect(stepwell('replay', out).status).toBe(0)
  return { status, events: parse(readFileSync(out, 'utf8')) }
}

/**
 * Whatever the model did, no request was malformed and everything begun was ended. A server error
 * is allowed: that is how llama.cpp reports a call that it cannot parse.
 */
function expectSensible(events) {
  const failures = dataOf(events, 'request/error').map(({ error }) => error.kind)
  const told =
    /^(plan\/(reject|decompose|leave|stall)|tool\/(call|result)|assistant\/message|turn\/end)$/
  for (const { type, data } of events.filter((event) => told.test(event.type))) {
    console.log(type, JSON.stringify(data).slice(0, 220))
  }

  expect(dataOf(events, 'assistant/chunk').length + failures.length).toBeGreaterThan(0)
  expect(dataOf(events, 'tool/result')).toHaveLength(dataOf(events, 'tool/call').length)
  expect(dataOf(events, 'plan/leave')).toHaveLength(dataOf(events, 'plan/intro').length)
  expect(failures.filter((kind) => !['server', 'empty', 'overflow'].includes(kind))).toEqual([])
}

test.beforeAll(() => {
  if (!baseUrl || !id)
    throw new Error('Set STEPWELL_BASE_URL and STEPWELL_MODEL to the server to test against.')
})

for (const [name, makeAgent] of Object.entries(AGENTS)) {
  test(`${name} ends sensibly in the browser`, async ({ app, page }) => {
    const agent = makeAgent()
    await app.visit()
    await app.load(agent)
    await app.connect(baseUrl, { key, model: id })
    await app.send(agent.example.prompt)

    await expect(app.region('Events')).toContainText('turn/end')
    await page.screenshot({ path: test.info().outputPath('screen.png') })
    await expect(page.getByText('This panel failed')).toHaveCount(0)
    const events = parse(await app.download('Session log'))
    expectSensible(events)
    await expect(app.conversation).toContainText(dataOf(events, 'turn/end')[0].reason.message ?? '')
  })

  test(`${name} ends sensibly on the command line`, () => {
    const agent = makeAgent()
    const { status, events } = runOnCommandLine(agent, [agent.example.prompt])

    expectSensible(events)
    expect(status).toBe(dataOf(events, 'turn/end')[0].reason.kind === 'completed' ? 0 : 1)
  })
}

test('the model makes the right call and gives the right answer, in the browser and on the command line', async ({
  app,
}) => {
  const prompt = 'How warm is it in Graz?'
  const weather = {
    kind: 'mock',
    name: 'weather',
    description: 'Gives the temperature in a city.',
    parameters: object({ city: { type: 'string' } }),
    result: '23 degrees',
  }
  const agent = bounded({ system: 'You answer questions about the weather.', tools: [weather] })

  await app.visit()
  await app.load(agent)
  await app.connect(baseUrl, { key, model: id })
  await app.send(prompt)
  await expect(app.region('Events')).toContainText('turn/end')

  for (const events of [
    parse(await app.download('Session log')),
    runOnCommandLine(agent, [prompt]).events,
  ]) {
    const calls = dataOf(events, 'tool/call').map((call) => [
      call.name,
      JSON.parse(call.arguments).city,
    ])

    expectSensible(events)
    expect(calls).toEqual([['weather', expect.stringContaining('Graz')]])
    expect(textOf(dataOf(events, 'assistant/message').at(-1).message.content)).toContain('23')
  }
})

test("a conversation recovers from the server's own overflow error", () => {
  // About 700 tokens a turn, so the server's context window must be under 5,000 tokens.
  const filler =
    'The river ran past the old mill, and the miller counted his sacks of flour. '.repeat(40)
  const prompts = Array.from(
    { length: 8 },
    (_, turn) => `${filler}Note ${turn}. Reply with the word OK.`,
  )
  const { events } = runOnCommandLine(bounded({}, { max_tokens: 30 }), prompts)

  expect(dataOf(events, 'request/error').map(({ error }) => error.kind)).toContain('overflow')
  expect(dataOf(events, 'surface/replace').length).toBeGreaterThan(0)
  expect(dataOf(events, 'turn/end').map(({ reason }) => reason.kind)).not.toContain('error')
  expectSensible(events)
})

test('the example experiment runs to its end, and grades every run that the server answers', () => {
  const example = JSON.parse(readFileSync('public/examples/experiments/calculator.json', 'utf8'))
  const [file, out] = ['experiment.json', 'results.json'].map((name) =>
    test.info().outputPath(name),
  )
  const agent = { ...bounded(example.agent), retry: { maxRetries: 0 } }

  writeFileSync(file, JSON.stringify({ ...example, agent, repeats: 1, concurrency: 1 }))
  console.log(stepwell('eval', file, '--base-url', baseUrl, '--out', out).stdout)

  const { runs } = JSON.parse(readFileSync(out, 'utf8'))
  expect(runs).toHaveLength(16)
  expect(
    runs.filter(({ status, calls }) => status !== 'error' && calls.includes('weather')),
  ).not.toEqual([])
})
