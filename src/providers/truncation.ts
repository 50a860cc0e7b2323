import { type ModelRequest, ProviderError } from '../agent/provider'
import { memoize } from '../lib/memoize'
import { callsOf, type Message, textOf } from '../log/message'
import type { Model, Usage } from '../log/request'
import { fitArguments } from './body'
import { PRESETS, presetOf } from './presets'

/** Tokenizers cut text into pieces such as these first, so it has about this many tokens or more. */
const PIECE = /[^\p{L}\p{N}]?(?:\p{Script=Han}{1,3}|\p{L}{1,20})|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu
/** Allows for a tokenizer that joins some pieces. */
const CERTAIN_SHARE = 0.9
/** No server's window is so small that it cuts a request of this many tokens. */
const ALWAYS_FITS = 1024

/** The last main request that each model was sent whole, and the server's count for it. */
const lastWhole = new WeakMap<Model, { request: ModelRequest; tokens: number }>()

/**
 * A server that drops what does not fit its window says nothing, and counts only what is left.
 * So this fails if the count is lower than the request can have.
 */
export function assertReadWhole(request: ModelRequest, usage: Usage | undefined): void {
  const fix = fixFor(request.config)
  if (!fix || !usage?.inputTokens) return

  const { inputTokens: tokens } = usage
  const sent = fewestTokens(request)
  const least = Math.round(Math.max(sent, fewestSinceLast(request)))

  if (sent > ALWAYS_FITS && tokens < least) {
    const [read, all] = [tokens, least].map((count) => count.toLocaleString('en-US'))
    const message = `The server dropped part of the request to fit its context window: the model read ${read} tokens of at least ${all}.\n${fix}`
    throw new ProviderError({ kind: 'bad-request', message }, usage)
  }
  if (request.purpose === 'main') lastWhole.set(request.config, { request, tokens })
}

/** Absent for a server that is not known to cut. Ollama on another machine has no preset, but has its port. */
function fixFor(config: Model): string | undefined {
  const preset = config.baseUrl?.includes(':11434/') ? PRESETS.ollama : presetOf(config)
  return preset.fixes?.truncation
}

/** Chat templates write out tools as they like, so only their descriptions count. */
function fewestTokens({ system, tools, messages }: ModelRequest): number {
  const header = [system, ...tools.map(({ description }) => description)].join('\n')
  return fewestInText(header) + sum(messages.map(fewestInMessage))
}

/** A request that only adds to the last has that one's tokens and more. This notices the first message that is dropped. */
function fewestSinceLast({ config, system, tools, messages }: ModelRequest): number {
  const last = lastWhole.get(config)
  if (last?.request.system !== system || last.request.tools !== tools) return 0

  const before = last.request.messages
  if (before.some((message, index) => message !== messages[index])) return 0

  // A template may leave out reasoning that it showed before. That is at most a token a character.
  const lastTurn = before.slice(before.findLastIndex(({ role }) => role === 'user') + 1)
  const reasoning = sum(lastTurn.map(({ content }) => textOf(content, 'reasoning').length))

  return last.tokens - reasoning + sum(messages.slice(before.length).map(fewestInMessage))
}

const fewestInMessage = memoize(({ content }: Message): number => {
  // Templates differ in how they write a call, but each gives the values of its arguments.
  const values = callsOf(content).map((call) =>
    fitArguments(call).replace(/"\w+":|\\u\w{4}|\\.|\p{P}/gu, ' '),
  )
  return fewestInText([textOf(content), ...values].join('\n'))
})

function fewestInText(text: string): number {
  return (text.match(PIECE)?.length ?? 0) * CERTAIN_SHARE
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}
