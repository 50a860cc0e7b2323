import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** The least that an agent loop can do: fetch, parse and append, with no log. Gives milliseconds. */
async function bareLoop({ model }) {
  const { createParser } = await import('eventsource-parser')
  const began = performance.now()
  const messages = [{ role: 'user', content: 'Go' }]

  for (;;) {
    const body = JSON.stringify({ model: model.id, messages, stream: true })
    const response = await fetch(`${model.baseUrl}/chat/completions`, { method: 'POST', body })
    const reply = { role: 'assistant', content: '', tool_calls: [] }

    const parser = createParser({
      onEvent({ data }) {
        const { content = '', tool_calls = [] } =
          data === '[DONE]' ? {} : JSON.parse(data).choices[0].delta
        reply.content += content
        reply.tool_calls.push(...tool_calls)
      },
    })
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text)

    const [call] = reply.tool_calls
    if (!call) return performance.now() - began
    messages.push(reply, { role: 'tool', tool_call_id: call.id, content: 'Found it' })
  }
}

/** In a fresh process, as the command line is. */
export async function timeFloor(agent) {
  const script = `(${bareLoop})(${JSON.stringify(agent)}).then((ms) => console.log(String(ms)))`
  return Number((await promisify(execFile)('node', ['-e', script])).stdout)
}
