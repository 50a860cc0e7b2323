import type { Access } from '../../agent/access'
import { type Exchange, type Provider, ProviderError, type StreamEnd } from '../../agent/provider'
import type { Chunk } from '../../log/chunks'
import { routeOf } from '../../log/request'
import { originOf } from '../base-url'
import { fail, fitForLog, htmlPage, isHtml, refusal, unreachable } from '../errors'
import { readEvents } from '../event-stream'
import { watchForSilence } from '../silence'
import { ChatDecoder } from './decode'
import { openAiChatFormat } from './encode'

/** Long enough for a local model to read a long prompt on a CPU. */
const SILENCE_MS = 300_000

export function openAiChat(access: Access, silenceMs: number = SILENCE_MS): Provider {
  return {
    ...openAiChatFormat,

    async stream(exchange) {
      const { baseUrl } = exchange.request.config
      if (!baseUrl) throw fail('bad-request', 'The model has no base URL.')

      access.assertEnabled(routeOf(exchange.request.config))
      const key = access.secret(originOf(baseUrl))
      const watch = watchForSilence(silenceMs)
      const signal = AbortSignal.any([exchange.signal, watch.signal])

      try {
        const response = await post(baseUrl, key, { ...exchange, signal })
        return await readReply(response, exchange, watch.reset)
      } catch (error) {
        const silence = `The server sent nothing for ${silenceMs / 1000} s.`
        const thrown = watch.signal.aborted ? fail('timeout', silence) : error
        watch.abort()
        throw thrown instanceof ProviderError ? fitForLog(thrown, key) : thrown
      } finally {
        watch.stop()
      }
    },
  }
}

async function post(
  baseURL: string,
  key: string | undefined,
  exchange: Exchange,
): Promise<Response> {
  const { body, signal } = exchange
  let problem: ProviderError | undefined

  // The SDK's own headers fail some preflights and can come from the environment, and its errors
  // lose the body. So this sets every header itself and keeps what went wrong.
  const send: typeof fetch = async (url) => {
    const headers = {
      'content-type': 'application/json',
      ...(key && { authorization: `Bearer ${key}` }),
    }
    const response = await fetch(url, { method: 'POST', headers, body, signal }).catch((error) => {
      problem = unreachable(baseURL, error)
      throw error
    })
    if (!response.ok) problem = refusal(await response.clone().text(), response)
    return response
  }

  const { OpenAI } = await import('openai')
  const options = { baseURL, fetch: send, maxRetries: 0, dangerouslyAllowBrowser: true }
  const client = new OpenAI({ ...options, apiKey: 'set above', logLevel: 'off' })

  try {
    return await client.post('/chat/completions', { body }).asResponse()
  } catch (error) {
    throw problem ?? unreachable(baseURL, error)
  }
}

async function readReply(
  response: Response,
  { emit }: Exchange,
  onBytes: () => void,
): Promise<StreamEnd> {
  const decoder = new ChatDecoder()
  const type = response.headers.get('content-type') ?? ''
  if (response.body && !/json|html/.test(type)) {
    return readEvents(response.body, { decoder, emit, onBytes })
  }

  const text = await response.text().catch(() => '')
  if (type.includes('html') || isHtml(text)) throw htmlPage()

  // Some servers ignore `stream` and answer in one piece.
  const chunks: Chunk[] = []
  decoder.read(text, chunks)
  if (!decoder.end) throw fail('bad-request', `The reply is no chat completion: ${text}`)

  emit(chunks)
  return decoder.end
}
