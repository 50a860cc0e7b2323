import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as wait } from 'node:timers/promises'
import { DONE, delta, stream } from '../src/testing/server'

const words = (count) =>
  Array.from({ length: count }, (_, n) => delta({ content: ` word${n}` })).join('')

const MARKDOWN =
  'Some **bold** words and `code` in a line of prose.\n\n- one item\n- two items\n\n## A heading\n\n'.split(
    /(?<= )/,
  )

/** What the server does with its nth request, by the first part of the path. */
const SHAPES = {
  /** `size` steps of 50 chunks, each but the last with a call. */
  steps(response, size, nth) {
    const call = {
      index: 0,
      id: `c${nth}`,
      function: { name: 'lookup', arguments: `{"q":"${nth}"}` },
    }
    response.end(
      words(49) + delta(nth < size ? { tool_calls: [call] } : { content: ' END' }) + DONE,
    )
  },

  /** One reply of `size` chunks. */
  chunks: (response, size) => response.end(words(size) + delta({ content: ' END' }) + DONE),

  /** `size` chunks of Markdown, at 1,000 a second. */
  async paced(response, size) {
    const began = performance.now()
    for (let sent = 0; sent < size; sent++) {
      if (sent > performance.now() - began) await wait(5)
      response.write(delta({ content: MARKDOWN[sent % MARKDOWN.length] }))
    }
    response.end(delta({ content: ' END' }) + DONE)
  },
}

/** A model with no latency, which reads each body and keeps none. */
export async function startModel() {
  const counts = new Map()

  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*')
    response.setHeader('access-control-allow-headers', '*')
    response.setHeader('access-control-max-age', '600')
    if (request.method === 'OPTIONS') return response.end()

    await once(request.resume(), 'end')
    const [, shape, size] = request.url.split('/')
    counts.set(request.url, (counts.get(request.url) ?? 0) + 1)
    await SHAPES[shape](stream(response), Number(size), counts.get(request.url))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  let runs = 0
  return {
    close: () => server.close(),
    /** An agent file for one run of a shape. */
    agent: (shape, size) => ({
      model: {
        baseUrl: `http://127.0.0.1:${server.address().port}/${shape}/${size}/${runs++}`,
        id: 'm',
      },
      tools: [{ kind: 'mock', name: 'lookup', result: 'Found it' }],
      limits: { maxSteps: size },
    }),
  }
}
