import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { event, serve, stream } from '../src/testing/server'
import { test as base, expect } from './app'

const ANSWERS = { Thanks: 'You are welcome', 'Rate the chat': 'Five stars' }

function model(response, { messages }) {
  const last = messages.at(-1)
  const order = /Where is (.*)\?/.exec(last.content)?.[1]
  const call = { name: 'find', arguments: JSON.stringify({ order }) }

  if (order === 'endless')
    return stream(response).write(event({ choices: [{ index: 0, delta: { content: 'Looking' } }] }))

  const reply = order
    ? { tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: call }] }
    : { content: ANSWERS[last.content] ?? `Heard: ${last.content}` }
  const choice = { index: 0, delta: { role: 'assistant', ...reply }, finish_reason: 'stop' }
  stream(response).end(`${event({ choices: [choice] })}data: [DONE]\n\n`)
}

export const test = base.extend({
  /** Starts an agent on the `openai` SDK under `stepwell attach`, which joins the app's server. */
  async attach({ baseURL }, use, testInfo) {
    const server = await serve(model)
    const children = []

    await use(async (...flags) => {
      const child = spawn(
        'node',
        [
          ...['dist/cli/main.js', 'attach', '--port', new URL(baseURL).port, ...flags],
          ...['--upstream', server.baseUrl, '--out', testInfo.outputPath('run.jsonl')],
          ...['--', 'node', 'e2e/support-agent.mjs', '{{order}}'],
        ],
        { env: { PATH: process.env.PATH, OPENAI_API_KEY: 'sk-made-up-123456' } },
      )
      children.push(child)

      let output = ''
      for (const pipe of [child.stdout, child.stderr])
        pipe.on('data', (text) => {
          output += text
        })
      const said = (text) => expect.poll(() => output).toContain(text)
      const ended = once(child, 'close').then(([code]) => ({ code }))
      await said('http://localhost')

      return {
        ...{ said, ended, requests: server.requests },
        url: /http:\/\/localhost\S+/.exec(output)[0],
        output: () => output,
        stop: () => child.kill(),
        sent: (index) => JSON.parse(server.requests[index].body),
      }
    })

    for (const child of children) child.kill()
    await server.close()
  },
})
