import { addInput } from '../agent/inbox'
import { ProviderError } from '../agent/provider'
import { success } from '../agent/tool'
import { parseAgent } from '../formats/agent-file'
import { Log } from '../log/log'
import { textOf } from '../log/message'
import { openAiChatFormat } from '../providers/openai-chat/encode'
import { newLog, openAgent } from '../runtime/open-agent'

import { testEnvironment } from './environment'

export const MODEL = { baseUrl: 'http://localhost:1/v1', id: 'test' }

/** A reply that calls tools: `calls(['read', { path }], …)`. */
export const calls = (...list) => ({ calls: list })

export const error = (kind, more = {}) => ({ error: { kind, message: `${kind} error`, ...more } })

export const tool = (name, more = {}) => ({
  name,
  description: name,
  parameters: { type: 'object' },
  run: () => success(`${name} ran`),
  ...more,
})

export const node = (id, ...depends_on) => ({ id, description: `Do ${id}`, depends_on })

export const dag = (...nodes) =>
  JSON.stringify({ needs_decomposition: true, dag: nodes, reason: 'r' })

export const SIMPLE = '{"needs_decomposition": false, "dag": [], "reason": "It is easy."}'

export const never = () => new Promise(() => {})

/** Plays one scripted reply: a string, or `{ text, calls, during, error, finish, usage }`. A usage of `null` is not sent. */
export async function play(scripted, { emit, signal }, agent) {
  const reply = typeof scripted === 'string' ? { text: scripted } : scripted

  for (const text of reply.text?.match(/\s*\S+/g) ?? []) emit([{ kind: 'text', text }])
  reply.calls?.forEach(([name, input = {}, id = ''], index) => {
    const text = typeof input === 'string' ? input : JSON.stringify(input)
    emit([{ kind: 'tool-call', index, id, name, text }])
  })

  await reply.during?.(agent)
  signal.throwIfAborted()
  if (reply.error) throw new ProviderError(reply.error)
  return {
    finish: reply.finish ?? 'stop',
    usage: reply.usage === null ? undefined : (reply.usage ?? { inputTokens: 10, outputTokens: 5 }),
  }
}

/**
 * An agent on a scripted model and a fake clock. `main` and the side purposes each take a list of
 * replies, or a function of the request.
 */
export function rig({
  file = {},
  tools = [],
  plugins = [],
  log,
  gate,
  commit,
  environment = testEnvironment(),
  ...scripts
} = {}) {
  const replies = { summary: () => '{"verb": "Did", "object": "it"}', ...scripts }
  const [requests, bodies, waits] = [[], [], []]
  let now = 1000

  const provider = {
    ...openAiChatFormat,
    stream(exchange) {
      const { request } = exchange
      requests.push(request)
      bodies.push(Buffer.concat(exchange.body).toString())

      const script = replies[request.purpose] ?? []
      const reply = typeof script === 'function' ? script(request, agent) : script.shift()
      return play(reply ?? 'Done.', exchange, agent)
    },
  }

  const host = {
    provider: () => provider,
    now: () => now,
    commit: commit ?? (async () => {}),
    async sleep(ms) {
      waits.push(ms)
      now += ms
    },
  }

  const agent = openAgent(log ?? newLog(parseAgent({ model: MODEL, ...file }), now), {
    environment,
    host,
    gate,
    plugins: [{ name: 'test-tools', tools: () => tools }, ...plugins],
  })

  const events = (type) => agent.log.events.filter((event) => event.type === type)
  const data = (type) => events(type).map((event) => event.data)

  async function input(...drafts) {
    agent.input(...drafts)
    await agent.settled()
  }

  return {
    agent,
    requests,
    bodies,
    waits,
    events,
    data,
    input,
    send: (text = 'Hi') => input(addInput('followup', text)),
    ends: () => data('turn/end').map(({ reason }) => reason.kind),
    results: () => data('tool/result').map(({ content }) => textOf(content)),
    purposes: () => requests.map(({ purpose }) => purpose),
    /** The texts of the messages in a request, the last by default. */
    seen: (index = -1) => requests.at(index).messages.map(({ content }) => textOf(content)),
    /** The log as a crash right after the `nth` event of a type would leave it. */
    cutAfter: (type, nth = 0) => new Log(agent.log.entries(0, events(type).at(nth).seq + 1)),
  }
}

export const hook = (name, listener) => ({ name: 'probe', hooks: { [name]: listener } })
