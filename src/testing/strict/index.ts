import assert from 'node:assert/strict'
import { refuse, serve, stream } from '../server'
import { anthropicRules } from './anthropic'
import { CHAT_PROVIDERS, chatRules } from './chat'
import { responsesRules } from './responses'

const THINKING = { thinking: { type: 'enabled', budget_tokens: 1024 } }

const KINDS = {
  ...Object.fromEntries(
    CHAT_PROVIDERS.map((preset) => [
      preset,
      [() => chatRules(preset), { api: 'openai-chat', preset }],
    ]),
  ),
  responses: [responsesRules, { api: 'openai-responses', preset: 'openai' }],
  anthropic: [anthropicRules, { api: 'anthropic', preset: 'anthropic', params: THINKING }],
}

export const STRICT_PROVIDERS = Object.keys(KINDS)

/**
 * A synthetic provider that refuses what the real one is known to refuse. It reasons, and answers a
 * message that starts with "Go" with two parallel calls of `t`.
 */
export async function strictServer(name) {
  const [makeRules, model] = KINDS[name]
  const rules = makeRules()
  const refusals = []

  const server = await serve(
    (response, body, nth) => {
      const { url, headers } = server.requests[nth - 1]

      try {
        assert.equal(url, rules.path)
        assert.doesNotMatch(Object.keys(headers).join(), /x-stainless/)
        rules.check(body, headers)
      } catch ({ message }) {
        refusals.push(message)
        return refuse(response, 400, { error: { message } })
      }

      const isAsked = JSON.stringify((body.messages ?? body.input).at(-1)).includes('"Go')
      stream(response).end(
        rules
          .reply(body, nth, rules.mayCall(body) && isAsked ? [{ n: nth }, { n: -nth }] : [])
          .join(''),
      )
    },
    { allows: rules.allows },
  )

  const sent = (index = -1) => JSON.parse(server.requests.at(index).body)
  return {
    ...server,
    refusals,
    sent,
    model: { ...model, baseUrl: server.baseUrl, id: `${name}-model` },
  }
}
