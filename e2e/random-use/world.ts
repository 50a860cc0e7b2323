import { callTools, DONE, delta, refuse, say, stream } from '../../src/testing/server'

/** Every message, reply and result has a mark of its own, by which it is found on screen, in logs and in requests. */
export const MARKS = /#\d+#/g

/** A model and its one tool. It calls, answers, fails, or streams until it is released. */
export function createWorld(random) {
  let marks = 0
  const mark = () => `#${++marks}#`
  const streams = new Set()

  function hold(response) {
    streams.add(stream(response))
    response.write(delta({ content: 'Thinking ' }))
    response.on('close', () => streams.delete(response))
  }

  function handle(response, { messages, tools = [] }) {
    if (!messages) return response.end(mark())

    const luck = random(10)
    const mayCall = messages.at(-1).role === 'user' && JSON.stringify(tools).includes('"order"')
    if (luck === 0) return refuse(response, 400, { error: { message: 'Not today' } })
    if (luck === 1) return hold(response)
    if (!mayCall || luck === 2) return say(response, mark())
    return callTools(response, ['order', { item: ++marks }], ['order', { item: ++marks }])
  }

  function release() {
    for (const response of streams) response.end(delta({ content: mark() }) + DONE)
    streams.clear()
  }

  return { handle, mark, streams, release }
}

export const orderTool = (origin) => ({
  kind: 'http',
  name: 'order',
  method: 'POST',
  url: origin,
  ask: true,
  parameters: { type: 'object', properties: { item: { type: 'number' } } },
})
