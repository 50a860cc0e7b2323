import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { textOf } from '../log/message'
import { agentFile, logged, model, out, SECRET, stepwell } from '../testing/cli'
import { everythingServer } from '../testing/mcp-server'
import { callTool, say, serve } from '../testing/server'

/** Calls each of the agent's tools once, in order. */
async function run(agent, ...more) {
  const { flags } = await model((response, { tools = [] }, nth) =>
    tools[nth - 1]
      ? callTool(response, tools[nth - 1].function.name, { a: 2, b: 3 })
      : say(response, 'Done.'),
  )
  return stepwell('run', agentFile(JSON.stringify(agent)), '--prompt', 'Go', ...flags, ...more)
}

const results = () => logged('tool/result').map(({ content }) => textOf(content))
const script = (name, body, more) => ({
  kind: 'script',
  name,
  code: `export default ({ a, b }) => { ${body} }`,
  ...more,
})

test('scripts and hooks run, and their log replays', async () => {
  const hooks = [
    {
      name: 'h',
      code: `export default { 'tools/post-execute': ({ output }) => ({ content: output.content[0].text + Math.random() }) }`,
    },
  ]
  const outcome = await run({
    tools: [script('add', 'console.log("Adding"); return a + b')],
    hooks,
  })

  expect([outcome, results()]).toEqual([
    { code: 0, stdout: 'Done.\n', stderr: 'Adding\n' },
    [expect.stringMatching(/^50\.\d+/)],
  ])
  expect((await stepwell('replay', out)).code).toBe(0)
})

test('an endless loop, a memory bomb and deep recursion each end as an error, and the agent goes on', async () => {
  const tools = [
    script('loop', 'for (;;);', { timeoutMs: 1000 }),
    script('sort', 'const all = Array.from({ length: 1e5 }, Math.random); for (;;) all.sort()', {
      timeoutMs: 1000,
    }),
    script('promises', 'const again = () => Promise.resolve().then(again); return again()', {
      timeoutMs: 1000,
    }),
    script('bomb', 'const all = []; for (;;) all.push(new Uint8Array(1e6))', { timeoutMs: 60_000 }),
    script('recurse', 'const deeper = () => deeper() + 1; deeper()', { timeoutMs: 60_000 }),
    script('nest', 'JSON.parse("[".repeat(1e6))', { timeoutMs: 60_000 }),
    script('add', 'return a + b', { timeoutMs: 60_000 }),
  ]
  const patterns = [/timed out/, /timed out/, /timed out|memory/, /memory/, /stack/, /stack/, /^5$/]

  expect((await run({ tools })).code).toBe(0)
  expect(results()).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)))
})

test('a hook that never returns ends the turn', async () => {
  const { code, stderr } = await run({
    hooks: [{ name: 'h', code: `export default { 'agent/request'() { for (;;); } }` }],
  })

  expect([code, stderr]).toEqual([1, expect.stringMatching(/hook:h.*more than 2 s/)])
})

test('an MCP tool is denied with no terminal, and runs with --yes', async () => {
  const server = await everythingServer()
  onTestFinished(server.close)
  const agent = {
    tools: [
      { kind: 'mcp', name: 'get-sum', url: server.url },
      { kind: 'manual', name: 'ask' },
    ],
  }

  await run(agent)
  expect(results()).toEqual([
    'The user denied this call.',
    expect.stringMatching(/nobody is there/),
  ])
  await run(agent, '--yes')
  expect(results()[0]).toBe('The sum of 2 and 3 is 5.')
})

test('a secret goes only to the origin that the command line names', async () => {
  const server = await serve((response) => response.end(SECRET))
  onTestFinished(server.close)
  const agent = {
    tools: [
      { kind: 'http', name: 't', url: server.origin, headers: { 'X-Token': '{{secret.TOKEN}}' } },
    ],
  }

  const refused = await run(agent, '--secret', 'TOKEN=http://localhost:2')
  expect([refused.code, refused.stderr, server.requests]).toEqual([
    2,
    expect.stringContaining(`--secret TOKEN=${server.origin}`),
    [],
  ])

  await run(agent, '--secret', `TOKEN=${server.origin}`)
  expect(server.requests[0].headers['x-token']).toBe(SECRET)
  expect(readFileSync(out, 'utf8')).not.toContain(SECRET)
})
