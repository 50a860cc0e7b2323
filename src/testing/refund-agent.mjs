import { appendFileSync, existsSync } from 'node:fs'

// An agent whose tools change the world: each call is a line in calls.txt. Each argument is a turn.
const tool = (name) => ({
  type: 'function',
  function: { name, description: `Does ${name}.`, parameters: { type: 'object' } },
})

const RUN = {
  look: () => (existsSync('closed') ? 'The shop is closed.' : `Order A-7 at ${Date.now()}: 12900`),
  note: () => 'Noted.',
  refund: () => 'Refunded.',
  delegate: ({ task }) =>
    converse([system('You pay.'), { role: 'user', content: task }], ['refund']),
}

const system = (content) => ({ role: 'system', content })

async function converse(messages, names) {
  for (;;) {
    const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
      method: 'POST',
      body: JSON.stringify({ model: 'm', messages, tools: names.map(tool) }),
    })
    const { message } = (await response.json()).choices[0]

    messages.push(message)
    if (!message.tool_calls) return message.content

    for (const { id, function: call } of message.tool_calls) {
      appendFileSync('calls.txt', `${call.name} ${call.arguments}\n`)
      const content = await RUN[call.name](JSON.parse(call.arguments))
      messages.push({ role: 'tool', tool_call_id: id, content })
    }
  }
}

const messages = [system('You refund orders.')]

for (const content of process.argv.slice(2)) {
  appendFileSync('calls.txt', `user ${content}\n`)
  messages.push({ role: 'user', content })
  console.log(await converse(messages, Object.keys(RUN)))
}
