import assert from 'node:assert/strict'
import { refuse, serve, stream } from '../server'
import { anthropicRules } from './anthropic'
import { CHAT_PROVIDERS, chatRules } from './chat'
import { Refusal, tokensIn } from './refusal'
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
 * message that starts with "Go" with two parallel calls of `t`. Other first words set off what
 * only that provider does: see each one's `special`. A request over `maxTokens` is too large for it.
 */
export async function strictServer(name, { maxTokens } = {}) {
  const [makeRules, model] = KINDS[name]
  const rules = makeRules()
  const refusals = []

  const server = await serve(
    (response, body, nth) => {
      const { url, headers } = server.requests[nth - 1]

      try {
        assert.equal(url, rules.path)
        assert.doesNotMatch(Object.keys(headers).join(), /x-stainless/)
        if (maxTokens && tokensIn(body) > maxTokens) throw rules.tooLarge(maxTokens, tokensIn(body))
        rules.check(body, headers)
      } catch (error) {
        const { status, answer } = error instanceof Refusal ? error : new Refusal(400, error)
        refusals.push(error.message)
        return refuse(response, status, rules.envelope?.(answer) ?? answer)
      }

      const last = JSON.stringify((body.messages ?? body.input).at(-1))
      const says = (word) => last.includes(`"${word}`)
      const inputs = rules.mayCall(body) && says('Go') ? [{ n: nth }, { n: -nth }] : []
      stream(response).end(
        (rules.special?.(says, body, nth) ?? rules.reply(body, nth, inputs)).join(''),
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
