import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { setTimeout as wait } from 'node:timers/promises'
import { test } from '@playwright/test'
import { event, stream } from '../src/testing/server'
import { stepwell } from './figures'

const delta = (fields, finish_reason = null) =>
  event({
    id: 'r',
    object: 'chat.completion.chunk',
    created: 1,
    model: 'm',
    choices: [{ index: 0, delta: fields, finish_reason }],
  })

const OPEN = delta({ role: 'assistant' })
const close = (reason) => `${delta({}, reason)}data: [DONE]\n\n`
const END = delta({ content: ' END' }) + close('stop')
const call = (text, id) => ({
  tool_calls: [
    { index: 0, id, type: id && 'function', function: { name: id && 'lookup', arguments: text } },
  ],
})

const made = new Map()
function words(count) {
  if (!made.has(count))
    made.set(
      count,
      Buffer.from(
        OPEN + Array.from({ length: count }, (_, n) => delta({ content: ` word${n}` })).join(''),
      ),
    )
  return made.get(count)
}

const cycle = (text) => {
  const pieces = text.split(/(?<= )/)
  return (n) => pieces[n % pieces.length]
}
const prose = cycle(
  'Some **bold** words and `code` in a line of prose.\n\n- one item\n- two items\n\n## A heading\n\n',
)
const code = cycle('  const total = items.reduce((sum, item) => sum + item.price, 0)\n')

/** Writes `count` chunks, at 1,000 a second. */
async function paced(response, count, fieldsOf) {
  const began = performance.now()
  for (let sent = 0; sent < count; sent++) {
    if (sent > performance.now() - began) await wait(5)
    response.write(delta(fieldsOf(sent)))
  }
}

/** What the server does with its nth request, by the first part of the path. It gives the reply's end. */
const SHAPES = {
  /** `size` steps of 50 chunks, each but the last with a call. LangGraph merges replies that share an id. */
  steps(_, size, nth) {
    const end = nth < size ? delta(call(`{"q":"${nth}"}`, `c${nth}`)) + close('tool_calls') : END
    return (words(49) + end).replaceAll('"id":"r"', `"id":"r${nth}"`)
  },

  chunks(response, size) {
    response.write(words(size))
  },

  markdown: (response, size) => paced(response, size, (n) => ({ content: prose(n) })),
  reasoning: (response, size) => paced(response, size, (n) => ({ reasoning_content: prose(n) })),
  code: (response, size) => paced(response, size, (n) => ({ content: n ? code(n) : '```js\n' })),

  /** Fifty characters to a chunk. */
  async arguments(response, size, nth) {
    if (nth > 1) return
    await paced(response, size, (n) =>
      n ? call('some words '.repeat(5).slice(0, 50)) : call('{"q":"', 'c'),
    )
    return delta(call('"}')) + close('tool_calls')
  },

  /** A plan of `size` nodes, ten abreast, and then 50 chunks for each request. */
  async plan(response, size, nth) {
    if (nth > 1) return paced(response, 50, (n) => ({ content: prose(n) }))

    const dag = Array.from({ length: size }, (_, n) => ({
      id: `n${n}`,
      description: `Do part ${n}`,
      depends_on: n < 10 ? [] : [`n${n - 10}`],
    }))
    return (
      delta({ content: JSON.stringify({ needs_decomposition: true, dag, reason: 'Big.' }) }) +
      close('stop')
    )
  },
}

/** A model with no latency, which reads each body and keeps none. */
export async function startModel() {
  const counts = new Map()

  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*')
    response.setHeader(
      'access-control-allow-headers',
      request.headers['access-control-request-headers'] ?? '*',
    )
    response.setHeader('access-control-max-age', '600')
    if (request.method === 'OPTIONS') return response.end()

    await once(request.resume(), 'end')
    const [, shape, size] = request.url.split('/')
    counts.set(request.url, (counts.get(request.url) ?? 0) + 1)
    response.end(
      (await SHAPES[shape](stream(response), Number(size), counts.get(request.url))) ?? END,
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  let runs = 0
  /** An agent file for one run of a shape. */
  const agent = (shape, size) => ({
    model: {
      baseUrl: `http://127.0.0.1:${server.address().port}/${shape}/${size}/${runs++}`,
      id: 'm',
    },
    tools: [{ kind: 'mock', name: 'lookup', result: 'Found it' }],
    limits: { maxSteps: 2 * size },
    ...(shape === 'plan' && { strategy: 'plan' }),
  })

  return {
    agent,
    close: () => server.close(),

    /** Runs a shape on the command line, and gives the path of its log. */
    async record(shape, size) {
      const [file, out] = ['agent.json', 'run.jsonl'].map((name) => test.info().outputPath(name))
      writeFileSync(file, JSON.stringify(agent(shape, size)))
      await stepwell('run', file, '--prompt', 'Go', '--out', out)
      return out
    },
  }
}
