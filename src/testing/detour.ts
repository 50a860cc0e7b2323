import { DONE, delta, event, stream } from './server'

const USAGE = event({ usage: { prompt_tokens: 90, completion_tokens: 10 } })

export const ROAD = { kind: 'mock', name: 'road', result: 'Open' }

const take = (road) => ({
  tool_calls: [{ index: 0, id: '', function: { name: 'road', arguments: `{"to":"${road}"}` } }],
})

/**
 * A model for `serve` that takes three roads, and then says where it is. At step 2 it goes north,
 * which ends at "Lost", and the next time south. With `alwaysLost` it never goes south.
 * After `holdAfter(n)`, it answers n more requests, and holds the others until `release()`.
 */
export function detour({ alwaysLost = false } = {}) {
  let choices = 0
  let allowed = Infinity
  const held = []

  function replyTo({ messages, tools }) {
    if (!tools) return { content: '<result>Made up</result>' }

    const replies = messages.filter(({ role }) => role === 'assistant')
    if (replies.length === 0) return take('the gate')
    if (replies.length === 1) return take(alwaysLost || choices++ % 2 === 0 ? 'north' : 'south')
    if (replies.length === 2) return take('the bridge')
    return { content: JSON.stringify(replies).includes('north') ? 'Lost' : 'Arrived' }
  }

  function handle(response, body) {
    if (allowed-- <= 0) return void held.push(() => handle(response, body))
    stream(response).end(delta(replyTo(body)) + USAGE + DONE)
  }

  return {
    handle,
    held,
    holdAfter(requests) {
      allowed = requests
    },
    release() {
      allowed = Infinity
      for (const answer of held.splice(0)) answer()
    },
  }
}
