import { createParser } from 'eventsource-parser'

/** The least that an agent loop can do: fetch, parse and append, with no log. */
export async function run({ baseUrl }) {
  const messages = [{ role: 'user', content: 'Go' }]
  const headers = { 'content-type': 'application/json' }

  for (;;) {
    const body = JSON.stringify({ model: 'm', messages, stream: true })
    const response = await fetch(`${baseUrl}/chat/completions`, { method: 'POST', headers, body })
    const reply = { role: 'assistant', content: '', tool_calls: [] }

    const parser = createParser({
      onEvent({ data }) {
        const { content = '', tool_calls = [] } =
          data === '[DONE]' ? {} : JSON.parse(data).choices[0].delta
        reply.content += content
        reply.tool_calls.push(...tool_calls)
      },
    })
    const utf8 = new TextDecoder()
    for await (const bytes of response.body) parser.feed(utf8.decode(bytes, { stream: true }))

    const [call] = reply.tool_calls
    if (!call) return { text: reply.content }
    messages.push(reply, { role: 'tool', tool_call_id: call.id, content: 'Found it' })
  }
}
