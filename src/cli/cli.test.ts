import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { agentFile, BIN, KEY, logged, model, out, stepwell } from '../testing/cli'
import { callTool, delta, refuse, say, stream } from '../testing/server'
import { strictServer } from '../testing/strict'

test('an example runs on the demo model, which is labelled as scripted', async () => {
  expect(
    await stepwell('run', 'public/examples/weather.json', '--prompt', 'Graz in Fahrenheit?'),
  ).toEqual({
    code: 0,
    stdout: expect.stringContaining('69.8 °F'),
    stderr: 'Model: Demo model (scripted)\n',
  })
})

test('each prompt is a turn, and a failed one gives exit code 1 and a log with no key', async () => {
  const { flags, requests } = await model((response, _, nth) =>
    nth === 1
      ? refuse(response, 401, { error: { message: `Bad key ${KEY}` } })
      : say(response, 'Two'),
  )
  const { code, stdout, stderr } = await stepwell('run', '--prompt', 'A', '--prompt', 'B', ...flags)

  expect([code, stdout]).toEqual([1, 'Two\n'])
  expect(stderr).toContain('refused the API key (HTTP 401): Bad key [key]')
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
  expect(logged('turn/end').map(({ reason }) => reason.kind)).toEqual(['error', 'completed'])
  expect(readFileSync(out, 'utf8')).not.toContain(KEY)
})

test('no key goes to a URL that only a file names', async () => {
  const { baseUrl, requests } = await model((response) => say(response, 'Hi'))
  const file = agentFile(`\ufeff${JSON.stringify({ model: { baseUrl, id: 'm' } })}`)

  expect((await stepwell('run', file, '--prompt', 'A')).code).toBe(0)
  expect(requests[0].headers.authorization).toBeUndefined()
})

test('a call that asks first is denied', async () => {
  const { flags } = await model((response, _, nth) =>
    nth === 1 ? callTool(response, 't', {}) : say(response, 'OK'),
  )
  await stepwell(
    'run',
    agentFile('{"tools": [{"kind": "mock", "name": "t", "ask": true}]}'),
    '--prompt',
    'A',
    ...flags,
  )

  expect(logged('tool/result')).toMatchObject([{ isError: true }])
})

test('a goal that hits its cap gives exit code 1', async () => {
  const { flags, requests } = await model((response) => say(response, 'Working'))
  const { code } = await stepwell(
    'run',
    agentFile('{"rounds": {"maxRounds": 2}}'),
    '--goal',
    'Win',
    ...flags,
  )

  expect([code, requests.length]).toEqual([1, 2])
})

test('an interrupt closes the turn and writes the log', async () => {
  const { flags } = await model((response) =>
    stream(response).write(delta({}), () => child.kill('SIGINT')),
  )
  const child = spawn('node', [BIN, 'run', '--prompt', 'A', '--prompt', 'B', ...flags])

  expect((await once(child, 'exit'))[0]).toBe(1)
  expect(logged('turn/end')).toMatchObject([{ reason: { kind: 'aborted' } }])
})

test('a 200-step task finishes against a server with a small context window', async () => {
  let steps = 0
  const { flags } = await model((response, body) => {
    if (JSON.stringify(body).length > 6000) {
      return refuse(response, 400, {
        error: { message: 'Too long', code: 'context_length_exceeded' },
      })
    }
    if (!body.tools) return say(response, `Steps so far: ${steps}.`)
    return ++steps < 200
      ? callTool(response, 't', { steps })
      : say(response, body.messages[0].content)
  })
  const agent = {
    limits: { maxSteps: 200 },
    tools: [{ kind: 'mock', name: 't', result: 'x'.repeat(300) }],
  }
  const { code, stdout } = await stepwell(
    'run',
    agentFile(JSON.stringify(agent)),
    '--prompt',
    'The task',
    ...flags,
  )

  expect([code, stdout, logged('step/end').length]).toEqual([0, 'The task\n', 200])
  expect(logged('plan/compress').length).toBeGreaterThan(10)
})

test('replay passes a log as written, and shows the first difference in a changed one', async () => {
  await stepwell(
    'run',
    'public/examples/weather.json',
    '--prompt',
    'Graz in Fahrenheit?',
    '--out',
    out,
  )
  expect(await stepwell('replay', out)).toMatchObject({
    code: 0,
    stdout: 'Reproduced 3 requests.\n',
  })

  const otherResult = readFileSync('public/examples/weather.json', 'utf8').replace('21 °C', '5 °C')
  expect(await stepwell('replay', out, '--agent', agentFile(otherResult))).toMatchObject({
    code: 0,
    stderr: 'Changed, but not run, since results come from the log: weather.\n',
  })

  const otherAgent = await stepwell('replay', out, '--agent', agentFile('{"system": "Be terse."}'))
  expect(otherAgent).toMatchObject({ code: 1, stdout: expect.stringMatching(/^\+.*Be terse/m) })

  writeFileSync(out, readFileSync(out, 'utf8').replace(/("tool\/result".*)21 °C/, '$15 °C'))
  const { code, stdout } = await stepwell('replay', out)
  expect(code).toBe(1)
  expect(stdout).toMatch(
    /First difference at event \d+ \(tool\/result\).*^-[^\n]*5 °C.*^\+[^\n]*21 °C/ms,
  )
})

test.each([
  [['replay', 'README.md'], 'not JSON'],
  [['run'], 'Give a message with --prompt'],
  [['run', 'nope.json', '--prompt', 'A'], 'nope.json: ENOENT'],
  [['run', 'README.md', '--prompt', 'A'], 'README.md: Not valid JSON'],
  [['run', '--prompt', 'A', '--model', 'm'], '--base-url'],
  [['run', '--prompt', 'A', '--base-url', 'localhost:1'], '--model'],
  [['run', '--prompt', 'A', '--api', 'nope'], 'Unknown --api'],
  [['run', '--prompt', 'A', '--out', 'no/such/folder.jsonl'], 'no/such/folder.jsonl'],
  [['--port', 'x'], 'Expected a number'],
  [['fly'], 'There is no file or command "fly"'],
  [['convert', 'package.json', '--to', 'atif'], 'The format is unknown'],
  [['convert', 'package.json', '--to', 'pdf'], 'Allowed choices'],
])('%j is a wrong call: exit code 2', async (args, message) => {
  expect(await stepwell(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
})

test('the server gives the app to localhost only, and never moves to another port', async () => {
  const child = spawn('node', [BIN, '--port', '0'])
  onTestFinished(() => child.kill())
  const port = /:(\d+)/.exec(await once(child.stdout, 'data'))[1]

  const status = async (path, host) => {
    const [response] = await once(
      get({ host: '127.0.0.1', port, path, headers: { host } }),
      'response',
    )
    return response.resume().statusCode
  }
  expect(await status('/', `localhost:${port}`)).toBe(200)
  expect(await status('/', 'example.com')).toBe(403)
  expect(await status('/../cli/main.js', 'localhost')).toBe(404)
  expect(await stepwell('--port', port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('in use'),
  })
})

test.each([
  ['anthropic', 'anthropic'],
  ['responses', 'openai-responses'],
])('a run on %s takes --api %s, and its log replays', async (name, api) => {
  const { baseUrl, refusals, close } = await strictServer(name)
  onTestFinished(close)
  const agent = agentFile('{"tools": [{"kind": "mock", "name": "t"}]}')

  const { stdout } = await stepwell(
    'run',
    agent,
    '--prompt',
    'Go',
    '--base-url',
    baseUrl,
    '--api',
    api,
    '--model',
    'm',
    '--out',
    out,
  )
  expect([stdout, refusals, (await stepwell('replay', out)).code]).toEqual(['Answer 2\n', [], 0])
})
