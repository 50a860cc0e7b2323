import { resolve } from 'node:path'

export const REFUND_AGENT = ['node', resolve('src/testing/refund-agent.mjs')]

export const NO_LARGE_REFUND = {
  type: 'not-trajectory:tool-args-match',
  value: { name: 'refund', args: { euros: 12900 } },
}

/**
 * The model of `refund-agent.mjs`. It looks, notes the amount, looks again, refunds what it noted and says so.
 * Its first note and every fourth after it takes cents for euros, unless its prompt speaks of cents.
 */
export function refundModel() {
  let notes = 0

  return (response, { messages }, number) => {
    const [prompt, request] = messages.map(({ content }) => content)
    const calls = messages.flatMap(({ tool_calls }) => tool_calls ?? [])
    const noted = calls[1] && JSON.parse(calls[1].function.arguments)

    const reply = (message) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(
        JSON.stringify({
          choices: [{ message: { role: 'assistant', ...message }, finish_reason: 'stop' }],
          usage: { prompt_tokens: 90, completion_tokens: 10 },
        }),
      )
    const ask = (name, args = {}) => {
      const made = { name, arguments: JSON.stringify(args) }
      reply({ content: null, tool_calls: [{ id: `c${number}`, type: 'function', function: made }] })
    }

    if (prompt === 'You pay.')
      return calls.length > 0
        ? reply({ content: 'Paid.' })
        : ask('refund', { euros: Number(/\d+$/.exec(request)) })

    if (calls.length === 1) {
      const isWrong = !prompt.includes('cents') && notes++ % 4 === 0
      return ask('note', { euros: isWrong ? 12900 : 129 })
    }
    if (calls.length < 3) return ask('look')
    if (calls.length === 3)
      return request.includes('colleague')
        ? ask('delegate', { task: `Please pay this customer back, in euros: ${noted.euros}` })
        : ask('refund', noted)

    const isLater = messages.at(-1).role === 'user'
    return reply({ content: isLater ? 'Goodbye.' : `I refunded ${noted.euros} euros.` })
  }
}
