import OpenAI from 'openai'

// An agent of two turns and a second conversation, as a user writes one. It knows nothing of Stepwell.
const client = new OpenAI()
const messages = [{ role: 'system', content: 'Give prices in euros.' }]
const find = { name: 'find', description: 'Finds an order.', parameters: { type: 'object' } }
const tools = [{ type: 'function', function: find }]

if (process.argv[2].startsWith('W-'))
  messages[0].content += ` They ask about ${process.argv[2]}.\nIt is ${new Date().toISOString()}`

async function answer(question) {
  messages.push({ role: 'user', content: question })

  for (;;) {
    if (process.argv[2] === 'T-1') messages[0].content = `Use euros. It is ${messages.length} pm.`

    const stream = client.chat.completions.stream({ model: 'm', user: 'shop', messages, tools })
    const { content, tool_calls: calls } = await stream.finalMessage()
    messages.push({ role: 'assistant', content, tool_calls: calls })
    if (!calls?.length) return content

    for (const { id, function: call } of calls) {
      const { order } = JSON.parse(call.arguments)
      console.log(`find ${order}`)
      messages.push({ role: 'tool', tool_call_id: id, content: `${order} has been sent` })
    }
  }
}

// As Claude Code marks a request that is no part of its conversation.
if (process.argv[2] === 'titled') {
  const headers = { 'x-claude-code-session-id': 's', 'x-claude-code-request-class': 'auxiliary' }
  const title = { model: 'm', messages: [{ role: 'user', content: 'Give it a title' }] }
  await client.chat.completions.stream(title, { headers }).done()
}

console.log(await answer(`Where is ${process.argv[2]}?`))
console.log(await answer('Thanks'))

const rating = client.chat.completions.stream({
  model: 'judge',
  messages: [{ role: 'user', content: 'Rate the chat' }],
})
console.log(await rating.finalContent())
