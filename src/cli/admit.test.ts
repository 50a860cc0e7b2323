import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { agentFile, folder, KEY, logged, model, out, SECRET, stepwell } from '../testing/cli'
import { say } from '../testing/server'

const PLANTED = /planted/

test("run and eval refuse a credential in a tool's body, before anything is sent", async () => {
  const server = await model((response) => say(response, 'Noted'))
  const body = { api_key: 'written-out' }
  const tools = [{ kind: 'http', name: 't', method: 'POST', url: server.origin, body }]

  for (const [command, file, ...flags] of [
    ['run', { tools }, '--prompt', 'Hi'],
    ['eval', { agent: { tools }, prompt: 'Hi' }, '--yes'],
  ]) {
    const path = agentFile(JSON.stringify(file))
    const { code, stderr } = await stepwell(command, path, ...flags, ...server.flags)

    expect([code, server.requests]).toEqual([2, []])
    expect(stderr).toContain('"api_key" in the body of t would put a secret in the log')
  }
})

test('run takes a key and a secret out of the agent, a prompt and a goal, and says so', async () => {
  const server = await model((response) => say(response, 'Noted'))
  const agent = {
    name: KEY,
    system: `Use ${SECRET}`,
    files: { '.env': KEY },
    rounds: { maxRounds: 1 },
  }
  const { stderr } = await stepwell(
    ...['run', agentFile(JSON.stringify(agent)), '--prompt', `Mine is ${KEY}`, '--goal', KEY],
    ...['--secret', 'TOKEN=https://example.com', ...server.flags],
  )

  expect(stderr).toContain('replaced by [key]')
  expect(logged('user/message')[0].message.content[0].text).toBe('Mine is [key]')
  expect(readFileSync(out, 'utf8')).not.toMatch(PLANTED)
  expect(server.requests.map(({ body }) => body).join()).not.toMatch(PLANTED)
  expect((await stepwell('replay', out)).code).toBe(0)
})

test('eval takes a key out of the experiment and its cases', async () => {
  const server = await model((response) => say(response, 'Noted'))
  const [csv, junit] = ['keyless.csv', 'keyless.xml'].map((name) => join(folder, name))
  writeFileSync(join(folder, 'keys.csv'), `q\nMine is ${KEY}\n`)

  const experiment = { name: KEY, agent: { system: KEY }, prompt: '{{q}}', cases: 'keys.csv' }
  const { stdout, stderr } = await stepwell(
    ...['eval', agentFile(JSON.stringify(experiment)), '--csv', csv, '--junit', junit],
    ...server.flags,
  )
  const written = [out, csv, junit].map((path) => readFileSync(path, 'utf8'))

  expect(stderr).toContain('replaced by [key]')
  expect(server.requests[0].body).toContain('Mine is [key]')
  expect([...written, stdout, stderr, server.requests[0].body].join()).not.toMatch(PLANTED)
})
